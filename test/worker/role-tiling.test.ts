import { expect, test } from 'vitest';
import { tilingOf } from '../../electron/worker/role/tiling.ts';
import { decoded, grain, painted, sharpOf } from '../support/decoding.ts';

const SIDE = 128;
const square = (paint, bits = 8) => painted(SIDE, SIDE, paint, bits);
const wave = (place, turns) => Math.sin((2 * Math.PI * turns * place) / SIDE);
const rock = (x, y, across = 2, down = 3) => 120 + 50 * wave(x + 2, across) + 40 * wave(y + 1, down) + 12 * grain(x, y);
const tinted = (light) => [light, 0.8 * light, 0.6 * light];
const inDisc = (x, y) => Math.hypot(x - 64, y - 64) < 62;

function bricks(x, y, mortar = 190) {
  const row = Math.floor(y / 16);
  const along = (x + 16 * (row % 2)) % SIDE;
  if (y % 16 < 3 || along % 32 < 3) return [mortar, mortar, mortar];
  return tinted(80 + 25 * grain(Math.floor(along / 32), row) + 10 * grain(x, y));
}

const examples = [
  ['rock', 'xy', square((x, y) => tinted(rock(x, y)))],
  ['16-bit heights', 'xy', square((x, y) => [257 * rock(x, y)], 16)],
  ['grey with alpha', 'xy', square((x, y) => [rock(x, y), rock(y, x)])],
  ['a map under alpha of nearly 0', 'xy', square((x, y) => [...tinted(rock(x, y)), 1])],
  ['a map under alpha 0', 'xy', square((x, y) => [...tinted(rock(x, y)), 0])],
  ['bricks that start with mortar', 'xy', square(bricks)],
  ['bricks cut through the mortar', 'xy', square((x, y) => bricks(x + 1, y + 1))],
  ['a checker', 'xy', square((x, y) => [((x >> 4) + (y >> 4)) % 2 ? 255 : 0])],
  ['a panorama', 'x', square((x, y) => tinted(60 + y + 50 * wave(x, 2) * wave(y, 0.5)))],
  ['a pillar', 'y', square((x, y) => tinted(rock(x, y, 1.25)))],
  ['a crop', '', square((x, y) => tinted(rock(x, y, 1.25, 2.25)))],
  ['a 16-bit slope', '', square((x, y) => [40 * x + 30 * y], 16)],
  ['a gradient', '', square((x) => [2 * x])],
  ['two halves', '', square((x) => [x < 64 ? 0 : 255])],
  ['a break in alpha alone', 'y', square((x, y) => [...tinted(rock(x, y)), 1 + 2 * x])],
  ['a sprite', '', square((x, y) => (inDisc(x, y) ? [...tinted(rock(x, y)), 255] : [0, 0, 0, 0]))],
  ['a sprite over hidden colour', '', square((x, y) => [...tinted(rock(x, y)), inDisc(x, y) ? 255 : 0])],
  ['a trimmed sprite', '', square((x, y) => (Math.abs(x - y) < 2 ? [255, 255] : [0, 0]))],
  ['a framed picture', '', square((x, y) => [x % 127 && y % 127 ? rock(x, y, 1.25, 2.25) : 0])],
  ['one colour', '', square(() => [9, 9, 9])],
  ['one pixel', '', painted(1, 1, () => [9])],
];

test.each(examples)('%s tiles in "%s"', (_, axes, raster) => {
  expect(tilingOf(raster)).toEqual({ x: axes.includes('x'), y: axes.includes('y') });
});

test.each(['rock', 'bricks that start with mortar', 'bricks cut through the mortar', 'a panorama', 'a crop'])(
  'JPEG does not change the answer for %s',
  async (name) => {
    const raster = examples.find(([each]) => each === name)[2];
    expect(tilingOf(await decoded(await sharpOf(raster).jpeg({ quality: 60 }).toBuffer()))).toEqual(tilingOf(raster));
  },
);
