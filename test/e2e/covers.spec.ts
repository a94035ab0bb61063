import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { paint, pipelineOf, pngOf, save } from '../support/images.ts';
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
  await expect(page.getByRole('status')).toContainText('Exported 9 covers');
  expect(readdirSync(join(home, 'out/star fall'))).toContain('contact-sheet.jpg');
  const exported = (name) => join(home, 'out/star fall', `steam-${name}.jpg`);
  expect(await difference(framed, exported('library-capsule'))).toBeLessThan(3);
  const header = await shotAtTrueSize(page.locator('[data-slot="steam/header-capsule"]'), 920);
  expect(await difference(header, exported('header-capsule'))).toBeLessThan(3);
  // The same shape, without the slot's own framing: the comparison can tell them apart.
  expect(await difference(header, exported('library-header'))).toBeGreaterThan(30);

  await app.close();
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
  const { app, page, asset, button, count, drop } = await launch({ args: [art] });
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
  await expect(steam).toContainText('7 of 9 ready');
  await expectAccessible(page);
  await drop([save(art, await keyArt(3840, 2160))]);
  await expect(steam).toContainText('8 of 9 ready');

  await button('Assets').click();
  await asset('key.png').click();
  await page.keyboard.press('Delete');
  await expect(page.getByRole('dialog')).toContainText('“<b>Star & Fall</b>” use this art');
  await page.getByRole('dialog').getByRole('button', { name: 'Move to trash' }).click();
  await button('Covers').click();
  await expect(steam).toContainText('key.png is in the trash');
  await app.close();

  const again = await launch({ args: [art] });
  await again.button('Covers').click();
  expect(await placeOf(again.button('Focal point of the key art'))).toBe(dragged);
});
