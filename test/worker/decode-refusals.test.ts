import { describe, expect, test } from 'vitest';
import { sharp } from '../../electron/worker/sharp.ts';
import { isImageName } from '../../shared/formats.ts';
import { decoded, grain, painted, sharpOf, opened } from '../support/decoding.ts';
import { exr } from '../support/exr-writer.ts';
import {
  apng,
  be16,
  be32,
  bmp,
  bmpHeader,
  ddsHeader,
  join,
  le16,
  le32,
  pngHeader,
  psd,
  radianceHeader,
  tga,
  tgaHeader,
} from '../support/format-writers.ts';

const noise = painted(48, 48, (x, y) => [0, 1, 2, 3].map((channel) => 255 * grain(x, y, channel)));
const animated = () => sharp(noise.data, { raw: { width: 48, height: 48, channels: 4, pageHeight: 12 } });
const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

describe('a file that was cut short', () => {
  test.each<[string, () => Buffer | Promise<Buffer>]>([
    ['a.png', () => sharpOf(noise).png().toBuffer()],
    ['a.jpg', () => sharpOf(noise).jpeg().toBuffer()],
    ['progressive.jpg', () => sharpOf(noise).jpeg({ progressive: true }).toBuffer()],
    ['a.webp', () => sharpOf(noise).webp().toBuffer()],
    ['a.tif', () => sharpOf(noise).tiff({ compression: 'lzw' }).toBuffer()],
    ['a.avif', () => sharpOf(noise).avif({ effort: 0 }).toBuffer()],
    ['animated.gif', () => animated().gif({ effort: 1 }).toBuffer()],
    ['animated.webp', () => animated().webp().toBuffer()],
    ['animated.png', () => apng(48, [{ row: [...noise.data.subarray(0, 192)] }, { row: [1, 2, 3, 4] }])],
    ['a.tga', () => tga(noise)],
    [
      'runs.tga',
      () => join(tgaHeader(noise, { type: 10 }), ...Array.from({ length: 48 }, () => [0x80 + 47, 1, 2, 3, 4])),
    ],
    ['a.bmp', () => bmp(noise)],
    [
      'runs.bmp',
      () =>
        join(
          bmpHeader(noise, { bits: 8, compression: 1, table: le32(0) }),
          ...Array.from({ length: 48 }, () => [48, 0, 0, 0]),
        ),
    ],
    ['a.psd', () => psd(noise)],
    [
      'mipmaps.dds',
      () => join(ddsHeader({ width: 32, height: 32 }, 'DXT1', { levels: 3 }), Buffer.alloc(512 + 128 + 32)),
    ],
    ['a.exr', () => exr(noise, { Y: [...noise.data] })],
    ['a.hdr', () => join(radianceHeader(noise), [...noise.data])],
  ])('%s is incomplete wherever it ends', async (name, write) => {
    const whole = await write();
    expect((await decoded(whole, name)).width).toBeGreaterThan(0);
    for (const length of [5, 14, ...[0.1, 0.5, 0.75, 0.98].map((share) => Math.floor(share * whole.length))]) {
      await expect(decoded(whole.subarray(0, length), name), `${length} bytes`).rejects.toMatchObject(
        failure('incomplete', 'the file is incomplete'),
      );
    }
  });
});

describe('a damaged file', () => {
  test('a JPEG with its middle missing is not shown half grey', async () => {
    const jpeg = await sharpOf(noise).jpeg().toBuffer();
    await expect(decoded(join(jpeg.subarray(0, jpeg.length - 400), [0xff, 0xd9]))).rejects.toMatchObject(
      failure('corrupt', 'damaged'),
    );
  });

  test('a PNG with its pixels overwritten', async () => {
    const png = await sharpOf(noise).png().toBuffer();
    await expect(decoded(png.fill(7, 500, 600))).rejects.toMatchObject(failure('corrupt', 'damaged'));
  });
});

describe('a header past the limits', () => {
  const huge = { width: 30000, height: 30000 };
  const hugeJpeg = async () => {
    const bytes = await sharpOf(noise).jpeg().toBuffer();
    be16(30000, 30000).copy(bytes, bytes.indexOf(Buffer.of(0xff, 0xc0)) + 5);
    return bytes;
  };

  test.each<[string, () => Buffer | Promise<Buffer>]>([
    ['a.png', () => pngHeader(huge)],
    ['strip.png', () => pngHeader({ width: 70000, height: 1 })],
    ['a.jpg', hugeJpeg],
    [
      'a.gif',
      () =>
        join(
          'GIF89a',
          le16(30000, 30000),
          [0x80, 0, 0],
          Buffer.alloc(6),
          ',',
          le16(0, 0, 30000, 30000),
          [0, 2, 2, 0x44, 1, 0],
          ';',
        ),
    ],
    ['a.tga', () => tgaHeader(huge)],
    ['a.bmp', () => bmpHeader(huge)],
    ['a.dds', () => ddsHeader(huge, 'DXT1')],
    ['a.psd', () => psd(noise).fill(be32(30000), 14, 22)],
    ['a.exr', () => exr({ width: 70000, height: 1 }, { Y: [] })],
    ['a.hdr', () => radianceHeader(huge)],
  ])('%s is refused on opening', async (name, write) => {
    await expect(opened(await write(), name)).rejects.toMatchObject(failure('too-large', '16384×16384'));
  });
});

describe('what is no readable image', () => {
  test.each([
    ['a.png', '', 'empty', 'empty'],
    ['a.png', 'These are my notes about the door texture.', 'not-an-image', 'not an image'],
    ['a.tga', 'These are my notes about the door texture.', 'not-an-image', 'not an image'],
    ['a.psd', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n', 'lfs-pointer', 'git lfs pull'],
    ['a.KRA', 'PK\x03\x04', 'unsupported', 'Krita'],
    ['a.aseprite', 'anything', 'unsupported', 'Export it as PNG'],
    ['a.png', 'gimp xcf v011', 'unsupported', 'GIMP'],
    ['a.png', '\xabKTX 11\xbb', 'unsupported', 'KTX 1'],
    ['a.eps', '%!PS-Adobe-3.0 EPSF-3.0', 'unsupported', 'vector'],
    ['a.dds', ddsHeader(noise, 103).toString('latin1'), 'unsupported', 'DXGI format 103'],
  ])('%s, case %#', async (name, content, code, words) => {
    await expect(opened(join(content), name)).rejects.toMatchObject(failure(code, words));
  });

  test('the importer takes unread image formats too, so that they are reported', () => {
    expect(['a/T_Door.TGA', 'a.psb', 'a.kra', 'a.ktx2', 'a.heic'].filter((name) => !isImageName(name))).toEqual([]);
    expect(['notes.txt', 'a.png.meta', 'png', 'a.png/readme'].filter(isImageName)).toEqual([]);
  });
});
