import { describe, expect, test } from 'vitest';
import { sharp } from '../../electron/worker/sharp.ts';
import {
  decoded,
  grain,
  largestDifference,
  painted,
  sharpOf,
  shown,
  storedValues,
  opened,
} from '../support/decoding.ts';
import { exr } from '../support/exr-writer.ts';
import {
  apng,
  be32,
  bmp,
  bmpHeader,
  ddsHeader,
  join,
  le16,
  le32,
  pngChunk,
  psd,
  radianceHeader,
  tga,
  tgaHeader,
} from '../support/format-writers.ts';

const sprite = painted(5, 3, (x, y) => [200, 40 * x, 70 * y, 60 * x]);
const rowOf = (width: number) => ({ width, height: 1 });

describe('stored numbers', () => {
  test.each([
    ['png', () => sharpOf(sprite).png().toBuffer()],
    ['tiff', () => sharpOf(sprite).tiff({ compression: 'lzw' }).toBuffer()],
    ['webp', () => sharpOf(sprite).webp({ lossless: true, exact: true }).toBuffer()],
    ['tga', () => tga(sprite)],
    ['bmp', () => bmp(sprite)],
    ['psd', () => psd(sprite)],
    ['dds', () => join(ddsHeader(sprite, 28), [...sprite.data])],
  ])('%s is told by content and keeps the colour under alpha 0', async (format, write) => {
    const image = await opened(await write(), 'misnamed.jpg');
    expect(image).toMatchObject({ format, width: 5, height: 3, frames: 1, hdr: false });
    expect(image.readSrgb).toBeUndefined();
    expect([...(await image.read()).data]).toEqual([...sprite.data]);
  });

  test.each([1, 2, 3, 4])('16 bits survive in %i channels', async (channels) => {
    const deep = painted(3, 2, (x, y) => [1001 + x, 30001 + y, 65001, 40001].slice(0, channels), 16);
    const [space, mode] = channels < 3 ? ['grey16', 1] : ['rgb16', 3];
    const image = () => sharpOf(deep).toColourspace(space);
    expect((await decoded(await image().png().toBuffer())).data).toEqual(deep.data);
    expect((await decoded(await image().tiff({ compression: 'lzw' }).toBuffer())).data).toEqual(deep.data);
    expect((await decoded(psd(deep, { mode }))).data).toEqual(deep.data);
  });

  test('8-bit grey keeps its alpha', async () => {
    const png = await sharpOf(painted(1, 1, () => [90, 7]))
      .toColourspace('b-w')
      .png()
      .toBuffer();
    expect(await storedValues(png)).toEqual([90, 90, 90, 7]);
  });

  test.each(['png', 'jpeg', 'tiff'] as const)('a sideways %s comes upright', async (format) => {
    const leftIsWhite = sharpOf(painted(32, 16, (x) => (x < 16 ? [255, 255, 255] : [0, 0, 0])));
    const image = await opened(await leftIsWhite.withMetadata({ orientation: 6 }).toFormat(format).toBuffer(), 'a');
    const { data, width, height } = await image.read();
    expect([image.width, image.height, width, height]).toEqual([16, 32, 16, 32]);
    expect(data[15 * 3]).toBeGreaterThan(250);
    expect(data.at(-16 * 3)).toBeLessThan(5);
  });

  test('a 16384-wide strip opens', async () => {
    const png = await sharp({ create: { width: 16384, height: 2, channels: 3, background: '#c86432' } })
      .png()
      .toBuffer();
    expect([...(await decoded(png)).data.subarray(-3)]).toEqual([200, 100, 50]);
  });
});

describe('colour', () => {
  const orange = painted(8, 8, () => [200, 100, 50]);
  const offOrange = ({ data }: { data: Uint8Array | Uint16Array }) =>
    largestDifference(data.subarray(0, 3), [200, 100, 50]);

  test('a wide profile changes only readSrgb, in a PNG and in a PSD', async () => {
    const png = await sharpOf(orange).withIccProfile('p3').png().toBuffer();
    const stored = await decoded(png);
    const resources = { 1039: (await sharp(png).metadata()).icc! };
    const deep = { ...stored, data: Uint16Array.from(stored.data, (value) => value * 257) };
    expect(offOrange(stored)).toBeGreaterThan(8);
    expect(await storedValues(psd(stored, { resources }))).toEqual([...stored.data]);
    for (const file of [png, psd(stored, { resources }), psd(deep, { resources })]) {
      expect(offOrange(await shown(file))).toBeLessThan(3);
    }
  });

  test('a plain sRGB profile needs no second decode', async () => {
    const image = await opened(await sharpOf(orange).withIccProfile('srgb').png().toBuffer(), 'a.png');
    expect(image.readSrgb).toBeUndefined();
    expect(offOrange(await image.read())).toBe(0);
  });

  test('CMYK and Lab are read as sRGB', async () => {
    const jpeg = await sharpOf(orange).withIccProfile('cmyk').toColourspace('cmyk').jpeg({ quality: 100 }).toBuffer();
    expect(offOrange(await decoded(jpeg))).toBeLessThan(16);
    expect(
      offOrange(
        await decoded(
          psd(
            painted(1, 1, () => [137, 164, 173]),
            { mode: 9 },
          ),
        ),
      ),
    ).toBeLessThan(4);
    const [red, green, blue, alpha] = await storedValues(
      psd({ ...rowOf(1), channels: 5, data: Uint8Array.of(127, 255, 255, 255, 128) }, { mode: 4, matted: true }),
    );
    expect([red! < 40, green! > 140, blue! > 200, alpha]).toEqual([true, true, true, 128]);
  });
});

