import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isWindows } from '../support/faults/processes.ts';
import { picture, save } from '../support/images.ts';
import { cli, startCli, temporaryFolder } from '../support/library.ts';
import { builtCli, hasSamples, samplesFolder } from '../support/paths.ts';

function workspace() {
  const folder = temporaryFolder();
  return { folder, run: (...args) => cli(...args, '--library', join(folder, 'library')) };
}

test('import, run, status, list, retry and export keep their contract', async () => {
  const { folder, run } = workspace();
  save(join(folder, 'props/door/albedo.png'), await picture(1000, 100));
  save(join(folder, 'props/broken.png'), 'not a picture');
  expect((await run('import', join(folder, 'props'), '--no-wait')).status).toBe(0);
  expect((await run('status', '--json')).json()).toMatchObject({
    pending: 2,
    done: 0,
    error: 0,
    queueDrops: 0,
    oldestPendingSeconds: expect.any(Number),
    variantBytes: 0,
  });
  expect((await run('list', '--json')).json()[0]).toMatchObject({
    status: 'pending',
    role: null,
    width: null,
    height: null,
    error: null,
    variants: [],
  });

  expect(await run('run')).toMatchObject({ status: 1, stderr: expect.stringContaining('props/broken.png') });
  const [broken, albedo] = (await run('list', '--json')).json();
  expect(broken).toMatchObject({
    id: 1,
    status: 'error',
    error: { code: 'not-an-image', message: expect.any(String) },
  });
  expect(albedo).toMatchObject({
    name: 'props/door/albedo.png',
    status: 'done',
    role: 'color',
    width: 1000,
    height: 100,
    sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
    variants: [
      { format: 'webp', width: 1000, height: 100, lossless: false },
      { width: 800, height: 80 },
    ],
  });
  expect((await run('status', '--json')).json()).toMatchObject({
    oldestPendingSeconds: null,
    variantBytes: albedo.variants[0].bytes + albedo.variants[1].bytes,
  });
  expect((await run('list', '--status', 'error', '--json')).json()).toEqual([broken]);

  // An error that a command did not handle is not its failure.
  expect((await run('run')).status).toBe(0);
  expect((await run('retry', '1')).status).toBe(1);
  expect((await run('export', join(folder, 'out'), '--json')).json()).toMatchObject({ written: 2, notDone: 1 });
});

test('an unreadable path is reported, and the rest is imported with the role given', async () => {
  const { folder, run } = workspace();
  const result = await run(
    'import',
    join(folder, 'absent.png'),
    save(join(folder, 'a.png'), await picture(40, 40)),
    '--role',
    'data',
  );
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('absent.png: No such file') });
  expect((await run('list', '--json')).json()).toMatchObject([{ name: 'a.png', role: 'data', status: 'done' }]);
});

test('a db library is one file, found through ARTKILN_LIBRARY', async () => {
  const { folder } = workspace();
  const env = { ...process.env, ARTKILN_LIBRARY: join(folder, 'portable') };
  await startCli(['import', save(join(folder, 'a.png'), await picture(40, 40)), '--storage', 'db'], { env }).ended;
  expect(readdirSync(env.ARTKILN_LIBRARY)).toEqual(['artkiln.db']);
});

test.each([
  [[]],
  [['frobnicate']],
  [['import']],
  [['list', '--status', 'lost']],
  [['run', '--workers', '0']],
  [['retry', 'x']],
  [['retry', '99']],
  [['verify']],
  [['recipe', 'color', '--widths', '0']],
  [['recipe', 'color', '--widths', '1,200']],
  [['recipe', 'normal', '--format', 'jpeg']],
  [['covers', 'a.png', '--store', 'steam', '--out', 'o', '--focus', '2,0']],
])('%j exits with 2 and says why on stderr', async (args) => {
  expect(await workspace().run(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\w/) });
});

test('recipe says what it would rebuild, then does', async () => {
  const { folder, run } = workspace();
  await run('import', save(join(folder, 'a.png'), await picture(200, 100)));
  const change = ['recipe', 'color', '--widths', 'ladder', '--format', 'jpeg', '--json'];
  expect((await run(...change, '--dry-run')).json().rebuilds).toBe(1);
  expect((await run('recipe', 'color', '--json')).json().format).toBe('webp');
  await run(...change);
  expect((await run('list', '--json')).json()[0].variants).toMatchObject([
    { width: 128, format: 'jpeg' },
    { width: 64 },
    { width: 32 },
  ]);
});

test('recipe counts pending assets, and works through them', async () => {
  const { folder, run } = workspace();
  await run('import', save(join(folder, 'a.png'), await picture(200, 100)), '--no-wait');
  expect((await run('recipe', 'color', '--widths', '50')).stdout).toContain('1 pending asset not read yet');
  expect((await run('list', '--json')).json()).toMatchObject([{ status: 'done', variants: [{ width: 50 }] }]);
});

test.skipIf(process.platform === 'win32')('watch follows a folder until it is interrupted', async () => {
  const { folder, run } = workspace();
  save(join(folder, 'art/a.png'), await picture(40, 40));
  const { child, output, ended } = startCli(['watch', join(folder, 'art'), '--library', join(folder, 'library')]);
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain('Watching');
  save(join(folder, 'art/b.png'), await picture(40, 40, 1));
  await expect.poll(async () => (await run('status', '--json')).json().done, { timeout: 30_000 }).toBe(2);
  child.kill('SIGINT');
  expect((await ended).status).toBe(0);
});

test.skipIf(!hasSamples)('the sample art gives 36 done images and 86 variants', async () => {
  const { run } = workspace();
  expect((await run('import', join(samplesFolder, 'art'))).status).toBe(0);
  const assets = (await run('list', '--status', 'done', '--json')).json();
  expect([assets.length, assets.flatMap(({ variants }) => variants).length]).toEqual([36, 86]);
});

test.skipIf(isWindows)('a failed import exits with 1 although its reader has gone', () => {
  const folder = temporaryFolder();
  const words = [
    process.execPath,
    builtCli,
    'import',
    save(join(folder, 'bad.png'), 'words'),
    '--library',
    join(folder, 'library'),
  ];
  expect(spawnSync('bash', ['-o', 'pipefail', '-c', '"$@" 2>&1 | true', '-', ...words]).status).toBe(1);
});
