import { crc32, deflateSync } from 'node:zlib';
import type { Raster } from '../../electron/worker/raster.ts';

// Small writers for what sharp cannot save. They share no code with the decoders, so neither hides the other's faults.

type Size = Pick<Raster, 'width' | 'height'>;

function numbers(bytes: number, order: 'LE' | 'BE', values: Iterable<number>): Buffer {
  const list = [...values];
  const buffer = Buffer.alloc(list.length * bytes);
  for (const [nth, value] of list.entries()) buffer[`writeUInt${order}`](value >>> 0, nth * bytes, bytes);
  return buffer;
}

export const le16 = (...values: number[]): Buffer => numbers(2, 'LE', values);
export const le32 = (...values: number[]): Buffer => numbers(4, 'LE', values);
export const be16 = (...values: number[]): Buffer => numbers(2, 'BE', values);
export const be32 = (...values: number[]): Buffer => numbers(4, 'BE', values);

export function join(...parts: (Uint8Array | number[] | string)[]): Buffer {
  return Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))),
  );
}

/** Bottom row first, with blue before red. */
function bgraFromBottom({ data, width, height }: Raster): Buffer {
  const pixels = Buffer.alloc(width * height * 4);
  for (let y = 0; y < height; y++)
    pixels.set(data.subarray(y * width * 4, (y + 1) * width * 4), (height - 1 - y) * width * 4);
  for (let at = 0; at < pixels.length; at += 4) [pixels[at], pixels[at + 2]] = [pixels[at + 2]!, pixels[at]!];
  return pixels;
}

export function tgaHeader({ width, height }: Size, { type = 2, bits = 32, descriptor = 8 } = {}): Buffer {
  return join([0, 0, type], Buffer.alloc(9), le16(width, height), [bits, descriptor]);
}

/** From 8-bit RGBA. */
export function tga(raster: Raster): Buffer {
  return join(tgaHeader(raster), bgraFromBottom(raster));
}

/** Adds an extension area that says what the fourth channel is. */
export function withTgaAttribute(file: Buffer, attribute: number): Buffer {
  return join(file, le16(495), Buffer.alloc(492), [attribute], le32(file.length, 0), 'TRUEVISION-XFILE.\0');
}

export function bmpHeader({ width, height }: Size, { bits = 32, compression = 0, table = join() } = {}): Buffer {
  return join(
    'BM',
    le32(0, 0, 54 + table.length, 40, width, height),
    le16(1, bits),
    le32(compression, 0, 0, 0, 0, 0),
    table,
  );
}

/** From 8-bit RGBA. */
export function bmp(raster: Raster): Buffer {
  return join(bmpHeader(raster), bgraFromBottom(raster));
}

/** `format` is four letters, or a DXGI number for a DX10 header. */
export function ddsHeader(
  { width, height }: Size,
  format: string | number,
  { levels = 1, cube = false, items = 1, depth = 0, alphaMode = 0 } = {},
): Buffer {
  const code = typeof format === 'string' ? format : 'DX10';
  const header = join(
    'DDS ',
    le32(124, 0x1007, height, width, 0, depth, levels),
    Buffer.alloc(44),
    le32(32, 4),
    code,
    Buffer.alloc(20),
    le32(0x1000, cube ? 0xfe00 : depth ? 0x200000 : 0, 0, 0, 0),
  );
  return typeof format === 'string'
    ? header
    : join(header, le32(format, depth ? 4 : 3, cube ? 4 : 0, items, alphaMode));
}

export interface PsdOptions {
  /** 1 is grey, 3 RGB, 4 CMYK and 9 Lab. */
  mode?: number;
  /** Image resources by number. */
  resources?: Record<number, Uint8Array>;
  /** Says, as Photoshop does, that the last channel is transparency and the others are blended with white. */
  matted?: boolean;
  runLength?: boolean;
}

