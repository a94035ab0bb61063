// Retakes the pictures in docs/ from the app's own sample art.
import { join } from 'node:path';
import sharp from 'sharp';
import { launchApp } from '../support/app.ts';
import { root } from '../support/paths.ts';
import { freshFolder } from './measure.ts';

const { app, page, button, count, asset, clickMenu, resize, picturesLoaded } = await launchApp(freshFolder());

async function shoot(name) {
  await page.mouse.move(0, 0);
  await picturesLoaded();
  await sharp(await page.screenshot())
    .webp({ quality: 90, smartSubsample: true })
    .toFile(join(root, 'docs', `${name}.webp`));
}

try {
  await page.emulateMedia({ colorScheme: 'dark' });
  await resize(1440, 900);
  await button('Try sample art').click();
  await count('Done').getByText('7').waitFor();
  await button('Dismiss').click();
  await page.getByLabel('Thumbnail size').fill('200');
  await asset('brick_normal.png').click();
  await page.getByAltText('Original').waitFor();
  await shoot('assets');

  await button('Covers').click();
  await button('Launcher').click();
  await page.locator('.focus-pad').click({ position: { x: 194, y: 82 } });
  await shoot('covers');

  await clickMenu('newProject');
  await button('Try a sample project').click();
  await page.locator('.target', { hasText: 'Up to date' }).nth(1).waitFor({ timeout: 60_000 });
  await asset('brick_albedo.png').click();
  await page.locator('.outputs').waitFor();
  await shoot('project');
} finally {
  await app.close();
}
