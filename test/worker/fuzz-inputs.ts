import { crc32, deflateSync } from 'node:zlib';
import { grain, painted } from '../support/decoding.ts';
import { exrCodecs } from '../support/exr-codec-writers.ts';
import { deepExr, exr, multiPartExr } from '../support/exr-writer.ts';
import * as write from '../support/format-writers.ts';

const { join, le32 } = write;
const EDGES = [
  0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x3fff, 0x4000, 0x7fff, 0x8000, 0xffff, 0x10000, 0x7fffffff, 0xffffffff,
];

/** Sound files, by name, that between them reach each of our own decoders. */
export function seedFiles() {
  const size = { width: 24, height: 18 };
  const picture = (channels, bits) =>
    painted(6, 5, (x, y) => Array.from({ length: channels }, (_, nth) => 255 * grain(x, y, nth)), bits);
  const noise = (length) => Array.from({ length }, (_, at) => Math.floor(256 * grain(at, 1)));
  const light = Array.from({ length: 24 * 18 }, (_, at) => 1 + ((at % 24) >> 3) / 512);
  const rows = (row) => join(...Array(18).fill(row));
  const halves = ['A', 'Y', 'Z', 'RY', 'BY'];
  const chroma = { Y: light, RY: light.slice(0, 108), BY: light.slice(0, 108) };
  const dds = (format, options) => join(write.ddsHeader({ width: 6, height: 5 }, format, options), noise(600));
  return Object.entries({
    ...Object.fromEntries(
      Object.keys(exrCodecs).map((compression) => [
        `${compression}.exr`,
        exr(size, { Y: light, A: light, Z: light }, { compression, halves }),
      ]),
    ),
    'tiles.exr': exr(size, { R: light, G: light }, { compression: 'zip', tile: 16 }),
    'chroma.exr': exr(size, chroma, { compression: 'piz', halves, steps: { RY: 2, BY: 2 } }),
    'parts.exr': multiPartExr({ width: 3, height: 2 }, [{ Z: light }, { Y: light }]),
    'deep.exr': deepExr([
      [
        [0.5, 0.25],
        [1, 1],
      ],
      [],
      [[1, 2]],
    ]),
    ...Object.fromEntries(
      ['DXT1', 'DXT3', 'DXT4', 'ATI2', 98, 28, 24, 10, 16].map((format) => [`${format}.dds`, dds(format)]),
    ),
    'cube.dds': dds(71, { cube: true, levels: 3 }),
    'volume.dds': dds(54, { depth: 3 }),
    'plain.tga': write.withTgaAttribute(write.tga(picture(4)), 2),
    'runs.tga': join(write.tgaHeader(size, { type: 10 }), rows([0x80 + 22, 1, 2, 3, 4, 0, 5, 6, 7, 8])),
    'mapped.tga': join([0, 1, 1, 0, 0, 2, 0, 24], write.le16(0, 0, 2, 1), [8, 0], noise(6), [0, 1]),
    'plain.bmp': write.bmp(picture(4)),
    'masks.bmp': join(
      write.bmpHeader({ width: 4, height: 2 }, { bits: 16, compression: 3, table: le32(0xf800, 0x7e0, 0x1f) }),
      noise(16),
    ),
    'runs.bmp': join(
      write.bmpHeader(size, { bits: 4, compression: 2, table: le32(0, 9) }),
      rows([18, 1, 0, 2, 2, 0, 0, 4, 1, 1, 0, 0]),
    ),
    'channels.hdr': join(write.radianceHeader(size), rows([2, 2, 0, 24, 152, 9, 152, 8, 150, 7, 2, 1, 2, 152, 130])),
    'pixels.hdr': join(write.radianceHeader(size), rows([9, 8, 7, 130, 1, 1, 1, 23])),
    'layers.psd': write.psd(picture(4), { matted: true, runLength: true }),
    'selection.psd': write.psd(picture(2, 16), { mode: 1, resources: { 1006: join('\x01A') } }),
    'cmyk.psd': write.psd(picture(5), { mode: 4 }),
    'frames.png': write.apng(2, [{ row: noise(8) }, { row: noise(4), left: 1, blend: 1, dispose: 2 }]),
    'canvas.gif': write.gif({ width: 2100, height: 2 }, [
      { x: 1, y: 0 },
      { x: 9, y: 1 },
    ]),
    'deflate.tif': write.tiff({
      tags: { 256: 4, 259: 8, 262: 2, 277: 5, 338: [0, 2] },
      strip: deflateSync(join(noise(20))),
    }),
  });
}

/** Or nearly every change to a PNG would stop at its checksum. */
function mendChecksums(png) {
  for (
    let at = 8, end = 0;
    at + 12 <= png.length && (end = at + 8 + png.readUInt32BE(at)) + 4 <= png.length;
    at = end + 4
  ) {
    png.writeUInt32BE(crc32(png.subarray(at + 4, end)), end);
  }
}

/** The same number always gives the same file. */
export function mutated(seeds, number) {
  let draws = 0;
  const below = (limit) => Math.floor(grain(number / 7, draws++) * limit);
  const [name, sound] = seeds[number % seeds.length];
  let bytes = Buffer.from(sound);
  for (let changes = 1 + below(3); changes > 0 && bytes.length > 4; changes--) {
    const at = below((below(2) ? bytes.length : Math.min(bytes.length, 400)) - 3);
    const edge = EDGES[below(EDGES.length)];
    const kind = below(12);
    if (kind < 3) bytes[at] ^= 1 << below(8);
    else if (kind < 6) bytes[at] = below(2) ? below(256) : below(12);
    else if (kind < 8) bytes[below(2) ? 'writeUInt16LE' : 'writeUInt16BE'](edge & 0xffff, at);
    else if (kind < 10) bytes[below(2) ? 'writeUInt32LE' : 'writeUInt32BE'](edge, at);
    else if (kind < 11) bytes = join(bytes.subarray(0, at), bytes.subarray(Math.max(0, at + below(32) - 16)));
    else bytes = bytes.subarray(0, at);
  }
  if (name.endsWith('.png') && below(4)) mendChecksums(bytes);
  return { name, bytes };
}
