import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { paint, picture, pipelineOf, pngOf, save } from '../support/images.ts';
import { expect, expectAccessible, test } from './fixtures.ts';

/** Blocks of colour, so that a crop that is a little off shows. */
function keyArt(width, height) {
  const blocks = paint(32, 18, (x, y) => [(x * 97 + y * 31) % 256, (x * 53 + y * 101) % 256, (x * y * 37) % 256]);
  return pipelineOf(blocks)
    .resize(width, height, { fit: 'fill', kernel: 'nearest' })
    .png({ compressionLevel: 1 })
    .toBuffer();
}
const logo = () => pngOf(paint(1400, 400, (x) => [255, 255, 255, x % 200 < 120 ? 255 : 0]));

/** The mean difference in levels, at a size both can be brought to. */
async function difference(...images) {
  const [a, b] = await Promise.all(
    images.map((image) => sharp(image).resize(96, 96, { fit: 'fill' }).removeAlpha().raw().toBuffer()),
  );
  return a.reduce((total, value, at) => total + Math.abs(value - b[at]), 0) / a.length;
}

async function drag(page, target, across, down) {
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 4 });
  await page.mouse.up();
}

test('one click previews a cover, the export matches the preview, and no request leaves', async ({ home, launch }) => {
  const netLog = join(home, 'net-log.json');
  const ui = await launch({
    args: [`--log-net-log=${netLog}`, save(join(home, 'star_fall.png'), await keyArt(3840, 2160))],
  });
  const { app, page, asset, button } = ui;
  await ui.resize(1400, 920);
  await app.evaluate(({ session }) => session.defaultSession.enableNetworkEmulation({ offline: true }));
  await expect(asset('star_fall.png')).toHaveAttribute('data-status', 'done');
  await asset('star_fall.png').hover();
  await page.getByTitle('Preview as cover').click();
  await expect(page.getByLabel('Title', { exact: true })).toHaveValue('star fall');
  const tiny = page.locator('[data-slot="steam/small-capsule"]');
  expect(await tiny.boundingBox()).toMatchObject({ width: 120, height: 45 });
  await expectAccessible(page);
  for (const [theme, background] of [
    ['Dark', 'rgb(16, 18, 22)'],
    ['Light', 'rgb(243, 244, 246)'],
  ]) {
    await button(theme).click();
    await expect(page.locator('.launcher')).toHaveCSS('background-color', background);
  }
  await button('2×').click();
  expect(await tiny.boundingBox()).toMatchObject({ width: 240, height: 90 });

  await ui.drop([save(join(home, 'logo.png'), await logo())], page.getByRole('button', { name: /^Logo/ }));
  await button('Slots').click();
  const capsule = page.locator('.slot-wall [data-slot="steam/library-capsule"]');
  async function shotAtTrueSize(slot, width) {
    await ui.picturesLoaded();
    await page.locator('.toasts').evaluate((toasts) => toasts.togglePopover(false));
    const style = await slot.evaluate((element, pixels) => {
      const before = element.style.cssText;
      element.style.cssText += `position: fixed; left: 0; top: 0; z-index: 1; width: ${pixels}px`;
      return before;
    }, width);
    const shot = await slot.screenshot();
    await slot.evaluate((element, before) => void (element.style.cssText = before), style);
    return shot;
  }
  await expect(capsule.locator('img')).toHaveCount(2);
  await expect(page.locator('[data-slot="steam/library-hero"] img')).toHaveCount(1);
  await drag(page, page.locator('.focus-pad'), -90, 20);
  const framed = await shotAtTrueSize(capsule, 600);
  await button('Safe and covered areas').click();
  await expect(page.getByText('Safe area', { exact: true })).toBeVisible();
  await button('Safe and covered areas').click();

  await page.getByRole('button', { name: /^Header capsule/ }).click();
  await page.getByLabel('Zoom').fill('2');
  await drag(page, button('Move the logo'), -40, -60);
  await expectAccessible(page);
  await button('Back to all slots').click();

  await ui.answerDialog(join(home, 'out'));
  await ui.answerMenu('Steam…');
  await button('Export').click();
  await expect(page.getByRole('status')).toContainText('Exported 12 covers');
  expect(readdirSync(join(home, 'out/star fall'))).toContain('contact-sheet.jpg');
  const exported = (name) => join(home, 'out/star fall', `steam-${name}.jpg`);
  expect(await difference(framed, exported('library-capsule'))).toBeLessThan(3);
  const header = await shotAtTrueSize(page.locator('[data-slot="steam/header-capsule"]'), 920);
  expect(await difference(header, exported('header-capsule'))).toBeLessThan(3);
  // The same shape, without the slot's own framing: the comparison can tell them apart.
  expect(await difference(header, exported('library-header'))).toBeGreaterThan(30);

  await ui.close();
  const { constants, events } = JSON.parse(readFileSync(netLog, 'utf8'));
  const outward = ['URL_REQUEST_START_JOB', 'HOST_RESOLVER_MANAGER_REQUEST', 'TCP_CONNECT'].map(
    (name) => constants.logEventTypes[name],
  );
  expect(outward).not.toContain(undefined);
  expect(events.filter(({ type }) => outward.includes(type))).toEqual([]);
});

