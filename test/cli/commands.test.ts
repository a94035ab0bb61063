import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { largestGap, paint, picture, pipelineOf, pixelsOf, pngOf, save } from '../support/images.ts';
import { cli, startCli, temporaryFolder } from '../support/library.ts';
import { hasSamples, samplesFolder } from '../support/paths.ts';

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

describe('covers', () => {
  const logo = () => pngOf(paint(1400, 400, (x) => [0, 255, 0, x < 20 ? 0 : 255]));
  const halves = (width, height) =>
    pipelineOf(paint(2, 1, (x) => (x ? [40, 60, 200] : [200, 100, 50]))).resize(width, height, {
      fit: 'fill',
      kernel: 'nearest',
    });

  test('every store gets exact sizes in sRGB, framed on the focal point, with the logo only where allowed', async () => {
    const folder = temporaryFolder();
    const art = save(
      join(folder, 'key.png'),
      await halves(3840, 2160).withIccProfile('p3').png({ compressionLevel: 1 }).toBuffer(),
    );
    const result = await cli(
      'covers',
      art,
      '--store',
      'all',
      '--out',
      folder,
      '--logo',
      save(join(folder, 'logo.png'), await logo()),
      '--focus',
      '0.1,0.5',
      '--sheet',
      '--json',
    );
    expect(result).toMatchObject({ status: 0, stderr: '' });
    const { covers } = result.json();
    expect(covers).toHaveLength(27);
    for (const { file, size } of covers)
      expect(await sharp(join(folder, file)).metadata()).toMatchObject({
        ...size,
        space: 'srgb',
        hasAlpha: file.includes('logo'),
      });
    const capsule = await pixelsOf(join(folder, 'steam-library-capsule.jpg'));
    expect(largestGap(capsule.at(590, 20), [200, 100, 50])).toBeLessThanOrEqual(3);
    expect(largestGap(capsule.at(300, 738), [0, 255, 0])).toBeLessThanOrEqual(3);
    expect((await sharp(join(folder, 'steam-library-hero.png')).stats()).channels[1].max).toBeLessThan(110);
    expect(await sharp(join(folder, 'steam-library-logo.png')).metadata()).toMatchObject({ width: 1280, height: 366 });
    expect(existsSync(join(folder, 'contact-sheet.jpg'))).toBe(true);
  });

  test('slots that can be made are written, and the rest are named with the reason', async () => {
    const folder = temporaryFolder();
    const art = save(join(folder, 'key.png'), await halves(1920, 1080).png().toBuffer());
    const { status, stderr } = await cli(
      'covers',
      art,
      '--store',
      'steam',
      '--out',
      join(folder, 'out'),
      '--portrait',
      save(join(folder, 'bad.png'), ''),
    );
    expect(status).toBe(1);
    expect(stderr).toMatch(/library-hero: Not made.*3840×1240/);
    expect(stderr).toMatch(/library-capsule: Not made.*bad\.png.*empty/);
    expect(readdirSync(join(folder, 'out')).filter((name) => name.startsWith('steam-'))).toHaveLength(8);
  });

  test('art that cannot be read never removes the last good covers', async () => {
    const folder = temporaryFolder();
    const [art, out] = [save(join(folder, 'key.png'), await halves(1920, 1080).png().toBuffer()), join(folder, 'out')];
    const [mistyped, broken] = [join(folder, 'kye.png'), save(join(folder, 'broken.png'), 'words')];
    const run = (...args) => cli('covers', ...args, '--store', 'lutris', '--out', out);
    expect(await run(mistyped)).toMatchObject({ status: 1, stderr: expect.stringContaining('No such file') });
    expect(existsSync(out)).toBe(false);
    await run(art);
    const made = readdirSync(out);
    for (const args of [[mistyped], [broken], [art, '--portrait', mistyped], [art, '--logo', broken]]) {
      await run(...args);
      expect(readdirSync(out)).toEqual(made);
    }
  });

  test('the first guess at the focal point finds the subject', async () => {
    const folder = temporaryFolder();
    const art = save(
      join(folder, 'key.png'),
      await pngOf(paint(1800, 500, (x, y) => (Math.hypot(x - 1500, y - 250) < 120 ? [240, 150, 110] : [30, 30, 30]))),
    );
    await cli('covers', art, '--store', 'lutris', '--out', folder);
    expect(
      largestGap((await pixelsOf(join(folder, 'lutris-cover.jpg'))).at(132, 176), [240, 150, 110]),
    ).toBeLessThanOrEqual(3);
  });

  test("a detailed logo is brought under the store's byte cap", async () => {
    const folder = temporaryFolder();
    const noise = sharp({
      create: { width: 960, height: 540, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 60 } },
    }).ensureAlpha(0.5);
    const noisy = save(join(folder, 'logo.png'), await noise.png().toBuffer());
    await cli('covers', noisy, '--store', 'epic', '--out', folder, '--logo', noisy);
    expect(statSync(join(folder, 'epic-logo.png')).size).toBeLessThanOrEqual(1_000_000);
  });
});

test.skipIf(!hasSamples)('the sample art gives 36 done images and 86 variants', async () => {
  const { run } = workspace();
  expect((await run('import', join(samplesFolder, 'art'))).status).toBe(0);
  const assets = (await run('list', '--status', 'done', '--json')).json();
  expect([assets.length, assets.flatMap(({ variants }) => variants).length]).toEqual([36, 86]);
});
