import { join } from 'node:path';
import Database from 'better-sqlite3';
import prettyBytes from 'pretty-bytes';
import { databaseIn } from '../support/faults/audit.ts';
import { picture, save, savePictures } from '../support/images.ts';
import { expect, test } from './fixtures.ts';

const titlesOf = (locator) => locator.evaluateAll((all) => all.map(({ title }) => title));
const options = (page) => page.getByRole('listbox').getByRole('option');
const highlighted = (page) => page.getByRole('option', { selected: true }).and(page.locator('div'));

async function withPictures({ home, cli, launch }, count) {
  await savePictures(join(home, 'art'), count);
  await cli('import', join(home, 'art'));
  const ui = await launch();
  await expect(options(ui.page)).toHaveCount(count);
  return {
    ...ui,
    tile: (n) => ui.asset(`picture_${n}.png`),
    listed: async () => (await cli('list')).map(({ name }) => name),
  };
}

test('a range starts from the tile that was clicked, wherever a sort or an undo has moved it', async ({
  home,
  cli,
  launch,
}) => {
  const { page, tile, count, listed } = await withPictures({ home, cli, launch }, 12);
  await tile(9).click();
  await page.getByLabel('Sort', { exact: true }).selectOption('newest');
  await expect(options(page).first()).toHaveAttribute('title', 'art/picture_9.png');
  const expected = (await titlesOf(options(page))).slice(0, 3);
  await options(page)
    .nth(2)
    .click({ modifiers: ['Shift'] });
  await page.keyboard.press('Delete');
  await expect(count('Done')).toHaveText('9');
  expect((await listed()).filter((name) => expected.includes(name))).toEqual([]);

  await expect(options(page)).toHaveCount(9);
  await options(page).nth(1).click();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(options(page)).toHaveCount(12);
  await options(page)
    .nth(6)
    .click({ modifiers: ['Shift'] });
  await expect.poll(() => titlesOf(highlighted(page))).toEqual((await titlesOf(options(page))).slice(4, 7));
});

test('an asset that has left the list has left the selection', async ({ home, cli, launch }) => {
  const paths = ['a', 'b', 'c', 'd'].map((name) => save(join(home, `${name}.png`), name));
  await cli('import', '--no-wait', ...paths);
  const { page, asset, count, button, answerDialog } = await launch();
  await expect(count('Error')).toHaveText('4');
  await count('Error').click();
  await asset('a.png').click();
  await answerDialog(save(join(home, 'whole.png'), await picture(40, 40)));
  await button('Replace source…').click();
  await expect(options(page)).toHaveCount(3);
  for (const name of ['b.png', 'c.png']) await asset(name).click({ modifiers: ['ControlOrMeta'] });
  await page.keyboard.press('Delete');
  await expect(button('Trash 2')).toBeVisible();
  expect((await cli('list')).map(({ name }) => name)).toEqual(['a.png', 'd.png']);
});

test('Delete, repeated, takes one asset after another, but only the one while the library is locked', async ({
  home,
  cli,
  launch,
}) => {
  const { page, tile, listed } = await withPictures({ home, cli, launch }, 7);
  await tile(0).click();
  for (const _thrice of [1, 2, 3]) await page.keyboard.press('Delete');
  await expect(options(page)).toHaveCount(4);
  await expect(tile(3)).toHaveAttribute('aria-selected', 'true');

  const other = new Database(databaseIn(join(home, 'library'))).exec('BEGIN IMMEDIATE');
  for (const _thrice of [1, 2, 3]) await page.keyboard.press('Delete');
  await tile(6).click();
  await expect(tile(6)).toHaveAttribute('aria-selected', 'true');
  other.close();
  await expect(options(page)).toHaveCount(3);
  expect(await listed()).toEqual([4, 5, 6].map((n) => `art/picture_${n}.png`));
  expect(await titlesOf(highlighted(page))).toEqual(['art/picture_6.png']);
});