describe('animation', () => {
  const pages = () =>
    sharp(Uint8Array.of(255, 0, 0, 0, 0, 255), { raw: { width: 1, height: 2, channels: 3, pageHeight: 1 } });

  test.each(['gif', 'webp'] as const)('%s keeps its frames, delays and loop', async (format) => {
    const raster = await decoded(
      await pages()
        .toFormat(format, { delay: [40, 90], loop: 3, lossless: true })
        .toBuffer(),
    );
    expect(raster).toMatchObject({ height: 1, animation: { delays: [40, 90], loop: 3 } });
    expect([...raster.data.subarray(raster.channels, raster.channels + 3)]).toEqual([0, 0, 255]);
  });

  test('APNG frames are blended and disposed of', async () => {
    const [red, blue, clear] = [
      [255, 0, 0, 255],
      [0, 0, 255, 255],
      [0, 0, 0, 0],
    ] as [number[], number[], number[]];
    const raster = await decoded(
      apng(2, [
        { row: [...red, ...red] },
        { row: [0, 0, 255, 51], left: 1, blend: 1, dispose: 2 },
        { row: blue, dispose: 1 },
        { row: clear, left: 1, blend: 1 },
      ]),
    );
    expect(raster.animation).toEqual({ delays: [100, 100, 100, 100], loop: 3 });
    expect([...raster.data]).toEqual([red, red, red, [204, 0, 51, 255], blue, red, clear, red].flat());
  });
});

describe('TGA and BMP', () => {
  test('an unused fourth byte is not transparency, unless the header declares alpha', async () => {
    expect(await storedValues(join(tgaHeader(rowOf(1), { descriptor: 0 }), [3, 2, 1, 0]))).toEqual([1, 2, 3, 255]);
    expect(await storedValues(join(bmpHeader(rowOf(1)), [3, 2, 1, 0]))).toEqual([1, 2, 3, 255]);
    expect(await storedValues(join(tgaHeader(rowOf(1)), [3, 2, 1, 0]))).toEqual([1, 2, 3, 0]);
  });

  test('a TGA run may cross rows, stored from the top right', async () => {
    const header = tgaHeader({ width: 2, height: 2 }, { type: 11, bits: 8, descriptor: 0x30 });
    expect(await storedValues(join(header, [0x82, 9, 0, 4]))).toEqual([9, 9, 4, 9]);
  });

  test('5-6-5 white is white', async () => {
    const header = bmpHeader(rowOf(2), { bits: 16, compression: 3, table: le32(0xf800, 0x7e0, 0x1f) });
    expect(await storedValues(join(header, le16(0xffff, 0x07e0)))).toEqual([255, 255, 255, 0, 255, 0]);
  });

  test('BMP runs repeat, jump and give literals', async () => {
    const header = bmpHeader(rowOf(6), { bits: 4, compression: 2, table: le32(0, 0x010101, 0x020202) });
    const values = await storedValues(join(header, [2, 0x12, 0, 2, 1, 0, 0, 3, 0x21, 0x20, 0, 1]));
    expect(values.filter((_, at) => at % 3 === 0)).toEqual([1, 2, 0, 2, 1, 2]);
  });
});

describe('PSD', () => {
  test('the white matte is removed', async () => {
    const values = await storedValues(
      psd(
        painted(1, 1, () => [227, 177, 152, 128]),
        { matted: true },
      ),
    );
    expect(largestDifference(values, [200, 100, 50, 128])).toBeLessThan(2);
  });

  test('one with no flattened picture names the setting', async () => {
    const versionInfo = join(be32(1), [0], be32(0, 0, 1));
    await expect(decoded(psd(sprite, { resources: { 1057: versionInfo } }))).rejects.toMatchObject({
      code: 'no-composite',
      message: expect.stringContaining('Maximize compatibility'),
    });
  });
});

