import type { Raster, Samples } from '../raster.ts';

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

function tintGap(data: Samples, a: number, b: number): number {
  const green = data[a + 1]! - data[b + 1]!;
  return Math.abs(data[a]! - data[b]! - green) + Math.abs(data[a + 2]! - data[b + 2]! - green);
}

const lumaAt = (data: Samples, at: number): number => (77 * data[at]! + 150 * data[at + 1]! + 29 * data[at + 2]!) >> 8;

function chromaDistance(data: Samples, a: number, b: number): number {
  if (b < 0 || b >= data.length) return 0;
  const luma = lumaAt(data, a) - lumaAt(data, b);
  return Math.max(Math.abs(data[a]! - data[b]! - luma), Math.abs(data[a + 2]! - data[b + 2]! - luma));
}

const standsOut = (data: Samples, at: number, step: number): boolean =>
  Math.min(chromaDistance(data, at, at - step), chromaDistance(data, at, at + step)) > STROKE_CONTRAST;

/** What sharing one colour among each 2×2 block would do to a picture. */
class Damage {
  /** Each weighted by its alpha. */
  squares = 0;
  edges = 0;
  /** Edges on a line one or two pixels wide. */
  strokes = 0;
  alphas = 0;
  readonly #data: Samples;
  readonly #channels: number;
  readonly #row: number;

  constructor({ data, width, channels }: Raster) {
    [this.#data, this.#channels, this.#row] = [data, channels, width * channels];
  }

  addRow(top: number): void {
    const data = this.#data;
    const channels = this.#channels;
    let alphas = 0;
    for (let block = top, end = top + this.#row - channels; block < end; block += 2 * channels) {
      alphas += this.#alphaAt(block);
      const gap = tintGap(data, block, block + channels) + tintGap(data, block, block + this.#row + channels);
      if (gap >= FAINT_TINT) this.#addBlock(block);
    }
    this.alphas += 4 * alphas;
  }

  #alphaAt(at: number): number {
    return this.#channels === 4 ? this.#data[at + 3]! : 255;
  }

  #cornerOf(block: number, corner: number): number {
    return block + (corner & 1) * this.#channels + (corner >> 1) * this.#row;
  }

  #addBlock(block: number): void {
    const data = this.#data;
    let red = 0;
    let blue = 0;
    let total = 0;
    for (let corner = 0; corner < 4; corner++) {
      const at = this.#cornerOf(block, corner);
      const luma = lumaAt(data, at);
      const weight = this.#alphaAt(at);
      red += (data[at]! - luma) * weight;
      blue += (data[at + 2]! - luma) * weight;
      total += weight;
    }
    for (let corner = 0; corner < 4 && total > 0; corner++) {
      const at = this.#cornerOf(block, corner);
      const luma = lumaAt(data, at);
      const redError = data[at]! - luma - red / total;
      const blueError = data[at + 2]! - luma - blue / total;
      const square = (redError * redError + blueError * blueError) * this.#alphaAt(at);
      this.squares += square;
      if (square < 255 * VISIBLE_ERROR ** 2) continue;
      this.edges++;
      if (standsOut(data, at, 2 * this.#channels) || standsOut(data, at, 2 * this.#row)) this.strokes++;
    }
  }
}

/**
 * Lossy WebP, and JPEG as a rule, keep one colour for every 2×2 pixels at any quality. This tells whether an 8-bit
 * picture would visibly suffer from that, for a tenth of what encoding it costs.
 */
export function hasFineColour(raster: Raster): boolean {
  if (raster.channels < 3) return false;
  const damage = new Damage(raster);
  const row = raster.width * raster.channels;
  for (let top = 0; top + row < raster.data.length; top += 2 * row) damage.addRow(top);
  const { alphas, squares, edges, strokes } = damage;
  const isSmeared = 10 * Math.log10((3 * 255 ** 2 * alphas) / squares) < POOREST_PSNR;
  return isSmeared || strokes >= Math.max(FEWEST_STROKE_PIXELS, SMALLEST_STROKE_SHARE * edges);
}
