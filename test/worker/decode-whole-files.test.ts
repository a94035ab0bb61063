import { deflateSync, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { sharp } from '../../electron/worker/sharp.ts';
import {
  decoded,
  grain,
  largestDifference,
  opened,
  painted,
  sharpOf,
  shown,
  storedValues,
} from '../support/decoding.ts';
import { exr } from '../support/exr-writer.ts';
import {
  apng,
  be32,
  bmpHeader,
  ddsHeader,
  gif,
  join,
  le32,
  pngChunk,
  psd,
  radianceHeader,
  tga,
  tiff,
  withTgaAttribute,
} from '../support/format-writers.ts';

const dot = { width: 1, height: 1 };
const pixel = (...values) => ({ ...dot, channels: values.length, data: Uint8Array.from(values) });
const shownValues = async (file) => [...(await shown(file)).data];

describe('animations', () => {
  test.each([
    [800, 600],
    [640, 480],
    [2100, 9],
    [30, 20],
  ])('a %i×%i GIF with a small first frame is its whole canvas', async (width, height) => {
    const raster = await decoded(
      gif({ width, height }, [
        { x: 2, y: 1 },
        { x: width - 2, y: height - 1, blue: true },
      ]),
    );
    const at = (frame, x, y) => {
      const start = ((frame * height + y) * width + x) * raster.channels;
      return [...raster.data.subarray(start, start + 3)];
    };
    expect(raster).toMatchObject({ width, height, animation: { delays: [100, 100] } });
    expect(raster.data).toHaveLength(2 * width * height * raster.channels);
    expect([at(0, 2, 1), at(0, width - 2, height - 1), at(1, 2, 1), at(1, width - 2, height - 1)]).toEqual([
      [255, 0, 0],
      [0, 0, 0],
      [255, 0, 0],
      [0, 0, 255],
    ]);
  });

  test('long loops and delays come as they are', async () => {
    const dots = [
      { x: 0, y: 0 },
      { x: 0, y: 0, blue: true },
    ];
    const slowGif = gif(dot, dots, { repeats: 65535, hundredths: 10_000 });
    expect((await decoded(slowGif)).animation).toEqual({ delays: [100_000, 100_000], loop: 65536 });
    const slowPng = apng(
      1,
      [
        { row: [1, 2, 3, 4], delay: [100, 1] },
        { row: [4, 3, 2, 1], delay: [1, 0] },
      ],
      70_000,
    );
    expect((await decoded(slowPng)).animation).toEqual({ delays: [100_000, 10], loop: 70_000 });
    const webp = await sharp(gif(dot, dots), { animated: true }).webp({ loop: 65535 }).toBuffer();
    webp.writeUIntLE(100_000, webp.indexOf('ANMF') + 20, 3);
    expect((await decoded(webp)).animation).toEqual({ delays: [100_000, 100], loop: 65535 });
  });
});

describe('faces, slices and pages', () => {
  const size = { width: 2, height: 1 };
  const withMips = (count) => Array.from({ length: count }, (_, nth) => [nth, nth, 99]).flat();
  const strip = (count) => withMips(count).filter((value) => value !== 99);

  test.each([
    ['cube', 6, { cube: true }, withMips(6)],
    ['cube', 12, { cube: true, items: 2 }, withMips(12)],
    ['array', 3, { items: 3 }, withMips(3)],
    ['array', 2, { depth: 2 }, [...strip(2), 99]],
  ])('a DDS %s of %i is a strip without its mip levels', async (kind, count, options, stored) => {
    const file = join(ddsHeader(size, 61, { levels: 2, ...options }), stored);
    const image = await opened(file, 'a');
    expect([image.height, image.layers, image.omitted]).toEqual([count, { kind, count }, undefined]);
    expect(await storedValues(file)).toEqual(strip(count));
    await expect(decoded(file.subarray(0, -2))).rejects.toMatchObject({ code: 'incomplete' });
  });

  test('faces that end inside a block do not run into one another', async () => {
    const faces = [1, 2, 3, 4, 5, 6];
    const file = join(ddsHeader(dot, 'ATI1', { cube: true }), ...faces.map((value) => le32(value, 0)));
    expect(await storedValues(file)).toEqual(faces);
  });

  test('an array too long for one image says what is left out', async () => {
    const image = await opened(
      join(ddsHeader({ width: 1, height: 30000 }, 61, { items: 3 }), Buffer.alloc(90000)),
      'a',
    );
    expect(image).toMatchObject({ height: 60000, layers: { count: 2 }, omitted: expect.stringContaining('3 slices') });
  });

  test('further TIFF pages are told of, but not thumbnails', async () => {
    const page = (value, subfile) => ({ tags: { 254: subfile, 262: 1 }, strip: join([value]) });
    const pages = tiff(page(7, 0), page(8, 0));
    expect(await storedValues(pages)).toEqual([7]);
    expect((await opened(pages, 'a')).omitted).toContain('2 pages');
    expect((await opened(tiff(page(7, 0), page(8, 1)), 'a')).omitted).toBeUndefined();
  });

  test('so is the sequence of an AVIF', async () => {
    const avif = await sharpOf(pixel(1, 2, 3))
      .avif({ effort: 0 })
      .toBuffer();
    expect((await opened(avif, 'a')).omitted).toBeUndefined();
    avif.write('avis', avif.indexOf('miaf'));
    expect((await opened(avif, 'a')).omitted).toContain('animated');
  });

  test.each([83, 84, 49, 35, 34, 16])('DXGI format %i lacks blue', async (format) => {
    const image = await opened(join(ddsHeader(dot, format), Buffer.alloc(16, 40)), 'a');
    expect([image.lacksBlue, (await image.read()).data[2]]).toEqual([true, 0]);
  });
});

describe('a fourth channel', () => {
  const rgba = pixel(10, 20, 30, 40);
  const rgbTiff = (kinds, values = [...rgba.data]) =>
    tiff({ tags: { 262: 2, 277: values.length, 338: kinds }, strip: join(values) });
  const dds = (alphaMode) => join(ddsHeader(dot, 28, { alphaMode }), rgba.data);

  test.each([
    ['a saved selection', psd(rgba, { resources: { 1006: join('\x07Alpha 1') }, runLength: true })],
    ...[0, 1, 2].map((kind) => [`TGA attribute ${kind}`, withTgaAttribute(tga(rgba), kind)]),
    ['an unspecified TIFF sample', rgbTiff([0])],
    ['the first of three unspecified', rgbTiff([0, 0, 0], [10, 20, 30, 40, 50, 60])],
    ['opaque DDS alpha', dds(3)],
    ['custom DDS alpha', dds(4)],
  ])('%s is kept for a map, and is not transparency for a picture', async (_, file) => {
    expect(await storedValues(file)).toEqual([10, 20, 30, 40]);
    expect(await shownValues(file)).toEqual([10, 20, 30]);
  });

  test.each([
    ['TGA', withTgaAttribute(tga(rgba), 3)],
    ['TIFF', rgbTiff([2])],
    ['TIFF of eight channels', rgbTiff([0, 2, 0, 0, 0], [10, 20, 30, 1, 40, 2, 3, 4])],
    ['DDS', dds(1)],
  ])('the declared alpha of a %s is transparency', async (_, file) => {
    expect(await shownValues(file)).toEqual([10, 20, 30, 40]);
  });

  test.each([8, 16])('a grey TIFF of six %i-bit channels opens, and tells of four', async (bits) => {
    const strip = join([10, 20, 30, 40, 50, 60].flatMap((value) => Array(bits / 8).fill(value)));
    const file = tiff({ tags: { 258: bits, 262: 1, 277: 6, 338: [0, 0, 0, 0, 0] }, strip });
    expect((await opened(file, 'a')).omitted).toContain('4 further channels');
    expect(await storedValues(file)).toEqual(bits === 8 ? [10, 10, 10, 20] : [2570, 5140]);
    expect(await shownValues(file)).toEqual(bits === 8 ? [10, 10, 10] : [2570]);
  });
});

describe('CMYK', () => {
  const RICH_BLACK = [191, 173, 171, 230];
  const inkTiff = (inks, profile) =>
    tiff({ tags: { 262: 5, 277: 4, ...(profile && { 34675: profile }) }, strip: join(inks) });
  const jpeg = (inks, profile) => {
    const image = sharp(inkTiff(inks, profile)).pipelineColourspace('cmyk').toColourspace('cmyk');
    return (profile ? image.keepIccProfile() : image).jpeg({ quality: 100 }).toBuffer();
  };
  const inkPsd = (inks, profile) =>
    psd(pixel(...inks.map((ink) => 255 - ink)), { mode: 4, resources: profile ? { 1039: profile } : {} });

  test.each([
    ['TIFF', inkTiff],
    ['JPEG', jpeg],
    ['PSD', inkPsd],
  ])('black is black in a %s', async (_, write) => {
    const { icc } = await sharp(
      await sharpOf(pixel(0, 0, 0))
        .withIccProfile('cmyk')
        .jpeg()
        .toBuffer(),
    ).metadata();
    const off = async (inks, expected, profile) =>
      largestDifference(await shownValues(await write(inks, profile)), expected);
    expect(await off(RICH_BLACK, [0, 0, 0])).toBeLessThan(3);
    expect(await off(RICH_BLACK, [0, 0, 0], icc)).toBeLessThan(3);
    expect(await off([0, 0, 0, 255], [35, 31, 32])).toBeLessThan(2);
    expect(await off([0, 0, 0, 0], [255, 255, 255])).toBe(0);
    // The profile's own cyan is darker than the default press's.
    expect(await off([255, 0, 0, 0], [0, 174, 239])).toBeLessThan(2);
    expect(await off([255, 0, 0, 0], [0, 153, 228], icc)).toBeLessThan(3);
  });
});

/** Padding bits count for nothing, and the checksum is weak enough to miss a rare change. */
function passesAdler(stream) {
  try {
    return inflateSync(stream).length > 0;
  } catch {
    return false;
  }
}

describe('one flipped bit', () => {
  const size = { width: 16, height: 16 };
  const ramp = painted(16, 16, (x, y) => [8 * x + Math.floor(3 * grain(x, y))]);
  const zipped = exr(size, { Y: [...ramp.data] }, { compression: 'zip' });
  const strip = deflateSync(ramp.data);
  const animation = apng(2, [{ row: [1, 2, 3, 4, 5, 6, 7, 8] }, { row: [9, 8, 7, 6] }]);

  test.each([
    ['a ZIP EXR', zipped, zipped.lastIndexOf(Buffer.of(0x78, 0x9c)), zipped.length],
    ['a deflate TIFF', tiff({ tags: { 256: 16, 257: 16, 259: 8, 262: 1 }, strip }), 8, 8 + strip.length],
    ['an APNG', animation, 8, animation.length - 12],
  ])('in %s is corrupt wherever a checksum can tell', async (_, file, start, end) => {
    for (let bit = start * 8; bit < end * 8; bit++) {
      const flipped = Buffer.from(file);
      flipped[bit >> 3] ^= 1 << (bit & 7);
      const outcome = await decoded(flipped).then(
        () => 'picture',
        ({ code }) => code,
      );
      expect(outcome, `bit ${bit}`).toBe(passesAdler(flipped.subarray(start, end)) ? 'picture' : 'corrupt');
    }
  });
});

describe('what one array cannot hold', () => {
  const largest = { width: 16384, height: 16384 };
  const deepPng = join(
    '\x89PNG\r\n\x1a\n',
    pngChunk('IHDR', join(be32(16384, 16384), [16, 6, 0, 0, 0])),
    pngChunk('IEND', join()),
  );
  const hugeTiff = (tags) => tiff({ tags: { 256: 16384, 257: 16384, 259: 5, 262: 2, ...tags }, strip: join([0, 0]) });

  test.each([
    ['16-bit RGBA PNG', deepPng],
    ['16-bit RGBA TIFF', hugeTiff({ 258: 16, 277: 4, 338: 2 })],
    ['float RGB TIFF', hugeTiff({ 258: 32, 277: 3, 339: 3 })],
    ['RGBA EXR', exr(largest, { R: [], G: [], B: [], A: [] }, { compression: 'zip' })],
  ])('a 16384² %s is refused on opening', async (_, file) => {
    await expect(opened(file, 'a')).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('at its depth'),
    });
  });

  test.each([
    ['BMP', join(bmpHeader(largest, { bits: 8, compression: 1, table: le32(0) }), [0, 1])],
    ['Radiance picture', join(radianceHeader(largest), [1, 2, 3, 4])],
  ])('a %s of a few bytes cannot claim gigabytes', async (_, file) => {
    await expect(opened(file, 'a')).rejects.toMatchObject({ code: 'incomplete' });
  });
});
