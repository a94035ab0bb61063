import type { Raster } from '../raster.ts';

/** A larger picture is judged by about this many of its pixels, in a few bands from side to side. */
const SAMPLED_PIXELS = 2 ** 15;
const BANDS = 4;
const LARGEST_PALETTE = 256;
const COLOUR_BITS = 12;
const SCRAMBLE = 0x1e35a7bd;

/** By the hash of a run of three pixels. Kept between calls, since an icon takes less time than making it would. */
const runsSeen = new Int32Array(SAMPLED_PIXELS);
const coloursSeen = new Uint8Array(2 ** COLOUR_BITS);
const counts = new Uint32Array(4 * 256);

function entropyBits(total: number): number {
  let bits = 0;
  for (let at = 0; at < counts.length; at++) if (counts[at]) bits += counts[at]! * Math.log2(total / counts[at]!);
  return bits;
}

/**
 * About how many bytes an 8-bit picture takes as lossless WebP, for a twentieth of the cost of finding out. A pixel that
 * ends a run seen before is free. Any other costs the entropy of how it differs from its neighbours, with green taken
 * out of red and blue, or else its index in a palette.
 */
export function estimateLosslessBytes({ data, width, channels }: Raster): number {
  const row = width * channels;
  const height = data.length / row;
  const bandRows = Math.max(4, Math.round(SAMPLED_PIXELS / BANDS / width));
  const [bands, rows] = height > BANDS * bandRows ? [BANDS, bandRows] : [1, height];
  const [green, blue, alpha] = channels < 3 ? [0, 0, channels - 1] : [1, 2, channels === 4 ? 3 : 1];
  const hasAlpha = channels % 2 === 0;
  const runBits = Math.min(Math.log2(SAMPLED_PIXELS), Math.ceil(Math.log2(2 * width * height)));
  let colours = 0;
  let novel = 0;
  runsSeen.fill(0, 0, 2 ** runBits);
  coloursSeen.fill(0);
  counts.fill(0);
  for (let band = 0; band < bands; band++) {
    const start = Math.floor(((band + 0.5) * height) / bands - rows / 2) * row;
    let last = 0;
    let beforeLast = 0;
    for (let at = start + channels, end = start + rows * row; at < end; at += channels) {
      const pixel = data[at]! | (data[at + green]! << 8) | (data[at + blue]! << 16) | (data[at + alpha]! << 24);
      const run = Math.imul(pixel ^ Math.imul(last ^ Math.imul(beforeLast, 0x2c1b3c6d), 0x297a2d39), SCRAMBLE);
      beforeLast = last;
      last = pixel;
      const slot = run >>> (32 - runBits);
      if (runsSeen[slot] === run) continue;
      runsSeen[slot] = run;
      novel++;
      const colour = Math.imul(pixel, SCRAMBLE) >>> (32 - COLOUR_BITS);
      colours += 1 - coloursSeen[colour]!;
      coloursSeen[colour] = 1;
      const left = at - channels;
      const up = left < row ? left : at - row;
      const corner = left < row ? left : left - row;
      const greenGap = data[at + green]! - data[left + green]! - data[up + green]! + data[corner + green]!;
      counts[greenGap & 255]!++;
      counts[256 + ((data[at]! - data[left]! - data[up]! + data[corner]! - greenGap) & 255)]!++;
      counts[
        512 + ((data[at + blue]! - data[left + blue]! - data[up + blue]! + data[corner + blue]! - greenGap) & 255)
      ]!++;
      if (hasAlpha)
        counts[768 + ((data[at + alpha]! - data[left + alpha]! - data[up + alpha]! + data[corner + alpha]!) & 255)]!++;
    }
  }
  const asIndices = colours <= LARGEST_PALETTE ? novel * Math.log2(colours + 1) : Infinity;
  return (Math.min(entropyBits(novel), asIndices) * height) / (8 * bands * rows);
}
