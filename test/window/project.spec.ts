import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { chromiumPath } from '../support/chromium.ts';
import { drawModel, openGamePage } from '../support/game-page.ts';
import { largestGap, paint, picture, pngOf, save } from '../support/images.ts';
import { hasSamples, samplesFolder } from '../support/paths.ts';
import { quadModel } from '../support/quad-model.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

const SETTINGS = `{
  // Ask before changing.
  "source": "art",
  "targets": {
    "pc": { "out": "build/pc" },
    "web": { "out": "build/web", "format": "webp", "maxSize": 100 }
  }
}
`;

async function openGame({ home, launch }, files = {}, settings = SETTINGS) {
  const at = (...path) => join(home, 'game', ...path);
  save(at('artkiln.json'), settings);
  mkdirSync(at('art'));
  for (const [name, bytes] of Object.entries(files)) save(at('art', name), await bytes);
  const ui = await launch({ library: null, args: ['--project', at()] });
  const target = (name) => ui.page.locator('.target', { hasText: name });
  return { ...ui, at, target, settings: () => readFileSync(at('artkiln.json'), 'utf8') };
}

const widthOf = async (path) => (await sharp(readFileSync(path)).metadata()).width;
const soon = (read) => expect.poll(async () => Promise.try(read).catch(String), { timeout: 20_000 });

test('settings made in forms become rules, reach the targets, say where they came from, and can be undone', async ({
  home,
  launch,
}) => {
  const ui = await openGame(
    { home, launch },
    { 'props/crate.png': picture(200, 200), 'ui/logo.png': picture(120, 60, 1) },
  );
  const { page, at } = ui;
  await expect(ui.target('web')).toContainText('Up to date');
  await page.getByRole('button', { name: /^props/ }).click();
  await ui.button('Folder settings').click();
  await page.getByLabel('For which targets').selectOption('web');
  await page.getByLabel('Longest side').fill('lots');
  await ui.button('Save').click();
  await expect(page.getByRole('alert')).toHaveText(/^Longest side cannot be "lots"\. Expected a whole number/);
  await expectAccessible(page);
  await page.getByLabel('Longest side').fill('50px');
  await page.keyboard.press('Enter');
  await soon(() => widthOf(at('build/web/props/crate.webp'))).toBe(50);
  expect(ui.settings()).toBe(
    SETTINGS.replace(
      '  }\n}',
      '  },\n  "rules": [\n    { "match": "props/**", "target": "web", "maxSize": 50 }\n  ]\n}',
    ),
  );

  await ui.asset('crate.png').click();
  const web = page.locator('.outputs li', { hasText: 'web' }).last();
  await expect(web).toContainText('50 px from props/**, line 9');
  await web.getByRole('button').first().click();
  await expectDecoded(page.getByAltText(/^Variant/), 50);
  await expectAccessible(page);

  await page.getByLabel('Role', { exact: true }).selectOption('data');
  await soon(() => JSON.parse(readFileSync(at('build/pc/artkiln-manifest.json'))).files[0].role).toBe('data');
  await ui.button('Leave out of the project').click();
  await soon(() => existsSync(at('build/pc/props'))).toBe(false);
  for (const _edit of [1, 2, 3]) {
    const before = ui.settings();
    await ui.clickMenu('undo');
    await soon(ui.settings).not.toBe(before);
  }
  expect(ui.settings()).toBe(SETTINGS);
  await soon(() => widthOf(at('build/web/props/crate.webp'))).toBe(100);
});

