import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tga } from '../support/format-writers.ts';
import { paint, picture, pixelsOf, save, savePictures } from '../support/images.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

const options = (page) => page.getByRole('listbox').getByRole('option');

test('a messy folder keeps its tree, its names stay text, and it can be searched and filtered', async ({
  home,
  launch,
}) => {
  const odd = process.platform === 'win32' ? "100% #1 'a' &amp;.png" : `<img src=x onerror=alert(1)> 100% #1 "a".png`;
  const deep = `${'very long folder name '.repeat(5)}end/`.repeat(4);
  for (const [seed, name] of ['props/door/albedo.png', 'props/石壁🔥.png', odd, `${deep}far.png`].entries())
    save(join(home, 'game', name), await picture(64, 64, seed));
  for (const name of ['Thumbs.db', 'notes.txt']) save(join(home, 'game', name), 'x');
  const { page, drop, count, asset, button, clickMenu } = await launch();
  await drop([join(home, 'game')]);
  await expect(page.getByRole('status')).toContainText('4 added, 2 skipped');
  await button('Details').click();
  await expect(page.getByRole('dialog')).toContainText('Thumbs.db');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(count('Done')).toHaveText('4');

  await asset(odd).click();
  await expect(page.getByRole('heading', { name: odd })).toBeVisible();
  await expectDecoded(page.getByAltText('Original'), 64);
  await button('props 2').click();
  await expect(options(page)).toHaveCount(2);
  await clickMenu('find');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('壁');
  await expect(options(page)).toHaveText([/石壁🔥/]);
  await page.getByLabel('Filter by role').selectOption('normal');
  await expect(page.getByText('Nothing matches')).toBeVisible();
  await button('All assets 4').click();
  await button('List').click();
  await expect(options(page)).toHaveCount(4);
  await expectAccessible(page);
});

test('the keyboard walks a virtualised grid, selects, deletes and undoes', async ({ home, launch, cli }) => {
  await savePictures(join(home, 'art'), 400);
  await cli('import', join(home, 'art'));
  const { page, count, asset, button, answerMenu } = await launch();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole('listbox').focus();
  await press('End');
  await expect(asset('picture_399.png')).toHaveAttribute('aria-selected', 'true');
  expect(await options(page).count()).toBeLessThan(100);
  await press('Shift+ArrowLeft', 'Shift+ArrowLeft');
  await expect(page.getByText('3 assets selected')).toBeVisible();

  await answerMenu('Treat as Data map');
  await asset('picture_398.png').click({ button: 'right' });
  await expect(options(page).filter({ hasText: 'Data map' })).toHaveCount(3);
  await press('Delete');
  await expect(count('Done')).toHaveText('397');
  await press('ControlOrMeta+z');
  await expect(count('Done')).toHaveText('400');

  await press('ControlOrMeta+a');
  await expect(page.getByText('400 assets selected')).toBeVisible();
  await press('Delete');
  await button('Trash 400').click();
  await button('Empty trash').click();
  await expectAccessible(page);
  await button('Cancel').click();
  expect((await cli('status')).trash).toBe(400);
  await button('Empty trash').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Empty trash' }).click();
  await expect(page.getByText('The trash is empty')).toBeVisible();
  expect(await cli('status')).toMatchObject({ originalBytes: 0, variantBytes: 0 });
});

test('the inspector shows true channels, crisp pixels, tiles and a wipe', async ({ home, launch }) => {
  const hidden = paint(16, 16, (x) => (x < 8 ? [200, 100, 50, 0] : [10, 220, 30, 255]));
  const { page, asset, button, picturesLoaded } = await launch({ args: [save(join(home, 'decal.TGA'), tga(hidden))] });
  await expect(asset('decal.TGA')).toHaveAttribute('data-status', 'done');
  await asset('decal.TGA').dblclick();
  await expectDecoded(page.getByAltText('Original'), 16);
  async function shownAt(...columns) {
    await picturesLoaded();
    const { at, width } = await pixelsOf(await page.getByAltText('Original').screenshot());
    return columns.map((column) => at(Math.round((column / 16) * width), 40)[0]);
  }
  await page.keyboard.press('r');
  await expect.poll(() => shownAt(2, 7.8, 8.2)).toEqual([200, 200, 10]);
  await button('A').click();
  await expect.poll(() => shownAt(2, 12)).toEqual([0, 255]);

  const zoom = page.locator('.zoom');
  await page.getByRole('group', { name: 'Preview' }).press('1');
  await expect(zoom).toHaveText('100%');
  await page.getByRole('group', { name: 'Preview' }).hover();
  await page.mouse.wheel(0, -600);
  await expect(zoom).toHaveText('400%');
  await button('Tile 2×2').click();
  await expect(page.locator('.sheet img')).toHaveCount(4);
  await button('Compare with the original').click();
  await page.getByLabel('Wipe position').fill('25');
  await expect(page.locator('.layer').last()).toHaveCSS('clip-path', 'inset(0px 0px 0px 25%)');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('listbox')).toBeFocused();
});

