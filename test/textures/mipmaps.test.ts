import { expect, test } from 'vitest';
import { inLight } from '../../electron/worker/resize/in-light.ts';
import { grain, largestDifference } from '../support/decoding.ts';
import { largestGap, paint } from '../support/images.ts';
import { levelOf, lightOf, rough, textureOf } from '../support/textures.ts';

const exact = { format: 'dds', codec: 'none' };
const levelFrom = async (level, ...args) => levelOf((await textureOf(...args)).bytes, level);

test('colour is averaged as light, and data as numbers, down to 1×1', async () => {
  const checks = paint(600, 520, (x, y) => Array(3).fill(((x + y) % 2) * 255));
  for (const [role, grey] of [
    ['color', 188],
    ['data', 128],
  ]) {
    const { bytes, traits } = await textureOf(checks, exact, { role });
    const [second, last] = [await levelOf(bytes, 1), await levelOf(bytes, 9)];
    expect([traits.levels, last.width, last.height]).toEqual([10, 1, 1]);
    expect(largestGap([second.at(99, 99)[0], last.at(0, 0)[0]], [grey, grey])).toBeLessThan(2);
  }
});

test('halving gives what the general filter gives', async () => {
  const resize = inLight(rough(40, 26));
  const size = { width: 20, height: 13 };
  const [quick, general] = [await resize(size), await resize(size, { x: 0, y: 0, width: 40, height: 26 })];
  expect(largestDifference(quick.data, general.data)).toBeLessThanOrEqual(1);
});

test.each([
  ['only black', [0, 0, 0, 0]],
  ['a stray colour', [9, 90, 200, 0]],
])('a cut-out with %s under alpha 0 has no dark rim where a GPU blends', async (_, corner) => {
  const leaf = paint(64, 64, (x, y) => (Math.hypot(x - 32, y - 32) < 15 ? [250, 200, 30, 255] : [0, 0, 0, 0]));
  leaf.data.set(corner);
  for (const level of [0, 2]) {
    const { at, width } = await levelFrom(level, leaf, exact);
    const row = Array.from({ length: width }, (_, x) => at(x, width / 2));
    const blended = row.filter((_, x) => row.slice(Math.max(0, x - 1), x + 2).some((texel) => texel[3] > 8));
    expect(blended.some((texel) => texel[3] <= 8)).toBe(true);
    expect(Math.max(...blended.map((texel) => largestGap(texel, [250, 200, 30])))).toBeLessThan(8);
  }
});

test('colour that is meant to lie under alpha 0 stays, even where it is black', async () => {
  const tiles = paint(16, 16, (x, y) => (x % 2 ? [200, 200, 200, 255] : [y < 4 ? 0 : 90, 0, 0, 0]));
  expect([...(await levelFrom(0, tiles, exact)).data]).toEqual([...tiles.data]);
});

test('normals come back to unit length, as bytes and as floats, and green can be flipped', async () => {
  const vectorAt = (x) => [x % 2 ? 0.64 : -0.64, 0.48, 0.6];
  const ridges = paint(32, 32, (x) => vectorAt(x).map((part) => Math.round(127.5 + 127.5 * part)));
  const bytes = await levelFrom(2, ridges, { ...exact, flipGreen: true }, { role: 'normal' });
  const [raster, floats] = lightOf(32, 32, vectorAt);
  const values = await levelFrom(2, raster, exact, { role: 'normal', floats });
  expect(
    largestGap(
      bytes.at(4, 4).map((value) => value / 127.5 - 1),
      [0, -0.625, 0.781],
    ),
  ).toBeLessThan(0.02);
  expect(largestGap(values.at(4, 4), [0, 0.625, 0.781])).toBeLessThan(0.002);
});

test('they do so under an alpha test too', async () => {
  const ridges = paint(32, 32, (x, y) => [x % 2 ? 209 : 46, 189, 204, y < 24 ? 255 : 0]);
  const level = await levelFrom(2, ridges, { ...exact, alphaCutoff: 0.5 }, { role: 'normal' });
  expect(largestGap(level.at(4, 2), [128, 207, 227])).toBeLessThan(3);
});

test('a tile is filtered across its edges at every level', async () => {
  const stripe = paint(1024, 256, (x) => Array(3).fill(x < 16 ? 255 : 0));
  for (const level of [1, 4]) {
    const farEdge = async (wrap) => (await levelFrom(level, stripe, { ...exact, wrap })).at((1024 >> level) - 1, 3)[0];
    expect([(await farEdge(true)) > 50, await farEdge(false)]).toEqual([true, 0]);
  }
});

test('as many texels pass an alpha test at a distance', async () => {
  const grass = paint(256, 256, (x, y) => [40, 160, 40, grain(x >> 1, y >> 1) < 0.3 ? 255 : 0]);
  const passing = ({ data }) => data.filter((value, at) => at % 4 === 3 && value >= 128).length / (data.length / 4);
  expect(passing(await levelFrom(3, grass, { format: 'dds', alphaCutoff: 0.5 }))).toBeCloseTo(passing(grass), 1);
  expect(passing(await levelFrom(3, grass, { format: 'dds' }))).toBeLessThan(0.1);
});

test.each([0.004, 0.5, 1])(
  'BC7 keeps clear and opaque texels on their sides of a cut-off of %d',
  async (alphaCutoff) => {
    const colours = rough(64, 64).data;
    const fence = paint(64, 64, (x, y) => [
      ...colours.subarray(3 * (64 * y + x)).slice(0, 3),
      x > 32 && grain(x, y) < 0.4 ? 0 : 255,
    ]);
    const { data } = await levelFrom(0, fence, { format: 'dds', alphaCutoff });
    const passes = (samples) =>
      Array.from(
        samples.filter((_, at) => at % 4 === 3),
        (alpha) => alpha >= alphaCutoff * 255,
      );
    expect(passes(data)).toEqual(passes(fence.data));
    expect(data.reduce((sum, value, at) => sum + Math.abs(value - fence.data[at]), 0) / data.length).toBeLessThan(12);
  },
);