test('bad settings leave the last good ones at work under a banner, and a broken save fails its targets', async ({
  home,
  launch,
}) => {
  const ui = await openGame({ home, launch }, { 'a.png': picture(40, 40) });
  const { page, at } = ui;
  await expect(ui.target('pc')).toContainText('Up to date');
  save(at('artkiln.json'), SETTINGS.replace('maxSize', 'maxSise'));
  await expect(page.locator('.banner')).toContainText('line 6: A target has no "maxSise". Did you mean "maxSize"?');
  save(at('art/a.png'), 'broken');
  await expect(ui.target('pc')).toContainText('Failed');
  await expect(ui.count('Error')).toHaveText('1');
  await ui.target('pc').getByRole('button').first().click();
  await expect(page.getByLabel('Problems')).toContainText('art/a.png');
  await ui.button('Cancel').click();
  save(at('art/a.png'), await picture(60, 40));
  await soon(() => widthOf(at('build/pc/a.png'))).toBe(60);

  save(at('artkiln.json'), SETTINGS.replace('build/pc', '../engine'));
  await expect(page.locator('.banner')).toContainText(join(home, 'engine'));
  expect(existsSync(join(home, 'engine'))).toBe(false);
  await ui.button('Allow').click();
  await soon(() => widthOf(join(home, 'engine/a.png'))).toBe(60);
  await expect(page.locator('.banner')).toHaveCount(0);
});

test('a form shows only what applies and what is inherited, and its refusal in the smallest window', async ({
  home,
  launch,
}) => {
  const ui = await openGame({ home, launch }, { 'ui/a.png': picture(40, 40) });
  const { page, button } = ui;
  const fields = page.locator('.settings-form label > span').filter({ visible: true });
  await ui.resize(1024, 640);
  await button('Settings for all').click();
  await page.getByLabel('For which targets').selectOption('web');
  await expect(fields).toHaveText(['Format', 'Longest side', 'Quality', 'Role', 'Atlas']);
  await expect(page.getByLabel('Longest side')).toHaveAttribute('placeholder', '100 px');
  await page.getByLabel('Format').selectOption('copy');
  await expect(fields).toHaveText(['Format']);
  await page.getByLabel('Format').selectOption('dds');
  await expect(fields).toHaveText(['Format', 'Longest side', 'Codec', 'Mipmaps', 'Role', 'Atlas']);
  await expect(page.getByLabel('Codec')).not.toContainText('UASTC');
  await page.getByText('More settings').click();
  await expect(page.getByLabel('Padding')).toHaveCount(0);
  await page.getByLabel('Atlas', { exact: true }).fill('a?');
  await expect(page.getByLabel('Padding')).toHaveCount(1);
  await button('Save').click();
  await expect(page.getByRole('alert')).toBeInViewport({ ratio: 1 });
  await button('Cancel').click();

  await ui.target('pc').getByRole('button').first().click();
  await page.getByLabel('GPU budget').fill('64');
  await button('Save').click();
  await soon(ui.settings).toContain('"budget": "64 MiB"');
});

test('a renamed folder gives way to its parent, and notes offer to copy a model that is left out', async ({
  home,
  launch,
}) => {
  const ui = await openGame({ home, launch }, { 'ui/old/a.png': picture(40, 40), 'quad.bin': 'mesh' });
  const { page, button, at } = ui;
  await page.getByRole('button', { name: /^old/ }).click();
  renameSync(at('art/ui/old'), at('art/ui/new'));
  await expect(page.locator('.toolbar h2')).toHaveText('ui');
  await expect(ui.asset('ui/new/a.png')).toBeVisible();

  await button('Notes 1').click();
  await expectAccessible(page);
  await button('Copy glTF models').click();
  await expect(page.getByRole('dialog')).toContainText('There are none');
  await soon(() => existsSync(at('build/pc/quad.bin'))).toBe(true);
});

test('a drop is copied into the open folder, and asks before it replaces', async ({ home, launch }) => {
  const ui = await openGame({ home, launch }, { 'ui/a.png': picture(40, 40) });
  await ui.page.getByRole('button', { name: /^ui/ }).click();
  await ui.app.evaluate(
    ({ dialog }) => void (dialog.showMessageBox = async ({ buttons }) => ({ response: buttons.indexOf('Keep Both') })),
  );
  await ui.drop([save(join(home, 'a.png'), await picture(50, 40)), save(join(home, 'b.png'), await picture(60, 40))]);
  await soon(() =>
    Promise.all(['a.png', 'a 2.png', 'b.png'].map((name) => widthOf(ui.at('build/pc/ui', name)))),
  ).toEqual([40, 50, 60]);
});

