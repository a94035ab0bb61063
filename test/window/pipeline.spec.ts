import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchPlan } from '../support/app.ts';
import { blobIn } from '../support/faults/audit.ts';
import { picture, save, savePictures } from '../support/images.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

const blobPath = (home, sha256) => blobIn(join(home, 'library'), sha256);

test('a real drop moves the counts, and the original and each variant preview', async ({ home, launch }) => {
  const { page, drop, count, asset, button } = await launch();
  await expect(page.getByText('Drop textures')).toBeVisible();
  await expectAccessible(page);
  await button('Pause').click();
  await drop([
    save(join(home, 'wide.png'), await picture(1600, 1000)),
    save(join(home, 'small.png'), await picture(600, 400)),
  ]);
  await expect(count('Pending')).toHaveText('2');
  await expect(page.getByText(/oldest \d/)).toBeVisible();
  await button('Resume').click();
  await expect(count('Done')).toHaveText('2');
  await expect(count('Pending')).toHaveText('0');

  await expectDecoded(asset('wide.png').locator('img'), 384);
  await asset('wide.png').click();
  await expectDecoded(page.getByAltText('Original'), 1600);
  for (const [size, width] of [
    ['1600×1000', 1600],
    ['1200×750', 1200],
    ['800×500', 800],
  ]) {
    await page.getByRole('button', { name: new RegExp(`^${size} WebP [\\d.]+ kB`) }).click();
    await expectDecoded(page.getByAltText(`Variant, ${size}`), width);
  }
  await expectAccessible(page);
});

test('errors show their cause, and end done by a retry or a new source', async ({ home, launch, cli }) => {
  const bytes = await picture(300, 200);
  await cli(
    'import',
    '--no-wait',
    save(join(home, 'lost.png'), bytes),
    save(join(home, 'cut.png'), bytes.subarray(0, 999)),
  );
  const stored = blobPath(home, (await cli('list'))[0].sha256);
  rmSync(stored);
  const { page, count, asset, button, answerDialog } = await launch();
  await expect(count('Error')).toHaveText('2');
  await count('Error').click();
  await expect(page.getByRole('region', { name: 'Errors by cause' })).toContainText('Use Verify and repair');
  await asset('cut.png').click();
  await expect(page.getByRole('complementary')).toContainText('the file is incomplete');
  await expectAccessible(page);

  await page.getByRole('listbox').press('Enter');
  await expect(page.getByRole('listbox')).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('listbox')).toBeVisible();

  await answerDialog(save(join(home, 'whole.png'), await picture(300, 200, 1)));
  await button('Replace source…').click();
  await expect(count('Done')).toHaveText('1');
  writeFileSync(stored, bytes);
  await asset('lost.png').click();
  await button('Retry').click();
  await expect(count('Done')).toHaveText('2');
  await expect(page.getByText('No errors')).toBeVisible();
});

test(
  'after a kill, the next launch finishes the work by itself',
  { tag: '@electron' },
  async ({ home, launch, cli }) => {
    await savePictures(join(home, 'art'), 100, 1000, 300);
    const first = await launch({ args: ['--workers', '1'] });
    await first.button('Pause').click();
    await first.drop([join(home, 'art')]);
    await expect(first.count('Pending')).toHaveText('100');
    await expect(first.count('Queue drops')).toHaveText('36');
    await first.button('Resume').click();
    await first.page.locator('[data-status=done]').first().waitFor();
    const exited = once(first.app.process(), 'exit');
    process.kill(await first.app.evaluate(() => process.pid), 'SIGKILL');
    await exited;
    expect((await cli('status')).pending).toBeGreaterThan(0);

    const { count, page } = await launch();
    await expect(count('Done')).toHaveText('100');
    await count('Queue drops').click();
    await expect(page.getByText('Nothing was lost')).toBeVisible();
    expect((await cli('verify')).damage).toEqual([]);
  },
);

test('sample art needs no set-up, and the command finds the same default library', async ({ home, launch }) => {
  test.skip(process.platform !== 'linux', 'Only Linux has --cli.');
  const { page, button, count } = await launch({ library: null });
  await button('Try sample art').click();
  await expect(count('Done')).toHaveText('7');
  for (const role of ['Colour', 'Normal map', 'Data map', 'Pixel art'])
    await expect(page.getByRole('listbox')).toContainText(role);
  const { executablePath, args, env } = launchPlan(home, { library: null, args: ['--cli', 'status', '--json'] });
  const output = await spawn(executablePath, args, { env }).stdout.toArray();
  expect(JSON.parse(output.join(''))).toMatchObject({ done: 7 });
});

test(
  'files come from the command line, a second launch and the artkiln command',
  { tag: '@electron' },
  async ({ home, launch, cli }) => {
    const [one, two, three] = await savePictures(home, 3);
    const { count } = await launch({ args: [one] });
    await expect(count('Done')).toHaveText('1');
    const { executablePath, args, env } = launchPlan(home, { args: ['picture_1.png'] });
    await once(spawn(executablePath, args, { env, cwd: home, stdio: 'ignore' }), 'exit');
    await expect(count('Done')).toHaveText('2');
    await cli('import', '--no-wait', two, three);
    await expect(count('Done')).toHaveText('3');
  },
);

