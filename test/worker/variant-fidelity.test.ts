import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { FloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { describe, expect, test } from 'vitest';
import { halfOf } from '../../electron/worker/half.ts';
import { resizerFor } from '../../electron/worker/resize/resize.ts';
import { lightOf } from '../../electron/worker/srgb.ts';
import { grain } from '../support/decoding.ts';
import { derive, sizesOf } from '../support/derive.ts';
import { exr } from '../support/exr-writer.ts';
import { ddsHeader, join as bytesOf } from '../support/format-writers.ts';
import { largestGap, paint, picture, pipelineOf, pixelsOf, pngOf, save } from '../support/images.ts';
import { cli, temporaryFolder } from '../support/library.ts';

const grey = (value) => [value, value, value];
const checker = (width, height, extra = []) =>
  paint(width, height, (x, y) => [...grey((x + y) % 2 ? 255 : 0), ...extra]);
const meanLight = ({ data }) =>
  data.reduce((sum, value, at) => sum + (at % 4 === 1 ? lightOf(value / 255) : 0), 0) / (data.length / 4);

describe('colour is shrunk in linear light', () => {
  test.each([
    ['RGB', () => pngOf(checker(1600, 64))],
    ['with alpha', () => pngOf(checker(1600, 64, [200]))],
    ['grey', () => pngOf(paint(1600, 64, (x, y) => [(x + y) % 2 ? 255 : 0]))],
    ['grey with alpha', () => pngOf(paint(1600, 64, (x, y) => [(x + y) % 2 ? 255 : 0, 200]))],
    ['16 bits', () => pipelineOf(checker(1600, 64)).toColourspace('rgb16').png().toBuffer()],
  ])('a checker comes to 188 in variants and the thumbnail: %s', async (_kind, make) => {
    const { variants, thumbnail, library } = await derive('a.png', make(), { role: 'color' });
    const small = (await library.pictures.picture({ kind: 'variant', ...thumbnail })).bytes;
    for (const file of [variants[2].file, small])
      expect(largestGap((await pixelsOf(file)).at(100, 7), grey(188))).toBeLessThanOrEqual(2);
  });

  test('as numbers, it comes to 128', async () => {
    const { variants } = await derive('a.png', pngOf(checker(1600, 64)), { role: 'data' });
    expect(largestGap((await pixelsOf(variants[2].file)).at(100, 7), grey(128))).toBeLessThanOrEqual(1);
  });

  test('stars keep their light at every size', async () => {
    const stars = await pngOf(paint(2400, 300, (x, y) => grey(x % 19 === 9 && y % 17 === 8 ? 255 : 0)));
    const { variants } = await derive('stars.png', stars, { role: 'color' });
    for (const { file } of variants) {
      const share = meanLight(await pixelsOf(file)) / meanLight(await pixelsOf(stars));
      expect(Math.abs(share - 1)).toBeLessThan(0.12);
    }
  });

  test('in covers too', async () => {
    const folder = temporaryFolder();
    const art = save(join(folder, 'key.png'), await pngOf(checker(2520, 2000)));
    const { covers } = (await cli('covers', art, '--store', 'itch', '--out', join(folder, 'out'), '--json')).json();
    const cover = await pixelsOf(readFileSync(join(folder, 'out', covers[0].file)));
    expect(largestGap(cover.at(100, 100), grey(188))).toBeLessThanOrEqual(2);
  });
});

describe('lossy colour', () => {
  const nearBlack = (x, y) => grey(8 + 8 * grain(x, y));

  test.each([
    ['a grid', (x, y) => x % 37 === 5 || y % 41 === 7],
    ['one short line', (x, y) => y === 100 && x > 50 && x < 120],
    ['a diagonal', (x, y) => x === y],
  ])('keeps thin red strokes red: %s', async (_kind, isStroke) => {
    const source = paint(700, 500, (x, y) => (isStroke(x, y) ? [255, 0, 0] : nearBlack(x, y)));
    const { variants } = await derive('hud.png', pngOf(source), { role: 'color' });
    const [made, original] = [await pixelsOf(variants[0].file), await pixelsOf(await pngOf(source))];
    expect(
      made.data.reduce((worst, value, at) => Math.max(worst, Math.abs(value - original.data[at])), 0),
    ).toBeLessThan(20);
  });

  test('a picture without them pays nothing', async () => {
    const source = await pngOf(paint(700, 500, (x, y) => [x / 3, y / 3, 90].map((value) => value + 12 * grain(x, y))));
    const [variant] = (await derive('photo.png', source, { role: 'color' })).variants;
    expect(variant.lossless).toBe(false);
    expect(variant.bytes).toBeLessThanOrEqual((await sharp(source).webp({ quality: 80, effort: 2 }).toBuffer()).length);
  });

  test.each([
    ['a sprite of nine greys', paint(24, 24, (x, y) => grey(28 * (((x >> 2) + (y >> 1)) % 9)))],
    ['a gradient', paint(768, 768, (x, y) => [x / 3, y / 3, 40])],
    ['a slanting gradient', paint(768, 768, (x, y) => [(x + y) / 8, (x + y) / 9, 90])],
    ['one repeated tile', paint(768, 768, (x, y) => grey(255 * grain(x % 32, y % 32)))],
  ])('is never both larger and worse than lossless: %s', async (_kind, source) => {
    const bytes = await pngOf(source);
    const [variant] = (await derive('a.png', bytes, { role: 'color' })).variants;
    const lossy = await sharp(bytes).webp({ quality: 80, effort: 2 }).toBuffer();
    expect(variant).toMatchObject({ lossless: true, bytes: expect.toSatisfy((size) => size <= lossy.length) });
    expect((await pixelsOf(variant.file)).data.equals((await pixelsOf(bytes)).data)).toBe(true);
  });

  test('a small, colourful sprite is not smeared', async () => {
    const source = paint(32, 32, (x, y) => [1, 2, 3].map((seed) => 100 + 120 * grain(x, y, seed)));
    const { variants, library, sha256 } = await derive('a.png', pngOf(source), { role: 'color' });
    const { psnr } = await library.pictures.fidelity({ original: sha256, variant: variants[0].sha256, role: 'color' });
    expect(psnr ?? Infinity).toBeGreaterThan(33);
  });
});

test('an animation keeps a frame of 100 s, and a huge loop count', async () => {
  const frames = await Promise.all([1, 2].map((seed) => picture(40, 30, seed)));
  const gif = await sharp(frames, { join: { animated: true } })
    .gif({ delay: [100, 200], loop: 2 })
    .toBuffer();
  gif.writeUInt16LE(65535, gif.indexOf('NETSCAPE2.0') + 13);
  gif.writeUInt16LE(10_000, gif.indexOf(Buffer.of(0x21, 0xf9, 4)) + 4);
  const { status, variants, library, sha256 } = await derive('slow.gif', gif);
  expect(status).toBe('done');
  const preview = await library.pictures.picture({ kind: 'original', sha256, role: 'color' });
  for (const bytes of [variants[0].file, preview.bytes])
    expect(await sharp(bytes).metadata()).toMatchObject({ delay: [100_000, 200], loop: 0 });
});

describe('pixel art', () => {
  const lines = () => pngOf(paint(1024, 64, (x) => [x >> 2, 0, (255 * (x >> 1)) % 2]));

  test('has its own width alone by default', async () => {
    expect(sizesOf(await derive('a.png', lines(), { role: 'pixel' }))).toEqual(['1024×64 webp']);
  });

  test('shrinks only by whole factors', async () => {
    const made = await derive('a.png', lines(), { role: 'pixel', recipe: { widths: [800, 600, 400] } });
    expect(sizesOf(made)).toEqual(['512×32 webp', '342×22 webp']);
    const { at } = await pixelsOf(made.variants[1].file);
    for (let x = 0; x < 341; x++) expect(at(x, 3)[0]).toBe((3 * x + 1) >> 2);
  });
});

test.each([
  ['a strip', paint(1024, 32, (x, y) => [x % 32, y, x >> 5].map((step) => 255 * (step / 31) ** 0.8))],
  [
    'a square',
    paint(512, 512, (x, y) => [x % 64, y % 64, (x >> 6) + 8 * (y >> 6)].map((step) => 255 * (step / 63) ** 1.2)),
  ],
])('a lookup table is exact and of its own size, whatever the recipe: %s', async (_kind, table) => {
  const bytes = await pngOf(table);
  const { role, variants, library, id } = await derive('sunset.png', bytes);
  expect([role, variants.length]).toEqual(['data', 1]);
  expect((await pixelsOf(variants[0].file)).data.equals((await pixelsOf(bytes)).data)).toBe(true);
  await library.edits.setRecipe('data', { widths: [256], format: 'jpeg', quality: 50, effort: 'fast' });
  await library.workThrough();
  expect(library.catalogue.withVariants([id])[0].variants).toMatchObject([{ width: table.width, lossless: true }]);
});

describe('the filter', () => {
  const waves = (x, y) => grey(128 + 60 * Math.sin((x * Math.PI) / 8) + 60 * Math.sin((y * Math.PI) / 8));

  test.each(['color', 'data'])('wraps where the image tiles, as %s', async (role) => {
    for (const side of [200, 64]) {
      const made = await resizerFor(paint(256, 256, waves), role)({ width: side, height: side });
      const many = await resizerFor(paint(768, 768, waves), role, { wrap: false })({
        width: 3 * side,
        height: 3 * side,
      });
      const gapAt = (at) =>
        Math.abs(made.data[3 * at] - many.data[3 * ((side + Math.floor(at / side)) * 3 * side + side + (at % side))]);
      expect(Math.max(...Array.from({ length: side * side }, (_, at) => gapAt(at)))).toBeLessThanOrEqual(2);
    }
  });

  test('does not bring the far edge into an image that does not', async () => {
    const { data } = await resizerFor(
      paint(256, 256, (x) => grey(x)),
      'data',
    )({ width: 32, height: 32 });
    expect([data[0] < 8, data[31 * 3] > 247]).toEqual([true, true]);
  });
});

describe('a float source', () => {
  const floatsOf = (file) => new EXRLoader().setDataType(FloatType).parse(new Uint8Array(file).buffer);
  const ramp = (low, high, width) => {
    const values = Array.from({ length: width * 20 }, (_, at) => low + ((high - low) * (at % width)) / (width - 1));
    return exr({ width, height: 20 }, { R: values, G: values, B: values });
  };

  test('keeps its true values in EXR variants, and a rescaled variant records its range', async () => {
    for (const [low, high] of [
      [0, 50],
      [50, 300],
    ]) {
      const { variants } = await derive('tile_height.exr', ramp(low, high, 1001));
      expect(sizesOf({ variants }).sort()).toEqual(
        ['1001×20', '800×16'].flatMap((size) => ['exr', 'png', 'webp'].map((format) => `${size} ${format}`)),
      );
      const [whole, shrunk] = variants.filter(({ format }) => format === 'exr').map(({ file }) => floatsOf(file).data);
      expect([whole[0], whole[4000]]).toEqual([low, high]);
      expect(shrunk[4 * 400]).toBeCloseTo((low + high) / 2, 0);
      const { file, range } = variants.find(({ format }) => format === 'png');
      const [stored] = (await pixelsOf(file, { deep: true })).at(500, 0);
      expect(range.low + (stored / 65535) * (range.high - range.low)).toBeCloseTo((low + high) / 2, 1);
    }
  });

  test('a sky is tone-mapped, and kept whole beside that, where the window can show it', async () => {
    const { variants, library } = await derive('sky.exr', ramp(0, 900, 64), { role: 'color' });
    expect(variants.map(({ format, toneMapped }) => [format, toneMapped]).sort()).toEqual([
      ['exr', false],
      ['webp', true],
    ]);
    const floats = variants.find(({ format }) => format === 'exr');
    expect(floatsOf(floats.file).data[4 * 63]).toBe(900);
    expect((await library.pictures.picture({ kind: 'variant', sha256: floats.sha256 })).format).toBe('png');
  });

  test('every half float is written as itself', () => {
    const valueOf = (bits) => (bits < 1024 ? bits * 2 ** -24 : (1 + (bits % 1024) / 1024) * 2 ** ((bits >> 10) - 15));
    const all = Array.from({ length: 0x7c00 }, (_, bits) => bits);
    expect(all.filter((bits) => halfOf(valueOf(bits)) !== bits || halfOf(-valueOf(bits)) !== bits + 0x8000)).toEqual(
      [],
    );
    expect([halfOf(Infinity), halfOf(NaN)]).toEqual([0x7c00, 0x7e00]);
  });
});

test('a BC5 normal map has its Z rebuilt', async () => {
  const block = [204, 204, 0, 0, 0, 0, 0, 0, 128, 128, 0, 0, 0, 0, 0, 0];
  const { role, variants } = await derive('wall.dds', bytesOf(ddsHeader({ width: 4, height: 4 }, 'ATI2'), block));
  expect(role).toBe('normal');
  expect(largestGap((await pixelsOf(variants[0].file)).at(1, 1), [204, 128, 230])).toBeLessThanOrEqual(1);
});

test('the faces of a cube map are shrunk apart', async () => {
  const faces = [0, 1, 2, 3, 4, 5].map((face) =>
    Array.from({ length: 25 }, () => [0, face % 2 ? 0xf8 : 0, 0, 0, 0, 0, 0, 0]).flat(),
  );
  const cube = bytesOf(ddsHeader({ width: 20, height: 20 }, 'DXT1', { cube: true }), ...faces);
  const { variants, facts } = await derive('sky.dds', cube, {
    role: 'color',
    recipe: { widths: [7], quality: 'lossless' },
  });
  expect([facts.layers, sizesOf({ variants })]).toEqual([{ kind: 'cube', count: 6 }, ['7×42 webp']]);
  const { at } = await pixelsOf(variants[0].file);
  expect([at(3, 6)[0], at(3, 7)[0], at(3, 13)[0], at(3, 14)[0]]).toEqual([0, 255, 255, 0]);
});