test('a project is started for an engine, is there after a restart, and leaves the library as it was @electron', async ({
  home,
  launch,
}) => {
  let ui = await launch({ library: null });
  await ui.drop([save(join(home, 'loose.png'), await picture(30, 30))]);
  await expect(ui.count('Done')).toHaveText('1');
  mkdirSync(join(home, 'game'));
  await ui.answerDialog(join(home, 'game'));
  await ui.clickMenu('newProject');
  await ui.page.getByLabel('Unity', { exact: true }).check();
  await ui.button("Choose the game's folder").click();
  await expect(ui.page.getByText('Save art in “art”')).toBeVisible();
  await ui.button('Add a target').click();
  await ui.page.getByLabel('Name').fill('phone');
  await ui.page.getByText('More settings').click();
  await ui.page.getByLabel('Scale').fill('50%');
  await ui.button('Save').click();
  await expect(ui.page.locator('.target')).toHaveCount(2);
  await ui.close();

  save(join(home, 'game/art/a.png'), await picture(40, 40));
  ui = await launch({ library: null });
  await soon(() =>
    Promise.all(['Assets/Art', 'build/phone'].map((out) => widthOf(join(home, 'game', out, 'a.png')))),
  ).toEqual([40, 20]);
  await ui.clickMenu('closeProject');
  await expect(ui.asset('loose.png')).toBeVisible();
  await ui.drop([join(home, 'game')]);
  await expect(ui.asset('a.png')).toBeVisible();
});

test('one click opens a sample project that builds @electron', async ({ launch }) => {
  const ui = await launch();
  await ui.button('Try a sample project').click();
  await expect(ui.page.locator('.target', { hasText: 'Up to date' })).toHaveCount(2, { timeout: 60_000 });
  await expect(ui.count('Done')).not.toHaveText('0');
});

for (const [art, format] of [
  ['drawn', 'webp'],
  ['drawn', 'ktx2'],
  ['sample', 'ktx2'],
]) {
  test(`three.js draws a model of ${art} art in ${format}, and a re-save changes what it draws @electron`, async ({
    home,
    launch,
  }) => {
    test.skip(!chromiumPath && !process.env.CI, 'Chromium is not installed.');
    test.skip(art === 'sample' && !hasSamples, 'The samples are absent.');
    const flat = (colour) => pngOf(paint(64, 64, () => colour));
    const source = (name, colour) => (art === 'sample' ? readFileSync(join(samplesFolder, 'art', name)) : flat(colour));
    const maps = {
      baseColor: await source('door_albedo.png', [200, 80, 30]),
      normal: source('door_normal.png', [128, 128, 255]),
      orm: source('door_orm.png', [255, 128, 0]),
    };
    const { text, bin } = quadModel({ baseColor: 'baseColor.png', normal: 'normal.png', orm: 'orm.png' });
    const settings = {
      source: 'art',
      targets: { web: { out: 'web', format, maxSize: 256 } },
      rules: [{ match: ['*.gltf', '*.bin'], format: 'copy' }],
    };
    const files = {
      'door.gltf': text,
      'quad.bin': bin,
      ...Object.fromEntries(Object.entries(maps).map(([slot, bytes]) => [`${slot}.png`, bytes])),
    };
    const ui = await openGame({ home, launch }, files, JSON.stringify(settings));
    await expect(ui.target('web')).toContainText('Up to date', { timeout: 30_000 });
    const { page, browser } = await openGamePage(ui.at('web'));
    try {
      const drawn = await drawModel(page, 'door.gltf');
      expect(drawn.maps).toEqual(['map', 'normalMap', 'roughnessMap']);
      expect(
        largestGap(
          drawn.colour,
          (await sharp(maps.baseColor).stats()).channels.slice(0, 3).map(({ mean }) => mean),
        ),
      ).toBeLessThan(8);
      save(ui.at('art/baseColor.png'), await flat([20, 90, 220]));
      await soon(async () => largestGap((await drawModel(page, 'door.gltf')).colour, [20, 90, 220])).toBeLessThan(5);
    } finally {
      await browser.close();
    }
  });
}
