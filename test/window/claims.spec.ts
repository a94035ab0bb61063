import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pngChunk, be32 } from '../support/format-writers.ts';
import {
  largestGap,
  paint,
  photo,
  picture,
  pipelineOf,
  pixelsOf,
  pngOf,
  save,
  savePictures,
} from '../support/images.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

async function shownAt(ui, alt, ...points) {
  await ui.page.getByAltText(alt).and(ui.page.locator('[data-state=ready] img')).waitFor();
  const { at, width, height } = await pixelsOf(await ui.page.getByAltText(alt).screenshot());
  return points.flatMap(([x, y]) => at(Math.round(x * width), Math.round(y * height)));
}

test('the original is shown as the pipeline reads it, and so matches its lossless variant', async ({
  home,
  cli,
  launch,
}) => {
  const halves = paint(64, 32, (x) => (x < 32 ? [200, 60, 30] : [40, 110, 90]));
  const plain = await pngOf(halves);
  const files = {
    'gamma.png': Buffer.concat([plain.subarray(0, 33), pngChunk('gAMA', be32(100_000)), plain.subarray(33)]),
    'cmyk.jpg': await pipelineOf(halves).toColourspace('cmyk').jpeg().toBuffer(),
    'turned.webp': await pipelineOf(halves).withMetadata({ orientation: 6 }).webp({ lossless: true }).toBuffer(),
  };
  await cli(
    'import',
    '--role',
    'pixel',
    ...Object.entries(files).map(([name, bytes]) => save(join(home, name), bytes)),
  );
  const ui = await launch();
  const corners = [
    [0.1, 0.1],
    [0.9, 0.9],
  ];
  for (const name of Object.keys(files)) {
    await ui.asset(name).click();
    await ui.page.getByRole('heading', { name }).waitFor();
    await ui.page.getByRole('button', { name: /Original/ }).click();
    const original = await shownAt(ui, 'Original', ...corners);
    await ui.page.getByRole('button', { name: /WebP lossless/ }).click();
    expect(largestGap(original, await shownAt(ui, /^Variant/, ...corners)), name).toBe(0);
  }
});

test('a pending re-save shows its new original, and Compare measures a finished one', async ({ home, launch }) => {
  const path = save(join(home, 'wall.png'), await picture(400, 200));
  const { page, asset, button, count, drop } = await launch({ args: [path] });
  await expect(count('Done')).toHaveText('1');
  await button('Pause').click();
  await drop([save(path, await photo(150, 300))]);
  await asset('wall.png').click();
  await expectDecoded(page.getByAltText('Original'), 150);
  const { width, height } = await page.getByAltText('Original').boundingBox();
  expect(height / width).toBeCloseTo(2, 1);
  await expect(page.getByText('These variants are out of date')).toBeVisible();
  await expect(button('Compare with the original')).toBeDisabled();

  await button('Resume').click();
  await button('Compare with the original').click();
  await expect(page.locator('.compare-bar')).toContainText(/PSNR [34]\d\.\d dB/);
  await page.getByLabel('Wipe position').press('r');
  await expect(button('R')).toHaveAttribute('aria-pressed', 'true');
  await button('Difference').click();
  await expectDecoded(page.getByAltText(/^Difference/), 150);
  await expectAccessible(page);
  await page.getByLabel('Role', { exact: true }).selectOption('data');
  await expect(page.locator('.compare-bar')).toContainText('Identical');
  await expect(button('Preview as cover')).toHaveCount(0);
});

test('Recipes counts what is pending, keeps counting, and does not guess at "1,200"', async ({ home, launch }) => {
  const { page, button, count, drop, clickMenu } = await launch();
  await button('Pause').click();
  await drop(
    await Promise.all([1, 2, 3].map(async (seed) => save(join(home, `${seed}.png`), await photo(300, 300, seed)))),
  );
  await expect(count('Pending')).toHaveText('3');
  await button('Recipes').click();
  await page.getByLabel('Widths in pixels').fill('1,200');
  await expect(page.getByRole('dialog')).toContainText('"1,200" could be one width or two');
  await expect(button('Apply')).toBeDisabled();
  await page.getByLabel('Widths in pixels').fill('100');
  await expect(page.getByRole('dialog')).toContainText('3 pending assets not read yet');
  await clickMenu('togglePause');
  await expect(page.getByText('This will rebuild 3 assets.')).toBeVisible();
});

