import type { Raster } from '../raster.ts';

/**
 * Short strokes of neighbouring pixels from all over the first frame, across and down by turns.
 * Each pixel is red, green, blue and alpha from 0 to 255, whatever the raster's depth and channels.
 */
export interface Sample {
  pixels: Uint8Array;
  /** Pixels in each stroke. */
  strokeLength: number;
}

const LONGEST_STROKE = 16;
const [FEWEST_STROKES, MOST_STROKES] = [48, 1536];
// Steps that cover a square evenly, and never fall in with a tiled pattern.
const [STEP_X, STEP_Y] = [0.7548776662466927, 0.5698402909980532];

function spread(nth: number, step: number, places: number): number {
  return Math.floor(((0.5 + nth * step) % 1) * places);
}

export function sampleOf({ data, width, height, channels }: Raster): Sample {
  const strokeLength = Math.min(LONGEST_STROKE, Math.max(width, height));
  const strokes = Math.min(MOST_STROKES, FEWEST_STROKES + Math.floor((width * height) / 160));
  const pixels = new Uint8Array(strokes * strokeLength * 4);
  const shift = data.BYTES_PER_ELEMENT === 2 ? 8 : 0;
  const colourStep = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  for (let nth = 0, to = 0; nth < strokes; nth++) {
    const down = width < strokeLength || (nth % 2 === 1 && height >= strokeLength);
    const x = spread(nth, STEP_X, down ? width : width - strokeLength + 1);
    const y = spread(nth, STEP_Y, down ? height - strokeLength + 1 : height);
    const stride = down ? width * channels : channels;
    for (let step = 0, from = (y * width + x) * channels; step < strokeLength; step++, from += stride) {
      pixels[to++] = data[from]! >> shift;
      pixels[to++] = data[from + colourStep]! >> shift;
      pixels[to++] = data[from + 2 * colourStep]! >> shift;
      pixels[to++] = hasAlpha ? data[from + channels - 1]! >> shift : 255;
    }
  }
  return { pixels, strokeLength };
}
