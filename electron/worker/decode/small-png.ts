import type { Raster } from '../raster.ts';
import { inflateExactly } from './inflate.ts';
import type { PngChunk } from './png-chunks.ts';

/** Up to here, setting up libvips costs more than its faster loops save. */
const MOST_PIXELS = 160 * 160;
const PALETTE = 3;
/** By colour type. Grey with alpha is left out, as sharp widens it. */
const SAMPLES: Record<number, Raster['channels']> = { 0: 1, 2: 3, [PALETTE]: 1, 6: 4 };

function nearestToGradient(left: number, up: number, corner: number): number {
  const [toLeft, toUp, toCorner] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** Each line begins with how it was predicted from the pixel `step` bytes back and the line above. */
function unfiltered(lines: Uint8Array, row: number, step: number): Uint8Array {
  const out = new Uint8Array((lines.length / (row + 1)) * row + row);
  // A first line of zeros stands above the picture.
  for (let from = 0, at = row; at < out.length;) {
    const [filter, second, end] = [lines[from++]!, at + step, at + row];
    if (filter > 4) throw new Error('An unknown filter.');
    if (filter === 0) out.set(lines.subarray(from, (from += row)), (at = end) - row);
    for (; at < end; at++) {
      const left = at < second ? 0 : out[at - step]!;
      const up = out[at - row]!;
      const corner = filter === 4 && at >= second ? out[at - row - step]! : 0;
      out[at] =
        lines[from++]! +
        (filter === 1
          ? left
          : filter === 2
            ? up
            : filter === 3
              ? (left + up) >> 1
              : nearestToGradient(left, up, corner));
    }
  }
  return out.subarray(row);
}

function lookedUp(indices: Raster, bits: number, palette: Buffer, alphas: Buffer | undefined): Raster {
  const { data: packed, width, height } = indices;
  const channels = alphas ? 4 : 3;
  const data = new Uint8Array(width * height * channels);
  for (let start = 0, to = 0; start < packed.length; start += packed.length / height) {
    for (let bit = 0; bit < width * bits; bit += bits) {
      const index = (packed[start + (bit >> 3)]! >> (8 - bits - (bit & 7))) & (2 ** bits - 1);
      if (3 * index + 3 > palette.length) throw new Error('A colour that the palette lacks.');
      for (let channel = 0; channel < 3; channel++) data[to++] = palette[3 * index + channel]!;
      if (alphas) data[to++] = alphas[index] ?? 255;
    }
  }
  return { data, width, height, channels };
}

/** The stored pixels of an ordinary icon, as sharp gives them in four times as long. Nothing for any other PNG. */
export function readSmallPng(bytes: Buffer, chunks: PngChunk[]): Raster | undefined {
  const [width, height, bits, type] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[24]!, bytes[25]!];
  const contentsOf = (name: string): Buffer[] =>
    chunks.filter((chunk) => chunk.type === name).map(({ start, end }) => bytes.subarray(start, end));
  const [[palette], [alphas], channels] = [contentsOf('PLTE'), contentsOf('tRNS'), SAMPLES[type]];
  const isPlain = type === PALETTE ? palette && [1, 2, 4, 8].includes(bits) : bits === 8 && !alphas;
  const isInterlacedOrUnknown = bytes.readUIntBE(26, 3) !== 0;
  if (!channels || !isPlain || isInterlacedOrUnknown || width * height > MOST_PIXELS) return undefined;
  const row = Math.ceil((width * channels * bits) / 8);
  try {
    const lines = inflateExactly(Buffer.concat(contentsOf('IDAT')), (row + 1) * height);
    const stored = { data: unfiltered(lines, row, channels), width, height, channels };
    return type === PALETTE ? lookedUp(stored, bits, palette!, alphas) : stored;
  } catch {
    // libpng knows which flaws are harmless, and names the others.
    return undefined;
  }
}
