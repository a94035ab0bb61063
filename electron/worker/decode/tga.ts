import type { OpenedImage, Raster } from '../raster.ts';
import { opaqueIfAlphaUnused, unpremultiplied, withSpareAlpha } from './alpha.ts';
import { requireLength, requireWithinLimits, unsupported } from './faults.ts';
import {
  BGR555_MASKS,
  BGR_MASKS,
  BGRA_MASKS,
  maskUnpacker,
  paletteUnpacker,
  unpackRows,
  type RowUnpacker,
} from './packed-pixels.ts';
import { still } from './still.ts';

const HEADER_BYTES = 18;
const FOOTER_BYTES = 26;
const [MAPPED, GREY, RUN_LENGTH] = [1, 3, 8];
const [RIGHT_TO_LEFT, TOP_DOWN] = [0x10, 0x20];
const [KEPT_DATA, STRAIGHT_ALPHA, PREMULTIPLIED_ALPHA] = [2, 3, 4];

function colourUnpacker(bits: number, alphaBits: number): RowUnpacker {
  if (bits === 32) return maskUnpacker(4, BGRA_MASKS);
  if (bits === 24) return maskUnpacker(3, BGR_MASKS);
  if (bits === 16 && alphaBits === 1) return maskUnpacker(2, [...BGR555_MASKS, 0x8000]);
  if (bits === 15 || bits === 16) return maskUnpacker(2, BGR555_MASKS);
  if (bits === 8) return maskUnpacker(1, [0xff]);
  throw unsupported(`a ${bits}-bit TGA`, 'PNG, or a 24- or 32-bit TGA');
}

/** What the optional extension area says the fourth channel is. */
function alphaKind(bytes: Buffer): number | undefined {
  const footer = bytes.length - FOOTER_BYTES;
  if (footer < 0 || bytes.toString('latin1', footer + 8, footer + 18) !== 'TRUEVISION') return undefined;
  const extension = bytes.readUInt32LE(footer);
  return extension > 0 ? bytes[extension + 494] : undefined;
}

/** Gives the next row at each call. A packet may run on from one row into the next. */
function runLengthRows(packets: Uint8Array, width: number, pixelBytes: number): () => Uint8Array {
  const row = new Uint8Array(width * pixelBytes);
  let from = 0;
  let left = 0;
  let repeats = false;
  return () => {
    for (let to = 0; to < row.length;) {
      if (left === 0) {
        const packet = packets[from++] ?? 0;
        repeats = packet > 127;
        left = (packet & 127) + 1;
        requireLength(packets, from + (repeats ? 1 : left) * pixelBytes);
      }
      for (let byte = 0; byte < pixelBytes; byte++) row[to++] = packets[from + byte]!;
      if (--left === 0 || !repeats) from += pixelBytes;
    }
    return row;
  };
}

function mirror({ data, width, channels }: Raster): void {
  for (let at = 0; at < data.length; at += width * channels) data.subarray(at, at + width * channels).reverse();
  for (let at = 0; at < data.length; at += channels) data.subarray(at, at + channels).reverse();
}

export function openTga(bytes: Buffer): OpenedImage {
  requireLength(bytes, HEADER_BYTES);
  const [width, height] = [bytes.readUInt16LE(12), bytes.readUInt16LE(14)];
  requireWithinLimits(width, height);
  const [type, entryBits, bits, descriptor] = [bytes[2]!, bytes[7]!, bytes[16]!, bytes[17]!];
  const alphaBits = descriptor & 15;
  const pixelBytes = Math.ceil(bits / 8);
  const paletteStart = HEADER_BYTES + bytes[0]!;
  const count = bytes[1] ? bytes.readUInt16LE(5) : 0;
  const start = paletteStart + count * Math.ceil(entryBits / 8);
  const packed = (type & RUN_LENGTH) !== 0;

  const kind = type & ~RUN_LENGTH;
  let unpacker = kind === GREY && bits === 16 ? maskUnpacker(2, [0xff, 0xff00]) : colourUnpacker(bits, alphaBits);
  if (kind === MAPPED) {
    const entries = colourUnpacker(entryBits, alphaBits);
    unpacker = paletteUnpacker(bits, {
      table: bytes.subarray(paletteStart),
      entries,
      count,
      first: bytes.readUInt16LE(3),
    });
  }
  requireLength(bytes, start + width * height * (packed ? 1 / 128 : 1) * pixelBytes);

  const alpha = alphaKind(bytes) ?? (alphaBits === 8 ? STRAIGHT_ALPHA : undefined);
  const image = still({ format: 'tga', width, height, bytesPerPixel: unpacker.channels }, () => {
    const pixels = bytes.subarray(start);
    const rows = packed
      ? runLengthRows(pixels, width, pixelBytes)
      : (nth: number): Uint8Array => pixels.subarray(nth * width * pixelBytes);
    const raster = unpackRows({ width, height, bottomUp: !(descriptor & TOP_DOWN) }, unpacker, rows);
    if (descriptor & RIGHT_TO_LEFT) mirror(raster);
    if (alpha === PREMULTIPLIED_ALPHA) return unpremultiplied(raster);
    return alpha === STRAIGHT_ALPHA || alpha === KEPT_DATA ? raster : opaqueIfAlphaUnused(raster);
  });
  const isSpare = unpacker.channels % 2 === 0 && alpha !== undefined && alpha <= KEPT_DATA;
  return isSpare ? withSpareAlpha(image) : image;
}
