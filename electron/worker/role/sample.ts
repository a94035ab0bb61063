import type { Raster } from '../raster.ts';

/** Red, green, blue and alpha of some pixels, each from 0 to 255 whatever the raster's depth and channels. */
export type Rgba = Uint8Array;

const GOLDEN_X = 0.7548776662466927;
const GOLDEN_Y = 0.5698402909980532;

/** The nth of a sequence of places that covers the image evenly and never falls in step with a tiled pattern. */
export function spreadX(nth: number, width: number): number {
  const turns = 0.5 + nth * GOLDEN_X;
  return Math.floor((turns - Math.floor(turns)) * width);
}

export function spreadY(nth: number, height: number): number {
  const turns = 0.5 + nth * GOLDEN_Y;
  return Math.floor((turns - Math.floor(turns)) * height);
}

/** Copies the pixel at `index` of the raster to pixel `slot` of `into`. */
export function copyPixel({ data, channels }: Raster, index: number, into: Rgba, slot: number): void {
  const shift = data.BYTES_PER_ELEMENT === 2 ? 8 : 0;
  const step = channels < 3 ? 0 : 1;
  const from = index * channels;
  const to = slot * 4;
  into[to] = data[from]! >> shift;
  into[to + 1] = data[from + step]! >> shift;
  into[to + 2] = data[from + 2 * step]! >> shift;
  into[to + 3] = channels % 2 === 0 ? data[from + channels - 1]! >> shift : 255;
}

/** Pixels from all over the first frame: few for an icon, and never more than some thousands. */
export function scatteredPixels(raster: Raster): Rgba {
  const { width, height } = raster;
  const area = width * height;
  const count = Math.min(area, 4096, 256 + (area >> 6));
  const pixels = new Uint8Array(count * 4);
  for (let nth = 0; nth < count; nth++) {
    copyPixel(raster, count === area ? nth : spreadY(nth, height) * width + spreadX(nth, width), pixels, nth);
  }
  return pixels;
}
