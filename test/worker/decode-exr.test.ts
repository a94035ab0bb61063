import { describe, expect, test } from 'vitest';
import { decoded, largestDifference, opened, sharpOf, shown, storedValues } from '../support/decoding.ts';
import { deepExr, exr, multiPartExr } from '../support/exr-writer.ts';
import { ddsHeader, join, le16, radianceHeader, tiff } from '../support/format-writers.ts';

const rowOf = (width) => ({ width, height: 1 });
const floatsOf = async (file) => (await opened(file, 'a')).readFloats();
const planesOf = async (file) => (await floatsOf(file)).planes.map((plane) => Array.from(plane));
const size = { width: 45, height: 37 };
const field = (valueAt) =>
  Array.from({ length: size.width * size.height }, (_, at) => valueAt(at % size.width, Math.floor(at / size.width)));
const slope = (base) => field((x, y) => base + ((x >> 3) * 3 + (y >> 1)) / 1024);

describe('compression', () => {
  const channels = { R: slope(1), G: slope(1.25), B: slope(1.5) };
  const halves = ['R', 'G', 'B'];

  test.each(['rle', 'zips', 'zip', 'piz', 'pxr24', 'b44'])(
    '%s is exact, in bands and in tiles',
    async (compression) => {
      for (const layout of [{ top: -5 }, { tile: 24 }]) {
        const file = exr(size, channels, { compression, halves, ...layout });
        expect(file.length).toBeLessThan(exr(size, channels, { halves, ...layout }).length);
        expect(await planesOf(file)).toEqual(Object.values(channels));
      }
    },
  );

  test('DWA undoes its curve, and keeps alpha exact', async () => {
    const stored = { Y: field((x) => (x < 8 ? 0.5 : 2)), A: slope(0.5), Z: slope(1) };
    const [light, alpha] = await planesOf(exr(size, stored, { compression: 'dwa', halves: ['Y', 'A', 'Z'] }));
    expect(
      largestDifference(
        light,
        field((x) => (x < 8 ? 0.5 ** 2.2 : Math.exp(2.2))),
      ),
    ).toBeLessThan(0.01);
    expect(alpha).toEqual(stored.A);
  });

  test.each(['none', 'zip', 'pxr24'])('halves and floats mix under %s', async (compression) => {
    const mixed = { ...channels, G: slope(1).map((value) => value * 2 ** 20) };
    expect(await planesOf(exr(size, mixed, { compression, halves: ['R', 'B'] }))).toEqual(Object.values(mixed));
  });
});

describe('channels', () => {
  test('red and green alone lack blue, which stays 0 when they are rescaled', async () => {
    const file = exr(rowOf(1), { R: [-1], G: [1] });
    expect((await opened(file, 'a')).lacksBlue).toBe(true);
    expect(await storedValues(file)).toEqual([0, 65535, 0]);
  });

  test('luminance keeps its alpha', async () => {
    expect(await storedValues(exr(rowOf(1), { Y: [0.25], A: [0.5] }))).toEqual([16384, 32768]);
  });

  test.each(['none', 'zips', 'zip'])('subsampled chroma becomes RGB under %s', async (compression) => {
    const luminance = 0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.1;
    const channels = {
      Y: Array(64).fill(luminance),
      RY: Array(16).fill(0.8 / luminance - 1),
      BY: Array(16).fill(0.1 / luminance - 1),
    };
    const planes = await planesOf(exr({ width: 8, height: 8 }, channels, { compression, steps: { RY: 2, BY: 2 } }));
    expect(
      largestDifference(
        planes.flat(),
        [0.8, 0.4, 0.1].flatMap((value) => Array(64).fill(value)),
      ),
    ).toBeLessThan(0.001);
  });

  test('a subsampled channel is interpolated', async () => {
    const file = exr({ width: 4, height: 2 }, { Y: [0, 1] }, { steps: { Y: 2 } });
    expect(await planesOf(file)).toEqual([[0, 0.5, 1, 1, 0, 0.5, 1, 1]]);
  });

  test('layers and parts that are left out are told of', async () => {
    const colour = { R: [1], G: [2], B: [3] };
    const omitted = async (file) => (await opened(file, 'a')).omitted;
    expect(await omitted(exr(rowOf(1), colour))).toBeUndefined();
    expect(await omitted(exr(rowOf(1), { ...colour, Z: [9], 'Mist.R': [0], 'Mist.G': [0] }))).toContain('Mist, Z');
    const parts = multiPartExr(rowOf(1), [{ Z: [9] }, colour]);
    expect(await omitted(parts)).toContain('2 parts');
    expect(await planesOf(parts)).toEqual([[1], [2], [3]]);
  });

  test('deep samples are laid over one another', async () => {
    const file = deepExr([
      [
        [0.5, 0.25],
        [1, 1],
      ],
      [],
    ]);
    expect(await planesOf(file)).toEqual([
      [0.75, 0],
      [1, 0],
    ]);
  });
});

