import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inDatabase } from '../support/faults/audit.ts';
import { savePictures } from '../support/images.ts';
import { expect, expectAccessible, test } from './fixtures.ts';

test('a query that fails shows its error in its own pane, is logged, and can be tried again', async ({
  home,
  cli,
  launch,
  pageErrors,
}) => {
  await cli('import', ...(await savePictures(home, 2)));
  const { app, page, asset, button } = await launch();
  const rename = (from, to) =>
    inDatabase(join(home, 'library'), (db) => db.exec(`ALTER TABLE revisions RENAME ${from} TO ${to}`), {
      readonly: false,
    });
  rename('imported_at', 'gone');
  await asset('picture_0.png').click();
  await expect(page.getByRole('alert')).toContainText(/The inspector could not be shown.*no such column/);
  await expect(asset('picture_1.png')).toBeVisible();
  await expectAccessible(page);
  const log = await app.evaluate((electron) => `${electron.app.getPath('logs')}/artkiln.log`);
  await expect.poll(() => readFileSync(log, 'utf8')).toMatch(/In the window: .*no such column/);
  expect(pageErrors.splice(0)).not.toEqual([]);

  rename('gone', 'imported_at');
  await button('Try again').click();
  await expect(page.getByRole('heading', { name: 'picture_0.png' })).toBeVisible();
});

test(
  'these tests catch an effect that returns what scrollTo returns',
  { tag: '@chromium' },
  async ({ home, cli, launch, pageErrors }) => {
    await cli('import', ...(await savePictures(home, 2)));
    const { page, asset } = await launch({ patch: [String.raw`=>\{([\w$]+\.current\?\.scrollTo\(0,0\))\}`, '=>$1'] });
    await asset('picture_0.png').waitFor();
    await page.getByRole('searchbox').fill('picture');
    await expect.poll(() => pageErrors.join()).toContain('is not a function');
    await expect(page.getByRole('button', { name: 'All assets 2' })).toBeVisible();
    await page.close();
    pageErrors.length = 0;
  },
);