test('a variant found missing while previewing is rebuilt by itself', async ({ home, launch, cli }) => {
  await cli('import', save(join(home, 'wall.png'), await picture(900, 300)));
  const stored = blobPath(home, (await cli('list'))[0].variants[1].sha256);
  rmSync(stored);
  const { page, asset } = await launch();
  await asset('wall.png').click();
  await page.getByRole('button', { name: /^800×267/ }).click();
  await expectDecoded(page.getByAltText('Variant, 800×267'), 800);
  expect(existsSync(stored)).toBe(true);
});

test('a vanished library pauses work under one banner, and resumes when it is back', async ({ home, launch }) => {
  test.skip(process.platform === 'win32', 'Windows does not let an open folder move.');
  const { page, drop, count, button } = await launch();
  await button('Pause').click();
  await drop(await savePictures(home, 3));
  await expect(count('Pending')).toHaveText('3');
  renameSync(join(home, 'library'), join(home, 'away'));
  await button('Resume').click();
  await expect(page.getByRole('alert')).toContainText('folder is gone');
  await expectAccessible(page);
  renameSync(join(home, 'away'), join(home, 'library'));
  await expect(count('Done')).toHaveText('3');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a damaged database is explained, logged and left as it is', async ({ home, launch }) => {
  const database = save(join(home, 'library/artkiln.db'), 'scribble'.repeat(1000));
  const { app, page, clickMenu } = await launch();
  await expect(page.getByRole('alert')).toContainText('database is damaged');
  await expectAccessible(page);
  expect(readFileSync(database, 'utf8')).toBe('scribble'.repeat(1000));
  await app.evaluate(({ shell }) => void (shell.showItemInFolder = (path) => (globalThis.shown = path)));
  await clickMenu('showLog');
  expect(readFileSync(await app.evaluate(() => globalThis.shown), 'utf8')).toContain('database is damaged');
});

test(
  'a long batch moves the taskbar, and says so when it ends in the background',
  { tag: '@electron' },
  async ({ home, launch }) => {
    const { app, page, drop, count, button } = await launch();
    await app.evaluate(({ BrowserWindow, Notification }) => {
      const seen = (globalThis.seen = []);
      Object.assign(BrowserWindow.getAllWindows()[0], {
        isFocused: () => false,
        setProgressBar: (_share, { mode }) => seen.push(mode),
      });
      Notification.isSupported = () => true;
      Notification.prototype.show = function () {
        seen.push(this.body);
      };
    });
    await button('Pause').click();
    await drop([...(await savePictures(home, 2)), save(join(home, 'empty.png'), '')]);
    await expect(page.getByText(/oldest ([4-9]|\d\d)s/)).toBeVisible();
    await button('Resume').click();
    await expect(count('Done')).toHaveText('2');
    await expect
      .poll(() => app.evaluate(() => globalThis.seen))
      .toEqual(expect.arrayContaining(['paused', 'normal', 'none', '1 file could not be processed.']));
  },
);

test('a long import shows its progress, and can be cancelled', async ({ home, launch }) => {
  const { page, drop, button } = await launch();
  // Files that are still growing keep the import waiting.
  const growing = await savePictures(join(home, 'art'), 30);
  const writer = setInterval(() => growing.forEach((path) => appendFileSync(path, 'x')), 20);
  try {
    await drop([join(home, 'art')]);
    await expect(page.getByText(/Storing \d+ of 30/)).toBeVisible();
    await button('Cancel import').click();
    await expect(page.getByRole('status')).toContainText('Import cancelled');
  } finally {
    clearInterval(writer);
  }
});

test(
  'while work goes on, the window asks again only for what that changes',
  { tag: '@electron' },
  async ({ home, launch }) => {
    const { app, page, drop, count, button, asset } = await launch({ args: await savePictures(join(home, 'a'), 1) });
    await expect(count('Done')).toHaveText('1');
    await button('Pause').click();
    await asset('picture_0.png').click();
    await drop([save(join(home, 'later.png'), await picture(1400, 900))]);
    await expect(asset('later.png')).toBeVisible();
    await expect(page.getByText(/oldest [1-9]/)).toBeVisible();
    await app.evaluate(({ ipcMain }) => {
      const serve = ipcMain._invokeHandlers.get('artkiln:request');
      globalThis.asked = [];
      ipcMain._invokeHandlers.set('artkiln:request', (...call) => (globalThis.asked.push(call[1]), serve(...call)));
    });
    await button('Resume').click();
    await expect(asset('later.png').locator('img')).toBeVisible();
    const asked = await app.evaluate(() => globalThis.asked);
    expect(asked).toContain('assetPage');
    expect(asked.filter((name) => ['folders', 'assetDetail', 'listedAmong', 'projectState'].includes(name))).toEqual(
      [],
    );
  },
);