test('a watched save becomes a revision, which can be undone and pruned', async ({ home, launch }) => {
  const path = save(join(home, 'art/wall.png'), await picture(100, 100));
  const { page, asset, button, answerDialog } = await launch();
  await answerDialog(join(home, 'art'));
  await button('Watch a folder').click();
  await expect(asset('wall.png')).toContainText('100×100');
  save(path, await picture(200, 200));
  await expect(asset('wall.png')).toContainText('200×200');
  await asset('wall.png').click();
  await button('Restore').click();
  await expect(asset('wall.png')).toContainText('100×100');

  await button('Storage').click();
  await expect(page.getByRole('dialog')).toContainText('1 old revision');
  await expectAccessible(page);
  await button('Delete old revisions…').click();
  await button('Delete revisions').click();
  await expect(page.getByText(/^Freed/)).toBeVisible();
  await button('Verify and repair').click();
  await expect(page.getByText('Checked 2 stored files: all intact')).toBeVisible();
  await answerDialog(join(home, 'backup'));
  await button('Back up…').click();
  await expect(page.getByText(/^Backed up/)).toBeVisible();
});

test('a pasted image is imported', { tag: '@electron' }, async ({ launch }) => {
  const { app, page, count } = await launch();
  await page.locator('.workspace').waitFor();
  await app.evaluate(
    async ({ BrowserWindow }, png) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      // Copying from a page of its own works with the clipboard of every Electron version.
      const source = new BrowserWindow({ show: false, webPreferences: { partition: 'source' } });
      await source.loadURL(`data:text/html,<body style="margin:0"><img src="data:image/png;base64,${png}">`);
      source.webContents.copyImageAt(5, 5);
      await new Promise((resolve) => setTimeout(resolve, 1000));
      source.destroy();
      webContents.paste();
    },
    (await picture(90, 60)).toString('base64'),
  );
  await expect(count('Done')).toHaveText('1');
  await expect(options(page)).toHaveText([/^Pasted.*90×60/]);
});

test('a recipe says what it will rebuild, and results leave by export, drag or reveal', async ({ home, launch }) => {
  const { app, close, page, asset, button, count, answerDialog } = await launch({
    args: [save(join(home, 'wall.png'), await picture(900, 300))],
  });
  await expect(count('Done')).toHaveText('1');
  await button('Recipes').click();
  await page.getByLabel('Widths in pixels').fill('wide');
  await expect(button('Apply')).toBeDisabled();
  await page.getByLabel('Widths in pixels').fill('512');
  await button('PNG').click();
  await expect(page.getByText('This will rebuild 1 asset.')).toBeVisible();
  await expectAccessible(page);
  await button('Normal map').click();
  await button('Apply').click();
  await asset('wall.png').click();
  const variant = page.getByRole('button', { name: /^512×171 PNG/ });
  await variant.waitFor();

  await button('Export').click();
  await page.getByLabel('Include the originals').check();
  await expectAccessible(page);
  await answerDialog(join(home, 'out'));
  await button('Choose folder and export').click();
  await expect(page.getByRole('status')).toContainText('3 written');
  const exported = readFileSync(join(home, 'out/wall.png-512.png'));

  await app.evaluate(({ BrowserWindow, shell }) => {
    globalThis.handed = [];
    BrowserWindow.getAllWindows()[0].webContents.startDrag = ({ file }) => globalThis.handed.push(file);
    shell.showItemInFolder = (path) => globalThis.handed.push(path);
  });
  await variant.dispatchEvent('dragstart');
  await button('Reveal 512×171').click();
  await expect.poll(() => app.evaluate(() => globalThis.handed)).toHaveLength(2);
  const [edited, untouched] = await app.evaluate(() => globalThis.handed);
  for (const path of [edited, untouched]) expect(readFileSync(path)).toEqual(exported);

  // A copy that was painted on is the user's: it outlives the clearing of copies, and can be imported.
  save(edited, await picture(50, 50, 4));
  await close();
  const again = await launch();
  await expect.poll(() => existsSync(untouched)).toBe(false);
  await again.drop([edited]);
  await expect(again.count('Done')).toHaveText('2');
});

test('libraries are created and switched, and the window remembers itself', async ({ home, launch, inChromium }) => {
  const { close, page, count, button, answerDialog, answerMenu, clickMenu, resize } = await launch({
    args: await savePictures(home, 2),
  });
  await expect(count('Done')).toHaveText('2');
  await clickMenu('newLibrary');
  await page.getByLabel('One portable file').check();
  await expectAccessible(page);
  mkdirSync(join(home, 'second'));
  await answerDialog(join(home, 'second'));
  const request = (...call) => page.evaluate((each) => window.artkiln.request(...each), call);
  const { opening } = await request('activity', []);
  await Promise.all([page.waitForEvent('load'), button('Choose an empty folder').click()]);
  await expect(page.getByText('Drop textures')).toBeVisible();
  // What the last library's page still had on its way does nothing to this one.
  expect(await request('setPaused', [true], opening)).toHaveProperty('error');
  expect((await request('activity', [])).value.paused).toBe(false);
  expect(existsSync(join(home, 'second/artkiln.db'))).toBe(true);
  await answerMenu(join(home, 'library'));
  await button('Switch library').click();
  await expect(count('Done')).toHaveText('2');

  await button('List').click();
  await resize(1100, 700);
  await close();
  const again = await launch();
  await expect(again.button('List')).toHaveAttribute('aria-pressed', 'true');
  if (!inChromium) expect(await again.page.evaluate(() => innerWidth)).toBe(1100);
});
