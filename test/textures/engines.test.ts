import { hash } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { srgbOf } from '../../electron/worker/srgb.ts';
import { chromiumPath, launchChromium } from '../support/chromium.ts';
import { ddsHeader } from '../support/format-writers.ts';
import { largestGap, paint } from '../support/images.ts';
import { root } from '../support/paths.ts';
import { levelOf, lightOf, quarters, textureOf } from '../support/textures.ts';

describe.runIf(chromiumPath || process.env.CI)('drawn by Chromium', () => {
  const files = new Map();
  let browser, page;

  beforeAll(async () => {
    browser = await launchChromium(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
    page = await browser.newPage();
    page.on('pageerror', (error) => console.error(error));
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    // Every request is answered from here, and none leaves the browser.
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (files.has(pathname)) return route.fulfill({ body: files.get(pathname) });
      const path = pathname === '/' ? join(import.meta.dirname, 'engines.html') : join(root, 'node_modules', pathname);
      return route.fulfill({ path }).catch(() => route.abort());
    });
    await page.goto('http://engines.test/');
    await page.waitForFunction(() => window.engines);
  });
  afterAll(() => browser?.close());

  async function drawn(engine, format, bytes, level, side, direction = undefined) {
    const url = `/${hash('sha1', bytes)}.${format}`;
    files.set(url, bytes);
    const pixels = await page.evaluate(
      ([name, ...args]) => window.engines[name](...args),
      [engine, url, level, side, direction],
    );
    return (x, y) => pixels.slice(4 * (y * side + x), 4 * (y * side + x + 1));
  }

  test.each([
    ...['uastc', 'etc1s', 'astc4x4', 'astc6x6', 'astc8x8', 'bc1', 'bc3', 'bc7', 'none'].flatMap((codec) =>
      ['color', 'data'].map((role) => ['three', 'ktx2', codec, role]),
    ),
    ...['bc4', 'bc5'].flatMap((codec) => [
      ['three', 'ktx2', codec, 'data'],
      ['pixi', 'dds', codec, 'data'],
    ]),
    ...['bc1', 'bc3', 'bc7', 'none'].flatMap((codec) => ['color', 'data'].map((role) => ['pixi', 'dds', codec, role])),
  ])('%s: %s %s as %s', async (engine, format, codec, role) => {
    const hasAlpha = engine === 'three' && !['bc1', 'bc4', 'bc5'].includes(codec);
    const raster = paint(96, 96, (x, y) => [...quarters(x, y, 96), ...(hasAlpha ? [y < 48 ? 128 : 255] : [])]);
    const { bytes } = await textureOf(raster, { format, codec, wrap: false }, { role });
    const kept = { bc4: 1, bc5: 2 }[codec] ?? 3;
    for (const level of [0, 2]) {
      const side = 96 >> level;
      const at = await drawn(engine, format, bytes, level, side);
      const [near, far] = [side / 8, side - side / 8];
      const checks = level === 0 ? quarters(far, far, 96) : Array(3).fill(role === 'color' ? 188 : 128);
      for (const [x, y, colour] of [
        [near, near, quarters(0, 0)],
        [far, near, quarters(47, 0)],
        [near, far, quarters(0, 47)],
        [far, far, checks],
      ]) {
        const stored = at(x, y).map((value) => 255 * (role === 'color' ? srgbOf(value) : value));
        expect(largestGap(stored, colour.slice(0, kept)), `level ${level} at ${x}, ${y}`).toBeLessThan(10);
        expect(at(x, y)[3]).toBeCloseTo(hasAlpha && y === near ? 0.5 : 1, 1);
      }
    }
  });

  test.each([
    ['dds', 'bc6h'],
    ['ktx2', 'uastc'],
    ['ktx2', 'none'],
  ])('three: HDR as %s %s', async (format, codec) => {
    const [raster, floats] = lightOf(16, 16, (_, y) => (y < 8 ? [900, 300, 20] : [100, 100, 100]));
    const { bytes } = await textureOf(raster, { format, codec }, { floats: { ...floats, isHalf: true } });
    for (const [level, light] of [
      [0, [900, 300, 20]],
      [4, [500, 200, 60]],
    ]) {
      const at = await drawn('three', format, bytes, level, 16 >> level);
      expect(
        largestGap(
          light.map((value, channel) => at(0, 0)[channel] / value),
          [1, 1, 1],
        ),
      ).toBeLessThan(0.04);
    }
  });

  test.each(['uastc', 'etc1s', 'bc7'])('three: a %s cube has each face on its axis', async (codec) => {
    const raster = { ...paint(8, 48, (_, y) => Array(3).fill(40 * (y >> 3))), layers: { kind: 'cube', count: 6 } };
    const { bytes } = await textureOf(raster, { format: 'ktx2', codec }, { role: 'data' });
    for (const [face, direction] of [
      [0, [1, 0, 0]],
      [3, [0, -1, 0]],
      [4, [0, 0, 1]],
    ])
      expect((await drawn('three', 'ktx2', bytes, 1, 1, direction))(0, 0)[1] * 255).toBeCloseTo(40 * face, -1);
  });

  test.each([95, 96])('our BC6H decoder agrees with the GPU on any blocks of DXGI format %i', async (format) => {
    const blocks = Array.from({ length: 512 }, (_, nth) => hash('sha256', String(nth), 'buffer'));
    const bytes = Buffer.concat([ddsHeader({ width: 128, height: 128 }, format), ...blocks]);
    const [theirs, ours] = [await drawn('three', 'dds', bytes, 0, 128), await levelOf(bytes)];
    const texels = Array.from({ length: 128 * 128 }, (_, nth) => [nth % 128, nth >> 7]);
    const differing = texels.filter((place) =>
      ours.at(...place).some((value, channel) => Math.abs(value - theirs(...place)[channel]) > 1e-4),
    );
    expect(differing.slice(0, 9)).toEqual([]);
  });
});