describe('DDS', () => {
  const redToBlue = join(le16(0xf800, 0x001f), [0b11100100, 0, 0, 0]);
  const ramp = join([210, 0, 0b10001000, 0, 0, 0, 0, 0]);

  test.each([
    ['DXT1', redToBlue, [255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255]],
    [71, join(le16(0x001f, 0xf800), [0b111000, 0, 0, 0]), [0, 0, 255, 255, 127, 0, 127, 255, 0, 0, 0, 0]],
    ['DXT3', join([0x0f, 0x08], Buffer.alloc(6), redToBlue), [255, 0, 0, 255, 0, 0, 255, 0, 170, 0, 85, 136]],
    ['DXT5', join(ramp, redToBlue), [255, 0, 0, 210, 0, 0, 255, 0, 170, 0, 85, 180]],
    ['ATI1', ramp, [210, 0, 180]],
    [83, join(ramp, Buffer.alloc(8)), [210, 0, 0, 0, 0, 0, 180, 0, 0]],
    // Mode 6, with every bit of both end colours set.
    [98, join([0xc0], Buffer.alloc(15, 0xff)), Array<number>(12).fill(255)],
  ])('format %s decodes at a size that is no multiple of 4', async (format, block, expected) => {
    expect(await storedValues(join(ddsHeader(rowOf(3), format), block))).toEqual(expected);
  });

  test('16-bit and half-float channels keep their precision', async () => {
    expect(await storedValues(join(ddsHeader(rowOf(1), 11), le16(1, 2, 3, 40001)))).toEqual([1, 2, 3, 40001]);
    expect(await storedValues(join(ddsHeader(rowOf(2), 54), le16(0x3400, 0x3c00)))).toEqual([16384, 65535]);
  });
});

describe('floats', () => {
  test('read is linear and readSrgb has the sRGB curve, top row first', async () => {
    const file = exr({ width: 1, height: 2 }, { R: [0.5, 0], G: [0.25, 0], B: [1, 0] });
    expect((await opened(file, 'a.exr')).hdr).toBe(true);
    expect(await storedValues(file)).toEqual([32768, 16384, 65535, 0, 0, 0]);
    expect([...(await shown(file)).data]).toEqual([188, 137, 255, 0, 0, 0]);
  });

  test('a height map past 0 to 1 keeps its shape', async () => {
    expect(await storedValues(exr(rowOf(4), { Z: [-10, 0, 30, Number.NaN] }))).toEqual([0, 16384, 65535, 0]);
  });

  test('signed vectors keep zero in the middle, in a layer of a render', async () => {
    const file = exr(rowOf(1), { 'View.Normal.X': [-0.6], 'View.Normal.Y': [0], 'View.Normal.Z': [0.8] });
    expect(largestDifference(await storedValues(file), [13107, 32768, 58982])).toBeLessThan(2);
  });

  test('highlights roll off instead of clipping', async () => {
    const [, , , one, two, eight] = (await shown(exr(rowOf(6), { Y: [0.01, 0.05, 0.1, 1, 2, 8] }))).data;
    expect(one! < two! && two! < eight! && eight! < 255).toBe(true);
  });

  test('Radiance rows decode in both kinds of run', async () => {
    const byChannel = [2, 2, 0, 8, 136, 128, 136, 64, 136, 0, 136, 128];
    const byPixel = [128, 64, 0, 128, 1, 1, 1, 7];
    const values = await storedValues(join(radianceHeader({ width: 8, height: 2 }), byChannel, byPixel));
    expect(values).toEqual(Array.from({ length: 16 }, () => [32768, 16384, 0]).flat());
  });
});

describe('harmless flaws', () => {
  const photo = painted(32, 32, (x, y) => [255 * grain(x, y), 8 * x, 8 * y]);

  test('stray bytes inside and after a JPEG', async () => {
    const jpeg = await sharpOf(photo).jpeg().toBuffer();
    const scan = jpeg.indexOf(Buffer.of(0xff, 0xda));
    const flawed = join(jpeg.subarray(0, scan), [0, 0, 0], jpeg.subarray(scan), 'trailer');
    expect(await storedValues(flawed)).toEqual(await storedValues(jpeg));
  });

  test('a broken profile in a PNG', async () => {
    const png = await sharpOf(photo).png().toBuffer();
    const flawed = join(png.subarray(0, 33), pngChunk('iCCP', join('name\0\0nonsense')), png.subarray(33));
    expect([...(await shown(flawed)).data]).toEqual([...photo.data]);
  });
});
