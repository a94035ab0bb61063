import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { largestGap, paint, pipelineOf, pixelsOf, pngOf, save } from '../support/images.ts';
import { cli, temporaryFolder } from '../support/library.ts';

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