test('a game follows revisions, keeps its framing without its art, and survives a restart', async ({
  home,
  launch,
}) => {
  const art = save(join(home, 'key.png'), await keyArt(1920, 1080));
  const { close, page, asset, button, count, drop } = await launch({ args: [art] });
  await expect(count('Done')).toHaveText('1');
  await button('Covers').click();
  await button('Add a game').click();
  await page.getByLabel('Title', { exact: true }).fill('<b>Star & Fall</b>');
  await page.getByRole('button', { name: /^Key art/ }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: /^key\.png/ }).click();

  const point = button('Focal point of the key art');
  const placeOf = (locator) => locator.evaluate(({ style }) => `${style.left} ${style.top}`);
  await drag(page, page.locator('.focus-pad'), 60, 30);
  const dragged = await placeOf(point);
  await page.getByLabel('The art already shows the title').check();
  await point.press('Shift+ArrowLeft');
  expect(await placeOf(point)).not.toBe(dragged);
  await page.keyboard.press('ControlOrMeta+z');
  expect(await placeOf(point)).toBe(dragged);

  await button('Readiness').click();
  const steam = page.getByRole('region', { name: 'Steam' });
  await expect(steam).toContainText('Needs art of at least 3840×1240');
  await expect(steam).toContainText('6 of 8 required covers ready');
  await expectAccessible(page);
  await drop([save(art, await keyArt(3840, 2160))]);
  await expect(steam).toContainText('7 of 8 required covers ready');

  await button('Assets').click();
  await asset('key.png').click();
  await page.keyboard.press('Delete');
  await expect(page.getByRole('dialog')).toContainText('“<b>Star & Fall</b>” use this art');
  await page.getByRole('dialog').getByRole('button', { name: 'Move to trash' }).click();
  await button('Covers').click();
  await expect(steam).toContainText('key.png is in the trash');
  await close();

  const again = await launch({ args: [art] });
  await again.button('Covers').click();
  expect(await placeOf(again.button('Focal point of the key art'))).toBe(dragged);
});

test('games with one title export apart, and a folder holds only covers that can still be made', async ({
  home,
  cli,
  launch,
}) => {
  await cli(
    'import',
    save(join(home, 'a/key_art.png'), await keyArt(1280, 900)),
    save(join(home, 'b/Key-Art.png'), await keyArt(700, 600)),
  );
  const ui = await launch();
  const { page, asset, button } = ui;
  const filesIn = (folder) => readdirSync(join(home, 'out', folder)).filter((name) => !name.startsWith('.'));
  async function exportStore(label, said) {
    await ui.answerMenu(label);
    await button('Export').click();
    await expect(page.getByRole('status')).toContainText(said);
  }
  await ui.answerDialog(join(home, 'out'));
  for (const [name, folder] of [
    ['Key-Art.png', 'Key Art'],
    ['key_art.png', 'key art (2)'],
  ]) {
    await button('Assets').click();
    await asset(name).click();
    await page.keyboard.press('c');
    await page.locator('.focus-pad').waitFor();
    await exportStore('itch.io…', `to “${folder}”`);
  }
  const sheet = join(home, 'out/key art (2)/contact-sheet.jpg');
  const alone = readFileSync(sheet);
  await exportStore('Lutris…', 'Exported 2 covers');
  const leftCell = (image) => sharp(image).extract({ left: 32, top: 100, width: 460, height: 300 }).toBuffer();
  expect(await difference(await leftCell(alone), await leftCell(sheet))).toBeLessThan(1);

  save(sheet, 'my notes');
  await ui.drop([save(join(home, 'a/key_art.png'), await keyArt(300, 200))]);
  await expect(page.getByRole('button', { name: /^Key art 300×200/ })).toBeVisible();
  await exportStore('Lutris…', 'Exported 1 cover to');
  await expect(page.getByRole('dialog')).toContainText(
    /Not made.*Lutris: Cover.*Left as it was.*contact-sheet\.jpg.*Removed.*lutris-cover/,
  );
  expect(filesIn('key art (2)')).toEqual(['contact-sheet.jpg', 'itch-cover.jpg', 'lutris-banner.jpg']);
  expect(filesIn('Key Art')).toEqual(['contact-sheet.jpg', 'itch-cover.jpg']);
});

