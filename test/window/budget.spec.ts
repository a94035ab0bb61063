import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { save } from '../support/images.ts';
import { detailed, flat } from '../support/waste.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

test('mending the sample project’s three findings brings it under budget, and can be undone @electron', async ({
  launch,
}) => {
  const { page, button } = await launch();
  await button('Try a sample project').waitFor();
  await expect(button('Budget')).toHaveCount(0);
  await button('Try a sample project').click();
  await expect(page.locator('.target', { hasText: 'Up to date' })).toHaveCount(2, { timeout: 60_000 });
  await page.getByRole('button', { name: /^Over budget/ }).click();
  const standing = page.locator('[data-standing]');
  await expect(page.locator('.finding')).toHaveCount(3);
  for (const [kind, width] of [
    ['Flat', 4],
    ['Duplicate', 1024],
    ['Upscaled', 512],
  ]) {
    await expect(standing).toContainText('over its budget');
    const finding = page.locator('.finding', { hasText: kind });
    await finding.getByRole('button', { name: 'Mend…' }).click();
    await expectDecoded(page.getByAltText('Before'), 1024);
    await expectDecoded(page.getByAltText('After'), width);
    await page.getByRole('button', { name: /^Mend, and save/ }).click();
    await expect(finding).toHaveCount(0);
  }
  await expect(standing).toContainText('under its budget');
  await page.keyboard.press('Control+z');
  await expect(page.locator('.finding')).toContainText('Upscaled');
  await expect(standing).toContainText('over its budget');
});

test('the Budget view sorts, narrows, opens assets, dismisses, and fits around what is protected', async ({
  home,
  launch,
}) => {
  const at = (...path) => join(home, 'game', ...path);
  save(
    at('artkiln.json'),
    '{ // Ours.\n "source": "art", "targets": { "pc": { "out": "out", "format": "dds", "budget": "90 KiB" } } }',
  );
  save(at('art/props/soft.png'), await detailed(256, 1, 20));
  save(at('art/props/sharp.png'), await detailed(128, 0, 100));
  save(at('art/wall_normal.png'), await flat(64));
  const { page, button } = await launch({ library: null, args: ['--project', at()] });
  await button('Budget').click();
  const rows = page.getByRole('list', { name: 'Files' }).getByRole('button');
  await expect(rows).toHaveText([/soft/, /sharp/, /wall/]);
  await expectAccessible(page);
  await page.getByRole('group', { name: 'Sort by' }).getByRole('button', { name: 'GPU' }).click();
  await expect(rows).toHaveText([/wall/, /sharp/, /soft/]);
  await page.locator('.plot', { hasText: 'props/' }).click();
  await expect(rows).toHaveCount(2);
  await page.locator('.plot', { hasText: 'sharp.dds' }).click();
  await expect(page.getByRole('heading', { name: 'sharp.png' })).toBeVisible();
  await button('Budget').click();

  await button('Dismiss').click();
  await button('Dismissed 1').click();
  await button('Bring back').click();
  await expect(button('Mend…')).toBeVisible();

  await button('Fit to budget…').click();
  const limits = page.locator('.limit');
  await expect(limits).toHaveText([/soft.*128×128/]);
  await page.getByRole('button', { name: /^Protect .*soft/ }).click();
  await expect(limits).toHaveCount(2);
  await expectDecoded(page.getByAltText('After'), 32);
  await expectAccessible(page);
  await button('Accept').click();
  await expect(page.locator('[data-standing]')).toContainText('under its budget');
  expect(readFileSync(at('artkiln.json'), 'utf8')).toMatch(
    /\/\/ Ours\.[^]*"maxSize": 32[^]*"protect": \[".*soft\.png"\]/,
  );
});

test('“Over budget” opens the target that is, and a whole kind of finding is dismissed at once', async ({
  home,
  launch,
}) => {
  const at = (...path) => join(home, 'game', ...path);
  const targets = { pc: { out: 'pc' }, phone: { out: 'phone', budget: '1 KiB' } };
  save(at('artkiln.json'), JSON.stringify({ source: 'art', targets }));
  for (const side of [64, 72, 80, 88]) save(at(`art/${side}.png`), await flat(side));
  const { page, button } = await launch({ library: null, args: ['--project', at()] });
  await button('Budget').click();
  await page.locator('.budget-target', { hasText: 'pc' }).click();
  await button('Assets').click();
  await page.getByRole('button', { name: /^Over budget/ }).click();
  await expect(page.locator('[data-standing]')).toContainText('over its budget');

  await expect(page.getByLabel('Kind of waste')).toHaveText('Flat (4)');
  await button('Dismiss all').click();
  await button('Dismissed 4').click();
  await button('Bring back').first().click();
  await expect(button('Found 1')).toBeVisible();
});
