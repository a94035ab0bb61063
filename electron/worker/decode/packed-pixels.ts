import type { Raster, Samples } from '../raster.ts';
import { corrupt } from './faults.ts';

/** Turns one stored row of a TGA, BMP or DDS into samples. */
export interface RowUnpacker {
  channels: Raster['channels'];
  deep: boolean;
  unpack(row: Uint8Array, into: Samples): void;
}

export const BGR_MASKS = [0xff0000, 0xff00, 0xff];
export const BGRA_MASKS = [...BGR_MASKS, 0xff000000];
export const BGR555_MASKS = [0x7c00, 0x3e0, 0x1f];

/** For little-endian pixels of up to four bytes, with one mask a channel. A mask of 0 gives a channel of 0. */
export function maskUnpacker(pixelBytes: number, masks: number[]): RowUnpacker {
  const channels = masks.length as Raster['channels'];
  const fields = masks.map((mask) => {
    const shift = 31 - Math.clz32(mask & -mask);
    return { shift, max: mask >>> shift };
  });
  const deep = fields.some(({ max }) => max > 255);
  const unpack = (row: Uint8Array, into: Samples): void => {
    for (const [channel, { shift, max }] of fields.entries()) {
      if (max === 255 && shift % 8 === 0 && !deep) {
        for (let from = shift / 8, to = channel; to < into.length; from += pixelBytes, to += channels) {
          into[to] = row[from]!;
        }
      } else if (max > 0) {
        const scale = (deep ? 65535 : 255) / max;
        for (let from = 0, to = channel; to < into.length; from += pixelBytes, to += channels) {
          let pixel = 0;
          for (let byte = 0; byte < pixelBytes; byte++) pixel |= row[from + byte]! << (8 * byte);
          into[to] = (((pixel >>> shift) & max) >>> 0) * scale + 0.5;
        }
      }
    }
  };
  return { channels, deep, unpack };
}

/** For indices of 1 to 16 bits into `count` colours, which `entries` unpacks from `table`. */
export function paletteUnpacker(
  indexBits: number,
  { table, entries, count, first = 0 }: { table: Uint8Array; entries: RowUnpacker; count: number; first?: number },
): RowUnpacker {
  const { channels } = entries;
  const palette = new Uint8Array(count * channels);
  entries.unpack(table, palette);
  const unpack = (row: Uint8Array, into: Samples): void => {
    for (let bit = 0, to = 0; to < into.length; bit += indexBits) {
      const byte = row[bit >> 3]!;
      const index =
        indexBits === 16
          ? byte | (row[(bit >> 3) + 1]! << 8)
          : (byte >> (8 - indexBits - (bit & 7))) & ((1 << indexBits) - 1);
      if (index < first || index >= first + count) throw corrupt('a pixel names a colour that its palette lacks');
      for (let channel = 0; channel < channels; channel++) into[to++] = palette[(index - first) * channels + channel]!;
    }
  };
  return { channels, deep: false, unpack };
}

export function unpackedPixelBytes({ channels, deep }: RowUnpacker): number {
  return channels * (deep ? 2 : 1);
}

/** `storedRow` is asked for each row once, in the order of the file. */
export function unpackRows(
  { width, height, bottomUp }: { width: number; height: number; bottomUp: boolean },
  { channels, deep, unpack }: RowUnpacker,
  storedRow: (nth: number) => Uint8Array,
): Raster {
  const rowSamples = width * channels;
  const data = new (deep ? Uint16Array : Uint8Array)(rowSamples * height);
  for (let nth = 0; nth < height; nth++) {
    const start = (bottomUp ? height - 1 - nth : nth) * rowSamples;
    unpack(storedRow(nth), data.subarray(start, start + rowSamples));
  }
  return { data, width, height, channels };
}