/** A flattened document of 8 or 16 bits, with the raster's channels as they are. */
export function psd(
  { data, width, height, channels }: Omit<Raster, 'channels'> & { channels: number },
  { mode = 3, resources = {}, matted = false, runLength = false }: PsdOptions = {},
): Buffer {
  const sampleBytes = data.BYTES_PER_ELEMENT;
  const planes = Buffer.alloc(data.byteLength);
  for (let at = 0; at < data.length; at++) {
    planes.writeUIntBE(
      data[at]!,
      ((at % channels) * width * height + Math.floor(at / channels)) * sampleBytes,
      sampleBytes,
    );
  }
  const section = (content: Buffer): Buffer => join(be32(content.length), content);
  const blocks = Object.entries(resources).map(([id, content]) =>
    join('8BIM', be16(Number(id), 0), section(join(content)), Buffer.alloc(content.length % 2)),
  );
  const emptyLayer = join(be32(0, 0, 0, 0), be16(0), '8BIMnorm', [255, 0, 0, 0], section(be32(0, 0, 0)));
  const layers = matted ? join(section(join(be16(0xffff), emptyLayer)), be32(0)) : join();
  const header = join('8BPS', be16(1, 0, 0, 0, channels), be32(height, width), be16(sampleBytes * 8, mode));
  const rowBytes = width * sampleBytes;
  const packedRows = (): Buffer[] =>
    Array.from({ length: height * channels }, (_, row) =>
      join(...[...planes.subarray(row * rowBytes, (row + 1) * rowBytes)].map((byte) => [0, byte])),
    );
  const pixels = runLength
    ? join(be16(1, ...Array<number>(height * channels).fill(2 * rowBytes)), ...packedRows())
    : join(be16(0), planes);
  return join(header, be32(0), section(join(...blocks)), section(layers), pixels);
}

export function radianceHeader({ width, height }: Size): Buffer {
  return join(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`);
}

export function pngChunk(type: string, content: Buffer): Buffer {
  return join(be32(content.length), type, content, be32(crc32(join(type, content))));
}

export function pngHeader({ width, height }: Size): Buffer {
  return join('\x89PNG\r\n\x1a\n', pngChunk('IHDR', join(be32(width, height), [8, 6, 0, 0, 0])));
}

export interface ApngFrame {
  /** One row of RGBA. */
  row: number[];
  left?: number;
  dispose?: number;
  blend?: number;
  /** Seconds, as a fraction. */
  delay?: [number, number];
}

/** One pixel high. */
export function apng(width: number, frames: ApngFrame[], plays = 3): Buffer {
  let sequence = 0;
  const chunks = frames.flatMap(({ row, left = 0, dispose = 0, blend = 0, delay = [1, 10] }, nth) => {
    const pixels = deflateSync(join([0], row));
    return [
      pngChunk('fcTL', join(be32(sequence++, row.length / 4, 1, left, 0), be16(...delay), [dispose, blend])),
      nth === 0 ? pngChunk('IDAT', pixels) : pngChunk('fdAT', join(be32(sequence++), pixels)),
    ];
  });
  return join(
    pngHeader({ width, height: 1 }),
    pngChunk('acTL', be32(frames.length, plays)),
    ...chunks,
    pngChunk('IEND', join()),
  );
}

/** One strip a page. A tag's values are LONGs, or bytes where they come as a Buffer. */
export function tiff(...pages: { tags: Record<number, number | number[] | Buffer>; strip: Buffer }[]): Buffer {
  let file = join('II*\0', le32(0));
  let link = 4;
  for (const { tags, strip } of pages) {
    const all = Object.entries({ 256: 1, 257: 1, 258: 8, 259: 1, 273: file.length, 279: strip.length, ...tags });
    file = join(file, strip, Buffer.alloc(strip.length % 2));
    const entries = all.map(([tag, value]) => {
      const isBytes = Buffer.isBuffer(value);
      const content = isBytes ? value : le32(...[value].flat());
      const head = join(le16(Number(tag), isBytes ? 7 : 4), le32(content.length / (isBytes ? 1 : 4)));
      if (content.length === 4) return join(head, content);
      file = join(file, content);
      return join(head, le32(file.length - content.length));
    });
    file.writeUInt32LE(file.length, link);
    file = join(file, le16(entries.length), ...entries, le32(0));
    link = file.length - 4;
  }
  return file;
}

/** Each frame is one pixel, red or blue, that is left in place. */
export function gif(
  { width, height }: Size,
  dots: { x: number; y: number; blue?: boolean }[],
  { repeats = 0, hundredths = 10 } = {},
): Buffer {
  const frames = dots.map(({ x, y, blue }) =>
    join([0x21, 0xf9, 4, 4], le16(hundredths), [0, 0], ',', le16(x, y, 1, 1), [0, 2, 2, blue ? 0x4c : 0x44, 1, 0]),
  );
  const loop = join([0x21, 0xff, 11], 'NETSCAPE2.0', [3, 1], le16(repeats), [0]);
  return join('GIF89a', le16(width, height), [0x80, 0, 0, 255, 0, 0, 0, 0, 255], loop, ...frames, ';');
}
