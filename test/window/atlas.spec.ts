import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { save } from '../support/images.ts';
import { readAtlas, sprite } from '../support/sprites.ts';
import { expect, expectAccessible, test } from './fixtures.ts';

test('a folder is packed as an atlas, whose page shows its frames, plays them, and leads to their sprites', async ({
  home,
  launch,
}) => {
  const at = (...path) => join(home, 'game', ...path);
  save(at('artkiln.json'), '{ "source": "art", "targets": { "web": { "out": "out" } } }');
  for (const n of [1, 2, 10]) save(at(`art/hero/run_${n}.png`), await sprite(30 + n, 40, n));
  const ui = await launch({ library: null, args: ['--project', at()] });
  const { page } = ui;
  await ui.answerMenu('Pack as Atlas');
  await page.getByRole('button', { name: /^hero/ }).click({ button: 'right' });
  await page.getByRole('list', { name: 'Atlases' }).getByRole('button', { name: 'hero 3' }).click();
  expect(JSON.parse(readFileSync(at('artkiln.json'), 'utf8')).rules).toEqual([{ match: 'hero/**', atlas: 'hero' }]);
  await expect(page.getByText(/^1 page, \d+% full$/)).toBeVisible();
  await expect(page.locator('.outlines')).toHaveAttribute('d', /^(M[^M]+z){3}$/);
  for (const n of [2, 10, 1])
    await page.waitForFunction((name) => document.querySelector(`[data-frame="${name}"]`), `hero/run_${n}.png`);
  await expectAccessible(page);

  const picture = page.getByRole('img', { name: 'hero-0.png' });
  const before = await picture.getAttribute('src');
  save(at('art/hero/run_2.png'), await sprite(32, 40, 50));
  await expect(picture).not.toHaveAttribute('src', before);
  await expect.poll(() => existsSync(at('out/hero/run_1.png'))).toBe(false);

  const { frame, page: size } = readAtlas(at('out/hero.json')).frames['hero/run_10.png'];
  const box = await picture.boundingBox();
  await page.mouse.click(
    box.x + ((frame.x + frame.w / 2) * box.width) / size.w,
    box.y + ((frame.y + frame.h / 2) * box.height) / size.h,
  );
  await expect(ui.asset('run_10.png')).toHaveAttribute('aria-selected', 'true');
  await page.getByRole('button', { name: /In the atlas hero/ }).click();
  await expect(picture).toBeVisible();
  await ui.button('Budget').click();
  await page.locator('.file-row[title="hero-0.png"]').click();
  await expect(picture).toBeVisible();
});
