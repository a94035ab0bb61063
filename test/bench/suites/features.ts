import { join } from 'node:path';
import sharp from 'sharp';
import { slotsOf } from '../../../shared/covers/slots.ts';
import { launchApp } from '../../support/app.ts';
import { save } from '../../support/images.ts';
import { sample } from '../inputs.ts';
import {
  artkiln,
  duration,
  frameTimes,
  freshFolder,
  measured,
  peer,
  race,
  ratio,
  report,
  run,
  timed,
} from '../measure.ts';

export async function commands({ folder, runs }) {
  const [library, out] = [freshFolder(), freshFolder()];
  artkiln(library, 'import', folder);
  artkiln(library, 'export', out);
  let width = 400;
  const times = await race(runs, {
    'an empty Node process': () => timed(() => run(process.execPath, '-e', '')),
    status: () => timed(() => artkiln(library, 'status')),
    export: () => timed(() => artkiln(library, 'export', freshFolder())),
    'export again': () => timed(() => artkiln(library, 'export', out)),
    verify: () => timed(() => artkiln(library, 'verify')),
    backup: () => timed(() => artkiln(library, 'backup', freshFolder())),
    'recipe: one more colour width': () =>
      timed(() => artkiln(library, 'recipe', 'color', '--widths', `original,1200,800,${width++}`)),
  });
  for (const [name, seconds] of Object.entries(times)) report(name, duration(seconds));
}

export async function covers({ runs }) {
  const folder = freshFolder();
  const grain = await sharp(await sample('albedo.png'))
    .ensureAlpha(0.25)
    .toBuffer();
  const textured = sharp(await sample('key_art.png'))
    .composite([{ input: grain, tile: true }])
    .removeAlpha();
  const logo = save(join(folder, 'logo.png'), await sample('logo.png'));
  for (const format of ['png', 'jpeg']) {
    const art = save(join(folder, `key.${format}`), await textured.clone().toFormat(format).toBuffer());
    const times = await race(runs + 2, {
      sharp: () => timed(() => peer('plain-covers', art, logo, freshFolder(), JSON.stringify(slotsOf('steam')))),
      cli: () =>
        timed(() => artkiln(folder, 'covers', art, '--store', 'steam', '--logo', logo, '--out', freshFolder())),
    });
    report(
      `Steam's covers from 4K ${format}`,
      `plain sharp ${duration(times.sharp)}`,
      `Artkiln ${duration(times.cli)}`,
      ratio(times.sharp, times.cli),
    );
  }

  const ui = await launchApp(freshFolder(), { args: [join(folder, 'key.png')] });
  await ui.count('Done').getByText('1').waitFor();
  await ui.asset('key.png').click();
  await ui.button('Preview as cover').click();
  await ui.button('Slots').click();
  await ui.picturesLoaded();
  await ui.page.locator('.focus-pad').hover();
  await ui.page.mouse.down();
  const dragStep = (frame) => {
    const pad = document.querySelector('.focus-pad');
    const { x, y, width, height } = pad.getBoundingClientRect();
    const at = {
      clientX: x + width * (0.5 + 0.4 * Math.sin(frame / 20)),
      clientY: y + height * (0.5 + 0.4 * Math.cos(frame / 20)),
    };
    pad.dispatchEvent(new PointerEvent('pointermove', at));
  };
  report('dragging the focal point on 4K art', await frameTimes(ui.page, 200, dragStep));
  await ui.page.mouse.up();
  await ui.answerDialog(freshFolder());
  await ui.answerMenu('Steam…');
  report(
    'the same export from the window, with its sheet',
    duration(
      await timed(() =>
        ui
          .button('Export')
          .click()
          .then(() => ui.page.getByRole('dialog').waitFor()),
      ),
    ),
  );
  await ui.app.close();
}

export async function largest() {
  const side = 16384;
  for (const [name, channels] of [
    ['wall_albedo.png', 3],
    ['wall_albedo.png', 4],
    ['wall_orm.png', 4],
  ]) {
    const texture = sharp(await sample(name.slice(4))).resize(4096, 4096);
    const tile = await (channels === 4 ? texture.ensureAlpha(0.5) : texture).toBuffer();
    const whole = sharp(tile)
      .extend({ right: side - 4096, bottom: side - 4096, extendWith: 'mirror' })
      .png({ compressionLevel: 1, adaptiveFiltering: true });
    const path = save(join(freshFolder(), name), await whole.toBuffer());
    const { seconds, all: peak } = await measured('import', path, '--library', freshFolder());
    report(
      `16384² ${name}, ${channels} channels`,
      duration(seconds),
      `${peak.toFixed(0)} MB`,
      `${ratio(peak, 256 * channels)} its decoded size`,
    );
  }
}
