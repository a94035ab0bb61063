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

function tintGap(data: Raster['data'], a: number, b: number): number {
  const green = data[a + 1]! - data[b + 1]!;
  return Math.abs(data[a]! - data[b]! - green) + Math.abs(data[a + 2]! - data[b + 2]! - green);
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
  let [squares, visible, edges, strokes] = [0, 0, 0, 0];
  for (let top = 0; top + row < data.length; top += 2 * row) {
    for (let block = top, end = top + row - channels; block < end; block += 2 * channels) {
      visible += hasAlpha ? data[block + 3]! / 64 : 4;
      if (tintGap(data, block, block + channels) + tintGap(data, block, block + row + channels) < FAINT_TINT) continue;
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
        const [redError, blueError] = [reds[corner]! - red, blues[corner]! - blue];
        const square = ((redError * redError + blueError * blueError) * weights[corner]!) / 255;
        squares += square;
        if (square < VISIBLE_ERROR ** 2) continue;
        edges++;
        if (isOnStroke(raster, block + corners[corner]!)) strokes++;
      }
    }
  }
  const isSmeared = 10 * Math.log10((3 * 255 ** 2 * visible) / squares) < POOREST_PSNR;
  return isSmeared || strokes >= Math.max(FEWEST_STROKE_PIXELS, SMALLEST_STROKE_SHARE * edges);
}