describe('true values', () => {
  const bytes = (...values) => join(new Uint8Array(Float32Array.from(values).buffer));
  const floatPsd = join(
    '8BPS',
    [0, 1],
    Buffer.alloc(6),
    [0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 32, 0, 1],
    Buffer.alloc(14),
    bytes(50, 300).swap32(),
  );

  test.each([
    ['exr', exr(rowOf(2), { Y: [50, 300] })],
    ['dds', join(ddsHeader(rowOf(2), 54), le16(0x5240, 0x5cb0))],
    ['hdr', join(radianceHeader(rowOf(2)), [200, 0, 0, 134, 150, 0, 0, 137])],
    ['tiff', tiff({ tags: { 256: 2, 258: 32, 262: 1, 339: 3 }, strip: bytes(50, 300) })],
    ['RGB tiff', tiff({ tags: { 256: 2, 258: 32, 262: 2, 277: 3, 339: 3 }, strip: bytes(50, 0, 0, 300, 0, 0) })],
    ['psd', floatPsd],
  ])('%s gives them, and the range of its 16 bits', async (_, file) => {
    expect((await planesOf(file))[0]).toEqual([50, 300]);
    expect((await decoded(file)).range).toEqual({ low: 0, high: 300 });
  });

  test('values within 0 to 1 have no range', async () => {
    expect((await decoded(exr(rowOf(2), { Y: [0.2, 1] }))).range).toBeUndefined();
  });

  test.each([
    [0.5, true],
    [-65504, true],
    [2 ** -24, true],
    [0.1, false],
    [65536, false],
    [2 ** -25, false],
  ])('whether %d fits a half is %s', async (value, isHalf) => {
    expect(await floatsOf(exr(rowOf(1), { Y: [value] }))).toMatchObject({ isHalf, premultiplied: true });
  });
});

describe('a glow', () => {
  const colour = { R: [0.5, 0.5, 0.02, 0, 1], G: [0.2, 0.2, 0.01, 0, 1], B: [0, 0.1, 0, 0, 1] };

  test('gives the same light over black, with alpha raised only where it must be', async () => {
    const glow = await shown(exr(rowOf(5), { ...colour, A: [0, 0.01, 0.6, 0, 1] }));
    const overBlack = await sharpOf(glow).flatten().raw().toBuffer();
    expect(largestDifference(overBlack, (await shown(exr(rowOf(5), colour))).data)).toBeLessThan(2);
    expect([...glow.data].filter((_, at) => at % 4 === 3)).toEqual([188, 188, 153, 0, 255]);
  });

  test('is opaque where alpha is zero everywhere', async () => {
    expect([...(await shown(exr(rowOf(1), { R: [0.5], G: [0], B: [0], A: [0] }))).data]).toEqual([188, 0, 0, 255]);
  });
});