test('edits stay with their game, through a switch, a deletion of its art and a restart', async ({ home, launch }) => {
  const ui = await launch();
  const { page, button, drop } = ui;
  const title = page.getByLabel('Title', { exact: true });
  const keyArtWell = page.getByRole('button', { name: /^Key art/ });
  await button('Covers').click();
  for (const name of ['First', 'Second']) {
    await button('New game').click();
    await expect(title).toHaveValue('Untitled game');
    await title.fill(name);
  }
  // A file that is still growing keeps the import waiting while the user moves on.
  const art = save(join(home, 'key.png'), await keyArt(1280, 720));
  const writer = setInterval(() => appendFileSync(art, 'x'), 20);
  await drop([art], keyArtWell);
  await button('First').click();
  clearInterval(writer);
  await expect(ui.count('Done')).toHaveText('1');
  await expect(keyArtWell).toContainText('fills every slot');
  await button('Second').click();
  await expect(keyArtWell).toContainText('1280×720');

  await drag(page, page.locator('.focus-pad'), 70, 30);
  const focus = await button('Focal point of the key art').getAttribute('style');
  await button('Launcher').click();
  await page.getByLabel('Logo on the hero').selectOption('top');
  for (const name of ['First', 'Second']) await button(name).click();
  await expect(page.getByLabel('Logo on the hero')).toHaveValue('top');

  await button('Assets').click();
  await ui.asset('key.png').click();
  await page.keyboard.press('Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Move to trash' }).click();
  await button('Trash 1').click();
  await button('Empty trash').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Empty trash' }).click();
  await expect(page.getByText('The trash is empty')).toBeVisible();
  await ui.close();

  const again = await launch({ args: [art] });
  await again.button('Covers').click();
  await expect(again.page.getByLabel('Title', { exact: true })).toHaveValue('Second');
  await expect(again.button('Focal point of the key art')).toHaveAttribute('style', focus);
  await again.button('Launcher').click();
  await expect(again.page.getByLabel('Logo on the hero')).toHaveValue('top');
});

test('nothing in the panel moves when the key art has been read @electron', async ({ home, launch }) => {
  const ui = await launch({ args: [save(join(home, 'key.png'), await picture(700, 500))] });
  await expect(ui.count('Done')).toHaveText('1');
  await ui.asset('key.png').click();
  await ui.page.evaluate(() => {
    window.places = new Set();
    new MutationObserver(() => {
      const logo = document.querySelectorAll('.art-well')[2];
      if (logo) window.places.add(logo.offsetTop);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await ui.button('Preview as cover').click();
  await ui.page.locator('.focus-pad').waitFor();
  expect(await ui.page.evaluate(() => window.places.size)).toBe(1);
});

test('the board judges the art as it is now, and marks what is not ready or does not follow', async ({
  home,
  launch,
}) => {
  const art = save(join(home, 'key.png'), await keyArt(1920, 1080));
  const ui = await launch({ args: [art] });
  const { page, button, drop } = ui;
  await expect(ui.count('Done')).toHaveText('1');
  await ui.asset('key.png').click();
  await button('Preview as cover').click();
  await button('Pause').click();
  await drop([save(join(home, 'logo.png'), await picture(1400, 400))], page.getByRole('button', { name: /^Logo/ }));
  await button('Readiness').click();
  const steam = page.getByRole('region', { name: 'Steam' });
  await expect(steam.getByRole('button', { name: /^Header capsule/ })).toContainText(/Needs a fix.*shows as a box/);
  await expect(page.getByRole('region', { name: 'GOG' })).toContainText('layered PSDs');

  await steam.getByRole('button', { name: /^Header capsule/ }).click();
  await page.getByLabel('Zoom').fill('1.5');
  await button('Back to all slots').click();
  await expect(page.getByRole('button', { name: /^Header capsule/ })).toContainText('Own crop');
  await button('Make all follow').click();
  await expect(page.getByText('Own crop')).toHaveCount(0);

  await drop([save(art, await keyArt(900, 900))]);
  await expect(page.getByRole('button', { name: /^Main capsule/ })).toContainText('Too small');
  const { width, height } = await page.locator('[data-slot="steam/main-capsule"] img').first().boundingBox();
  expect(width / height).toBeCloseTo(1, 1);
  await expect(ui.count('Done')).toHaveText('0');
});
