import { hasAlphaChannel } from '../pixels.ts';
import type { Raster } from '../raster.ts';

/** Below this many dB, from shared colour alone, a picture looks smeared. Photographs and renders are at 35 or more. */
const POOREST_PSNR = 32;
/** A pixel this far from its block's colour is looked at more closely. */
const VISIBLE_ERROR = 45;
/** A stroke stands this far from the colour on both its sides, and so would lose half of that. */
const STROKE_CONTRAST = 100;
const FEWEST_STROKE_PIXELS = 12;
/** Strokes that are less than this share of all the colour edges are highlights in a busy picture. */
const SMALLEST_STROKE_SHARE = 0.2;

/** Most blocks are all but one tint, and three of their pixels tell so. */
const FAINT_TINT = 24;

/** The first block from this one on that is not faint, or `end`. Nearly all the time goes here, so it is kept apart. */
function nextTinted(data: Raster['data'], from: number, end: number, channels: number, row: number): number {
  for (let block = from; block < end; block += 2 * channels) {
    const beside = block + channels;
    const across = beside + row;
    const red = data[block]! - data[block + 1]!;
    const blue = data[block + 2]! - data[block + 1]!;
    const gap =
      Math.abs(data[beside]! - data[beside + 1]! - red) +
      Math.abs(data[beside + 2]! - data[beside + 1]! - blue) +
      Math.abs(data[across]! - data[across + 1]! - red) +
      Math.abs(data[across + 2]! - data[across + 1]! - blue);
    if (gap >= FAINT_TINT) return block;
  }
  return end;
}

const lumaAt = (data: Raster['data'], at: number): number =>
  (77 * data[at]! + 150 * data[at + 1]! + 29 * data[at + 2]!) >> 8;

function chromaDistance({ data }: Raster, a: number, b: number): number {
  const luma = lumaAt(data, a) - lumaAt(data, b);
  return Math.max(Math.abs(data[a]! - data[b]! - luma), Math.abs(data[a + 2]! - data[b + 2]! - luma));
}

/** On a line one or two pixels wide. Beyond the rim, the distance is NaN, which is no contrast. */
function isOnStroke(raster: Raster, at: number): boolean {
  return [2 * raster.channels, 2 * raster.channels * raster.width].some(
    (step) => Math.min(chromaDistance(raster, at, at - step), chromaDistance(raster, at, at + step)) > STROKE_CONTRAST,
  );
}

/** Each block counts by the alpha of its first pixel. */
function visiblePixels(raster: Raster): number {
  const { data, width, channels } = raster;
  const row = width * channels;
  if (!hasAlphaChannel(raster)) return 4 * (width >> 1) * ((data.length / row) >> 1);
  let alphas = 0;
  for (let top = 0; top + row < data.length; top += 2 * row)
    for (let block = top; block < top + row - channels; block += 2 * channels) alphas += data[block + 3]!;
  return alphas / 64;
}

/**
 * Lossy WebP, and JPEG as a rule, keep one colour for every 2×2 pixels at any quality. This tells whether an 8-bit
 * picture would visibly suffer from that, for a tenth of what encoding it costs.
 */
export function hasFineColour(raster: Raster): boolean {
  const { data, width, channels } = raster;
  if (channels < 3) return false;
  const row = width * channels;
  const hasAlpha = hasAlphaChannel(raster);
  const corners = Int32Array.of(0, channels, row, row + channels);
  const [reds, blues, weights] = [new Int32Array(4), new Int32Array(4), new Int32Array(4).fill(255)];
  let [squares, edges, strokes] = [0, 0, 0];
  for (let top = 0; top + row < data.length; top += 2 * row) {
    const end = top + row - channels;
    for (let block = top; (block = nextTinted(data, block, end, channels, row)) < end; block += 2 * channels) {
      let red = 0;
      let blue = 0;
      let total = 0;
      for (let corner = 0; corner < 4; corner++) {
        const at = block + corners[corner]!;
        const luma = lumaAt(data, at);
        const weight = hasAlpha ? (weights[corner] = data[at + 3]!) : 255;
        red += (reds[corner] = data[at]! - luma) * weight;
        blue += (blues[corner] = data[at + 2]! - luma) * weight;
        total += weight;
      }
      if (total === 0) continue;
      red /= total;
      blue /= total;
      for (let corner = 0; corner < 4; corner++) {
        const redError = reds[corner]! - red;
        const blueError = blues[corner]! - blue;
        const square = ((redError * redError + blueError * blueError) * weights[corner]!) / 255;
        squares += square;
        if (square < VISIBLE_ERROR ** 2) continue;
        edges++;
        if (isOnStroke(raster, block + corners[corner]!)) strokes++;
      }
    }
  }
  const isSmeared = 10 * Math.log10((3 * 255 ** 2 * visiblePixels(raster)) / squares) < POOREST_PSNR;
  return isSmeared || strokes >= Math.max(FEWEST_STROKE_PIXELS, SMALLEST_STROKE_SHARE * edges);
}
