import { describe, expect, test } from 'vitest';
import { isLookupTable } from '../../electron/worker/role/lookup-table.ts';
import { decoded, grain, painted, roleOf, sharpOf } from '../support/decoding.ts';

const luma = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
const clamp = (value) => Math.max(0, Math.min(1, value));

const grades = {
  identity: (rgb) => rgb,
  flippedGreen: ([r, g, b]) => [r, 1 - g, b],
  negative: (rgb) => rgb.map((part) => 1 - part),
  swapped: ([r, g, b]) => [b, r, g],
  crushed: (rgb) => rgb.map((part) => clamp(3 * part - 1)),
  saturated: (rgb) => rgb.map((part) => clamp(luma(rgb) + 2.5 * (part - luma(rgb)))),
  night: (rgb) => rgb.map((part, nth) => (part + luma(rgb)) * [0.05, 0.08, 0.2][nth]),
  monochrome: (rgb) => [luma(rgb)],
  sepia: (rgb) => [1.2, 1, 0.7].map((tint) => clamp(tint * luma(rgb))),
  posterised: (rgb) => rgb.map((part) => Math.round(3 * part) / 3),
  thermal: (rgb) => [3, 2, 1].map((peak) => clamp(1.5 - Math.abs(4 * luma(rgb) - peak))),
  onlyReds: (rgb) => rgb.map((part) => luma(rgb) + clamp(3 * (rgb[0] - Math.max(rgb[1], rgb[2]))) * (part - luma(rgb))),
  withAlpha: (rgb) => [...rgb, 1],
};

function slices(side, columns, rows) {
  const slice = (x, y) => Math.floor(y / side) * columns + Math.floor(x / side);
  return {
    size: [side * columns, side * rows],
    inputAt: (x, y) => [(x % side) / (side - 1), (y % side) / (side - 1), slice(x, y) / (columns * rows - 1)],
  };
}

function hald(level) {
  const [side, width] = [level ** 2, level ** 3];
  return {
    size: [width, width],
    inputAt: (x, y) => [1, side, side ** 2].map((unit) => (Math.floor((y * width + x) / unit) % side) / (side - 1)),
  };
}

const layouts = {
  grid512: slices(64, 8, 8),
  grid64: slices(16, 4, 4),
  grid256: slices(32, 8, 8),
  oblongGrid: slices(32, 8, 4),
  strip8: slices(8, 8, 1),
  strip16: slices(16, 16, 1),
  strip33: slices(33, 33, 1),
  column32: slices(32, 1, 32),
  hald4: hald(4),
  hald6: hald(6),
};

function table({ size: [width, height], inputAt }, grade, bits = 8) {
  return painted(width, height, (x, y) => grade(inputAt(x, y)).map((part) => part * (2 ** bits - 1)), bits);
}

describe('a table', () => {
  test.each(Object.keys(layouts))('is found as %s under every grade', (layout) => {
    // Eight steps are too few for a rainbow to be smooth.
    const tried = Object.keys(grades).filter((grade) => layout !== 'strip8' || grade !== 'thermal');
    expect(tried.filter((grade) => !isLookupTable(table(layouts[layout], grades[grade])))).toEqual([]);
  });

  test('is found in 16 bits, and after JPEG', async () => {
    expect(isLookupTable(table(layouts.hald4, grades.sepia, 16))).toBe(true);
    const jpeg = await sharpOf(table(layouts.grid512, grades.crushed)).jpeg({ quality: 85 }).toBuffer();
    expect(isLookupTable(await decoded(jpeg))).toBe(true);
  });

  test.each(['dusk.png', 'dusk_color.png', 'dusk_nrm.png', 'pixel_palette.png'])('is data as %s', (name) => {
    expect(roleOf(name, table(layouts.strip16, grades.crushed))).toEqual({
      role: 'data',
      reason: 'It is a colour lookup table.',
    });
  });
});

/** Each is given the place in a cell, the cell's turn, and the place in the whole image, all from 0 to 1. */
const others = {
  flat: () => [0.2, 0.4, 0.6],
  gradient: (_, across) => [across, 0.3, 1 - across],
  twoWayGradient: (_, across, down) => [across, down, 0.5],
  diagonalGradient: (_, across, down) => [(across + down) / 2],
  vignette: (_, across, down) => [1 - Math.hypot(across - 0.5, down - 0.5)],
  repeatedGradient: ([u, v]) => [u, v, 0.5],
  shadedSwatches: ([u, v, turn]) => [0, 1, 2].map((nth) => grain(turn, nth) * (0.4 + 0.3 * u + 0.3 * v)),
  fadingGlow: ([u, v, turn]) => [1, 0.6, 0.2].map((tint) => tint * turn * clamp(1 - 2 * Math.hypot(u - 0.5, v - 0.5))),
  rollingBall: ([u, v, turn]) => [clamp(3 - 10 * Math.hypot(u - turn, v - 0.5))],
  wipe: ([u, v, turn]) => [u + v < 2 * turn ? 1 : 0],
  waves: ([u, v, turn]) => [0.1, 0.5 + 0.3 * Math.sin(6.28 * (u + v + turn)), 0.9],
  cutOutCubes: ([u, v, turn]) => [u, v, turn, Math.hypot(u - 0.5, v - 0.5) < 0.45 ? 1 : 0],
  noise: (_, across, down) => [0, 1, 2].map((nth) => grain(99 * across, 99 * down, nth)),
};

test.each(['grid512', 'grid64', 'grid256', 'oblongGrid', 'strip8', 'strip16', 'column32'])(
  'other art in the shape of %s is no table',
  (layout) => {
    const { size, inputAt } = layouts[layout];
    const drawn = (draw) =>
      painted(size[0], size[1], (x, y) => draw(inputAt(x, y), x / size[0], y / size[1]).map((part) => 255 * part));
    expect(Object.keys(others).filter((kind) => isLookupTable(drawn(others[kind])))).toEqual([]);
  },
);

test('any other shape is rejected without reading a pixel', () => {
  const data = new Proxy(new Uint8Array(), { get: () => expect.unreachable() });
  expect(isLookupTable({ data, width: 1024, height: 1024, channels: 3 })).toBe(false);
});
