import type { Raster, Samples } from '../raster.ts';

const MOST_RUNS = 2 ** 15;
const LARGEST_PALETTE = 256;
const COLOUR_BITS = 12;
const SCRAMBLE = 0x1e35a7bd;

/** By the hash of a run of three pixels. These are kept between calls, since an icon takes less time than making them. */
const runsSeen = new Int32Array(MOST_RUNS);
const coloursSeen = new Uint8Array(2 ** COLOUR_BITS);
/** For each channel, how often it was each distance from its prediction. */
const counts = new Uint32Array(4 * 256);

function entropyBits(total: number): number {
  let bits = 0;
  for (let at = 0; at < counts.length; at++) if (counts[at]) bits += counts[at]! * Math.log2(total / counts[at]!);
  return bits;
}

/** Counts the pixels of one row that end no run seen before, and returns how many those are. */
function countRow(data: Samples, start: number, row: number, channels: number, runBits: number): number {
  const green = channels < 3 ? 0 : 1;
  const above = start === 0 ? 0 : row;
  const gapAt = (at: number): number =>
    data[at]! - data[at - channels]! - data[at - above]! + data[at - above - channels]!;
  let last = 0;
  let beforeLast = 0;
  let novel = 0;
  for (let at = start + channels; at < start + row; at += channels) {
    const pixel =
      data[at]! | (data[at + green]! << 8) | (data[at + 2 * green]! << 16) | (data[at + channels - 1]! << 24);
    const run = Math.imul(pixel ^ Math.imul(last ^ Math.imul(beforeLast, 0x2c1b3c6d), 0x297a2d39), SCRAMBLE);
    beforeLast = last;
    last = pixel;
    if (runsSeen[run >>> (32 - runBits)] === run) continue;
    runsSeen[run >>> (32 - runBits)] = run;
    coloursSeen[Math.imul(pixel, SCRAMBLE) >>> (32 - COLOUR_BITS)] = 1;
    novel++;
    const greenGap = gapAt(at + green);
    counts[greenGap & 255]!++;
    counts[256 + ((gapAt(at) - greenGap) & 255)]!++;
    counts[512 + ((gapAt(at + 2 * green) - greenGap) & 255)]!++;
    counts[768 + (channels & 1 ? 0 : gapAt(at + channels - 1) & 255)]!++;
  }
  return novel;
}

function coloursCounted(): number {
  let colours = 0;
  for (let at = 0; at < coloursSeen.length; at++) colours += coloursSeen[at]!;
  return colours;
}

/**
 * A low guess at an 8-bit picture's bytes as lossless WebP, for a twentieth of the cost of finding out. A pixel that
 * ends a run seen before is free. Any other costs the entropy of how it differs from its neighbours, with green taken
 * out of red and blue, or else its index in a palette.
 */
export function estimateLosslessBytes({ data, width, height, channels }: Raster): number {
  const row = width * channels;
  const runBits = Math.ceil(Math.log2(Math.min(MOST_RUNS, 2 * width * height)));
  runsSeen.fill(0, 0, 2 ** runBits);
  coloursSeen.fill(0);
  counts.fill(0);
  let novel = 0;
  for (let y = 0; y < height; y++) novel += countRow(data, y * row, row, channels, runBits);
  const colours = coloursCounted();
  const asIndices = colours <= LARGEST_PALETTE ? novel * Math.log2(colours + 1) : Infinity;
  return Math.min(entropyBits(novel), asIndices) / 8;
}
