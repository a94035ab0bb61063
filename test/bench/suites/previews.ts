import { join } from 'node:path';
import sharp from 'sharp';
import { launchApp } from '../../support/app.ts';
import { save } from '../../support/images.ts';
import { sample } from '../inputs.ts';
import { artkiln, duration, freshFolder, report, timed } from '../measure.ts';

/** From a click in the inspector to the decoded picture. Each is asked for once, since the window keeps it. */
export async function previews() {
  for (const [format, codec] of [
    ['ktx2', 'uastc'],
    ['dds', 'bc7'],
  ]) {
    for (const side of [512, 4096]) {
      const [home, art] = [
        freshFolder(),
        await sharp(await sample('albedo.png'))
          .resize(side)
          .toBuffer(),
      ];
      artkiln(join(home, 'library'), 'recipe', 'color', '--format', format, '--codec', codec, '--widths', 'original');
      artkiln(join(home, 'library'), 'import', save(join(home, 'wall_albedo.png'), art));
      const { app, page, asset, button, picturesLoaded } = await launchApp(home);
      const toShow = (alt, act) =>
        timed(async () => {
          await act();
          await page.locator(`[alt^="${alt}"]`).waitFor({ state: 'attached' });
          await picturesLoaded();
        });
      await asset('wall_albedo.png').click();
      await page.getByAltText(/^Original/).waitFor();
      await picturesLoaded();
      const shown = await toShow('Variant', () => page.getByRole('button', { name: new RegExp(codec, 'i') }).click());
      const level = await toShow(`Variant, ${side / 4}`, () => page.getByLabel('Mip level').fill('2'));
      await button('Compare with the original').click();
      const compared = await toShow('Difference', () => button('Difference').click());
      report(
        `${side}² ${codec}`,
        `shown in ${duration(shown)}`,
        `level 2 in ${duration(level)}`,
        `its difference in ${duration(compared)}`,
      );
      await app.close();
    }
  }
}
