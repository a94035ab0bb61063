import { expect, onTestFinished, test } from 'vitest';
import { chromiumPath } from '../support/chromium.ts';
import { openGamePage } from '../support/game-page.ts';
import { largestGap, paint, pixelsOf, pngOf } from '../support/images.ts';
import { makeProject } from '../support/project.ts';
import { drawFrames } from '../support/sprite-engines.ts';
import { readAtlas, spriteRaster } from '../support/sprites.ts';

const STEP = 48;
const rasters = Array.from({ length: 12 }, (_, n) => spriteRaster(20 + 2 * n, 44 - 2 * n, n, 1 + (n % 3)));
const names = rasters.map((_, n) => `hero/run_${n + 1}.png`);

const expected = paint(STEP * rasters.length, STEP, (x, y) => {
  const { data, width, height } = rasters[Math.floor(x / STEP)];
  const [r, g, b, alpha] = x % STEP < width && y < height ? data.subarray(4 * (y * width + (x % STEP))) : [0, 0, 0, 0];
  return [...[r, g, b].map((value) => Math.round(128 + ((value - 128) * alpha) / 255)), 255];
});

test.skipIf(!chromiumPath)(
  'PixiJS and Phaser load an atlas of many pages, and draw its frames as their sources are',
  async () => {
    const targets = {
      pixi: { out: 'out/pixi', atlasFormat: 'pixi' },
      phaser: { out: 'out/phaser', atlasFormat: 'phaser' },
      dds: { out: 'out/dds', atlasFormat: 'pixi', format: 'dds', codec: 'none' },
    };
    const rules = [
      { match: 'hero/**', atlas: 'sheets/hero', pageSize: 64, rotate: true },
      { match: '**/*_n.png', role: 'normal' },
    ];
    const project = await makeProject(
      { source: 'art', targets, rules },
      {
        ...Object.fromEntries(names.map((name, n) => [name, pngOf(rasters[n])])),
        'hero/run_1_n.png': pngOf(paint(20, 44, () => [150, 128, 250])),
      },
    );
    expect((await project.build()).errors).toEqual([]);
    const { page, browser } = await openGamePage(project.at('out'));
    onTestFinished(() => browser.close());
    for (const [target, { atlasFormat: engine }] of Object.entries(targets)) {
      await page.reload();
      const sheet = `${target}/sheets/hero.json`;
      const { pages, frames } = readAtlas(project.at('out', sheet));
      expect([pages.length > 2, Object.values(frames).some(({ rotated }) => rotated)]).toEqual([
        true,
        engine === 'pixi',
      ]);
      const { picture, played, normalMaps } = await drawFrames(page, engine, {
        sheet,
        names,
        step: STEP,
        animation: 'hero/run',
      });
      const { data } = await pixelsOf(picture);
      const gaps = names.map((_, n) =>
        Math.max(
          ...Array.from({ length: STEP }, (_row, y) => {
            const [from, to] = [n, n + 1].map((cell) => 4 * (y * expected.width + cell * STEP));
            return largestGap(data.subarray(from, to), [...expected.data.subarray(from, to)]);
          }),
        ),
      );
      expect(
        names.filter((_, n) => gaps[n] > 2),
        target,
      ).toEqual([]);
      expect(played).toEqual(names);
      if (engine === 'phaser') expect(normalMaps).toBe(pages.length);
    }
  },
);
