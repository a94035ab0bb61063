import type { OpenedImage } from '../raster.ts';
import { opaqueIfAlphaUnused } from './alpha.ts';
import { corrupt, requireDataFor, requireLength, requireOneArray, requireWithinLimits, unsupported } from './faults.ts';
import {
  BGR555_MASKS,
  BGR_MASKS,
  BGRA_MASKS,
  maskUnpacker,
  paletteUnpacker,
  unpackedPixelBytes,
  unpackRows,
  type RowUnpacker,
} from './packed-pixels.ts';
import { withProfile } from './profile.ts';
import { still } from './still.ts';

const INFO_START = 14;
const [PLAIN, RLE8, RLE4, BITFIELDS, ALPHA_BITFIELDS] = [0, 1, 2, 3, 6];
const [END_OF_LINE, END_OF_PICTURE, JUMP] = [0, 1, 2];

interface Header {
  infoBytes: number;
  width: number;
  /** Negative when the top row comes first. */
  signedHeight: number;
  bits: number;
  compression: number;
  colours: number;
  start: number;
}

function readHeader(bytes: Buffer): Header {
  requireLength(bytes, INFO_START + Math.max(12, bytes[INFO_START]!));
  const infoBytes = bytes.readUInt32LE(INFO_START);
  const oldest = infoBytes === 12;
  return {
    infoBytes,
    width: oldest ? bytes.readUInt16LE(18) : bytes.readInt32LE(18),
    signedHeight: oldest ? bytes.readUInt16LE(20) : bytes.readInt32LE(22),
    bits: bytes.readUInt16LE(oldest ? 24 : 28),
    compression: infoBytes < 40 ? PLAIN : bytes.readUInt32LE(30),
    colours: infoBytes < 40 ? 0 : bytes.readUInt32LE(46),
    start: bytes.readUInt32LE(10),
  };
}

function unpackerOf(bytes: Buffer, { infoBytes, bits, compression, colours, start }: Header): RowUnpacker {
  const runLength = (compression === RLE8 && bits === 8) || (compression === RLE4 && bits === 4);
  if (runLength || (compression === PLAIN && [1, 2, 4, 8].includes(bits))) {
    const table = bytes.subarray(INFO_START + infoBytes, start);
    const entryBytes = infoBytes === 12 ? 3 : 4;
    const count = Math.min(colours || 256, 2 ** bits, Math.floor(table.length / entryBytes));
    return paletteUnpacker(runLength ? 8 : bits, { table, entries: maskUnpacker(entryBytes, BGR_MASKS), count });
  }
  if (compression === PLAIN && bits === 16) return maskUnpacker(2, BGR555_MASKS);
  if (compression === PLAIN && bits === 24) return maskUnpacker(3, BGR_MASKS);
  if (compression === PLAIN && bits === 32) return maskUnpacker(4, BGRA_MASKS);
  if ([BITFIELDS, ALPHA_BITFIELDS].includes(compression) && [16, 24, 32].includes(bits)) {
    const alpha = infoBytes >= 56 || compression === ALPHA_BITFIELDS ? bytes.readUInt32LE(66) : 0;
    const masks = [54, 58, 62].map((at) => bytes.readUInt32LE(at));
    return maskUnpacker(bits / 8, alpha ? [...masks, alpha] : masks);
  }
  if (bits > 64) throw corrupt(`a BMP cannot have ${bits} bits a pixel`);
  throw unsupported('a rare kind of BMP', 'PNG or 24-bit BMP');
}

/** One palette index a byte. Pixels that the file jumps over take the first colour. */
function expandRuns(codes: Uint8Array, width: number, height: number, bits: number): Uint8Array {
  const indices = new Uint8Array(width * height);
  let [from, x, y] = [0, 0, 0];
  const put = (byte: number, nth: number): void => {
    if (x < width) indices[y * width + x] = bits === 8 ? byte : (byte >> (nth % 2 ? 0 : 4)) & 15;
    x++;
  };
  while (y < height && !(y === height - 1 && x >= width)) {
    requireLength(codes, from + 2);
    const count = codes[from++]!;
    const code = codes[from++]!;
    if (count > 0) for (let nth = 0; nth < count; nth++) put(code, nth);
    else if (code === END_OF_LINE) [x, y] = [0, y + 1];
    else if (code === END_OF_PICTURE) break;
    else if (code === JUMP) {
      requireLength(codes, from + 2);
      x += codes[from++]!;
      y += codes[from++]!;
    } else {
      requireLength(codes, from + (code * bits) / 8);
      for (let nth = 0; nth < code; nth++) put(codes[from + ((nth * bits) >> 3)]!, nth);
      from += Math.ceil((code * bits) / 16) * 2;
    }
  }
  return indices;
}

function embeddedProfile(bytes: Buffer, { infoBytes }: Header): Uint8Array | undefined {
  if (infoBytes < 124 || bytes.toString('latin1', 70, 74) !== 'DEBM') return undefined;
  const start = INFO_START + bytes.readUInt32LE(126);
  const end = start + bytes.readUInt32LE(130);
  requireLength(bytes, end);
  return bytes.subarray(start, end);
}

export function openBmp(bytes: Buffer): Promise<OpenedImage> {
  const header = readHeader(bytes);
  const { width, signedHeight, bits, compression, start } = header;
  const height = Math.abs(signedHeight);
  requireWithinLimits(width, height);
  requireLength(bytes, start);
  const unpacker = unpackerOf(bytes, header);
  const packed = compression === RLE8 || compression === RLE4;
  const stride = packed ? width : Math.ceil((width * bits) / 32) * 4;
  requireOneArray(width, height, unpackedPixelBytes(unpacker));
  if (packed) requireDataFor(bytes.subarray(start), width * height);
  else requireLength(bytes, start + stride * (height - 1) + (width * bits) / 8);

  const image = still(
    { format: 'bmp', width, height, bytesPerPixel: unpackedPixelBytes(unpacker) + (packed ? 1 : 0) },
    () => {
      const rows = packed ? expandRuns(bytes.subarray(start), width, height, bits) : bytes.subarray(start);
      const layout = { width, height, bottomUp: signedHeight > 0 };
      return opaqueIfAlphaUnused(unpackRows(layout, unpacker, (nth) => rows.subarray(nth * stride)));
    },
  );
  return withProfile(image, embeddedProfile(bytes, header));
}
