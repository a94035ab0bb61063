import type { Raster } from '../raster.ts';

/**
 * Short strokes of neighbouring pixels from all over the image and all its frames, across and down by turns.
 * Each pixel is red, green, blue and alpha from 0 to 255, whatever the raster's depth and channels.
 */
export interface Sample {
  pixels: Uint8Array;
  /** Pixels in each stroke. */
  strokeLength: number;
  /** For each stroke, the ninth of the image that it starts in. */
  regions: Uint8Array;
}

export const REGIONS = 9;
const [SHORTEST_STROKE, LONGEST_STROKE] = [4, 16];
const [FEWEST_STROKES, MOST_STROKES] = [48, 1536];
// Steps that cover a square evenly, and never fall in with a tiled pattern.
const [STEP_X, STEP_Y] = [0.7548776662466927, 0.5698402909980532];

/** The nth of a run of places that is spread evenly below `places`. */
export function spread(nth: number, places: number, step = 0.6180339887498949): number {
  return Math.floor(((0.5 + nth * step) % 1) * places);
}

/** With `aside`, every stroke lies that many lines from its usual place, where there is room. */
export function sampleOf({ data, width, height, channels, animation }: Raster, aside = 0): Sample {
  const frames = animation ? Math.floor(data.length / (width * height * channels)) : 1;
  // A bar may change only across its short side, so strokes must fit that way too.
  const short = Math.min(width, height);
  const strokeLength = Math.min(LONGEST_STROKE, short < SHORTEST_STROKE ? Math.max(width, height) : short);
  const strokes = Math.min(MOST_STROKES, FEWEST_STROKES + Math.floor((width * height * frames) / 160));
  const pixels = new Uint8Array(strokes * strokeLength * 4);
  const regions = new Uint8Array(strokes);
  const shift = data.BYTES_PER_ELEMENT === 2 ? 8 : 0;
  const colourStep = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  for (let nth = 0, to = 0; nth < strokes; nth++) {
    const down = width < strokeLength || (nth % 2 === 1 && height >= strokeLength);
    const [columns, rows] = down ? [width, height - strokeLength + 1] : [width - strokeLength + 1, height];
    const x = Math.min(columns - 1, spread(nth, columns, STEP_X) + (down ? aside : 0));
    const y = Math.min(rows - 1, spread(nth, rows, STEP_Y) + (down ? 0 : aside));
    regions[nth] = 3 * spread(nth, 3, STEP_Y) + spread(nth, 3, STEP_X);
    const stride = down ? width * channels : channels;
    let from = ((spread(nth, frames) * height + y) * width + x) * channels;
    for (let step = 0; step < strokeLength; step++, from += stride) {
      pixels[to++] = data[from]! >> shift;
      pixels[to++] = data[from + colourStep]! >> shift;
      pixels[to++] = data[from + 2 * colourStep]! >> shift;
      pixels[to++] = hasAlpha ? data[from + channels - 1]! >> shift : 255;
    }
  }
  return { pixels, strokeLength, regions };
}