test('notices say what became of a file, and can be read again', async ({ home, launch }) => {
  const watched = save(join(home, 'art/wall.png'), await picture(40, 40));
  const { page, asset, button, drop, answerDialog } = await launch();
  const status = page.getByRole('status');
  await drop([save(join(home, 'good.png'), await picture(30, 30)), save(join(home, 'bad.png'), 'words')]);
  await expect(status).toContainText('1 added, 1 failed (bad.png)');
  await answerDialog(join(home, 'art'));
  await button('Watch a folder').click();
  await expect(status).toContainText('art/wall.png: 1 added');
  save(watched, readFileSync(watched).subarray(0, 200));
  await expect(status).toContainText('art/wall.png: 1 failed (wall.png)');
  await asset('wall.png').click();
  await page.keyboard.press('Delete');
  await button('Trash 1').waitFor();
  save(watched, await picture(50, 50));
  await expect(status).toContainText('still in the trash');

  await button('Notices').click();
  const notices = page.getByRole('dialog').getByRole('listitem');
  await expect(notices).toHaveCount(5);
  await expect(page.getByRole('dialog')).not.toContainText('updated');
  await expectAccessible(page);
  await notices.last().getByRole('button', { name: 'Details' }).click();
  await expect(page.getByRole('dialog').last()).toContainText('not an image');
});

test('selecting drops nothing from the queue, and the count says that all caught up', async ({ home, launch }) => {
  await savePictures(join(home, 'art'), 100);
  const { page, button, count, drop } = await launch();
  await button('Pause').click();
  await drop([join(home, 'art')]);
  await expect(count('Queue drops')).toHaveText('36');
  await expect(page.locator('.drops')).toContainText('none lost');
  for (const key of ['End', 'Shift+PageUp', 'Shift+PageUp']) await page.getByRole('listbox').press(key);
  await expect(page.getByText(/assets selected/)).toBeVisible();
  await button('Resume').click();
  await expect(page.locator('.drops')).toHaveText(/36\s+all caught up/);
});

test('at the smallest size, no label is cut and no name is cut twice, in either theme', async ({ home, launch }) => {
  const name = 'reactor_core_outer_shell_emissive.png';
  await savePictures(join(home, 'art'), 70);
  const ui = await launch({ args: [save(join(home, name), await picture(1920, 1080)), join(home, 'art')] });
  const { page, asset, button, count } = ui;
  const cutLabels = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('#root *')]
        .filter((element) => !element.closest('.cut-in-middle, [role=listbox], .cover, .stage, h1, [popover]'))
        .filter(
          (element) =>
            element.scrollWidth > element.clientWidth + 1 && getComputedStyle(element).overflowX !== 'visible',
        )
        .map(({ className, textContent, value }) => `${className}: ${(textContent || value || '').slice(0, 40)}`),
    );
  await expect(count('Done')).toHaveText('71');
  await page.getByRole('searchbox').fill('reactor');
  for (const width of [1280, 1024]) {
    await ui.resize(width, 640);
    await button('Assets').click();
    await asset(name).click();
    await page.getByRole('heading', { name }).waitFor();
    const tail = asset(name).locator('.file-name > :last-child');
    expect(await tail.evaluate((span) => span.scrollWidth - span.clientWidth)).toBe(0);
    expect(await cutLabels()).toEqual([]);
    await button('Preview as cover').click();
    for (const tab of ['Slots', 'Readiness']) {
      await button(tab).click();
      await ui.picturesLoaded();
      expect((await cutLabels()).filter((label) => !label.includes('reactor'))).toEqual([]);
    }
  }
  await button('Assets').click();
  for (const [theme, canvas] of [
    ['Dark', 'rgb(27, 27, 27)'],
    ['Light', 'rgb(255, 255, 255)'],
  ]) {
    await ui.answerMenu(theme);
    await button('Theme').click();
    await expect(page.locator('html')).toHaveCSS('background-color', canvas);
  }
  await ui.clickMenu('shortcuts');
  await expect(page.getByRole('dialog')).toContainText('Large preview');
});