test('a double click presses a button once', async ({ home, cli, launch }) => {
  const { page, tile, button, listed } = await withPictures({ home, cli, launch }, 4);
  await tile(0).click();
  await button('Move to trash').dblclick({ delay: 80 });
  await expect(tile(1)).toHaveAttribute('aria-selected', 'true');
  await button('Covers').click();
  await button('New game').dblclick({ delay: 80 });
  await expect(page.getByLabel('Title', { exact: true })).toBeVisible();
  expect((await page.evaluate(() => window.artkiln.request('games', []))).value).toHaveLength(1);
  expect(await listed()).toHaveLength(3);
});

test('a menu from empty space acts on what is highlighted, not on the last tile touched', async ({
  home,
  cli,
  launch,
}) => {
  const { page, tile, answerDialog, answerMenu } = await withPictures({ home, cli, launch }, 2);
  await tile(0).click();
  for (const _twice of [1, 2]) await tile(1).click({ modifiers: ['ControlOrMeta'] });
  await answerDialog(save(join(home, 'other.png'), await picture(70, 50)));
  await answerMenu('Replace Source…');
  await page.getByRole('listbox').click({ button: 'right', position: { x: 300, y: 500 } });
  await expect(tile(0)).toContainText('70×50');
  await expect(tile(1)).toContainText('32×32');
});

test('after an asset leaves a filtered list, the arrows go to its neighbours', async ({ home, cli, launch }) => {
  await cli('import', ...(await savePictures(join(home, 'art'), 5)), '--role', 'color');
  const { page, asset } = await launch();
  await page.getByLabel('Filter by role').selectOption('color');
  for (const [changed, key, next, left] of [
    [1, 'ArrowRight', 2, 4],
    [3, 'ArrowLeft', 2, 3],
  ]) {
    await asset(`picture_${changed}.png`).click();
    await expect(page.getByRole('heading', { name: `picture_${changed}.png` })).toBeVisible();
    await page.getByLabel('Role', { exact: true }).selectOption('data');
    await expect(options(page)).toHaveCount(left);
    await page.getByRole('listbox').press(key);
    await expect.poll(() => titlesOf(highlighted(page))).toEqual([`picture_${next}.png`]);
  }
  await page.keyboard.press('ControlOrMeta+z');
  await expect(options(page)).toHaveCount(4);
});

test('Select All and Delete work from anywhere, and Put back can be undone and redone', async ({
  home,
  cli,
  launch,
}) => {
  const { page, button, count } = await withPictures({ home, cli, launch }, 3);
  await button('List').click();
  await expect(page.locator('.list-header')).toContainText('Variants');
  await page.keyboard.press('ControlOrMeta+a');
  const variantBytes = (await cli('status')).variantBytes;
  await expect(page.locator('.totals')).toContainText(`Variants ${prettyBytes(variantBytes)}`);
  await button('Grid').click();
  await page.keyboard.press('Delete');
  await button('Trash 3').click();
  await options(page).first().click();
  await button('Put back').click();
  await expect(count('Done')).toHaveText('1');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(count('Done')).toHaveText('0');
  await page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(count('Done')).toHaveText('1');
});

test('causes count and retry the list on screen, and an emptied cause stops filtering', async ({
  home,
  cli,
  launch,
}) => {
  for (const name of ['one/a.png', 'one/b.png', 'two/c.png']) save(join(home, 'art', name), 'words');
  save(join(home, 'art/one/empty.png'), '');
  await cli('import', '--no-wait', join(home, 'art'));
  const { page, asset, button, count, answerDialog } = await launch();
  await expect(count('Error')).toHaveText('4');
  await button('one 3').click();
  await page.getByLabel('Filter by status').selectOption('error');
  await expect(page.locator('.tally')).toHaveText(['2', '1']);
  await button('Retry all').click();
  await expect(page.getByRole('status')).toContainText('Retried 3 assets: 3 failed again');

  await page.getByRole('button', { name: /^1 Empty file/ }).click();
  await expect(options(page)).toHaveCount(1);
  await asset('empty.png').click();
  await answerDialog(save(join(home, 'whole.png'), await picture(40, 40)));
  await button('Replace source…').click();
  await expect(options(page)).toHaveCount(2);
  await expect(page.getByText('No errors')).toHaveCount(0);
});
