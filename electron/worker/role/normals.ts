import type { Raster } from '../raster.ts';
import { scatteredPixels } from './sample.ts';

/** Whether red, green and blue are the three parts of a unit vector, so that renormalising them does no harm. */
export function holdsUnitVectors(raster: Raster): boolean {
  const pixels = scatteredPixels(raster);
  let unit = 0;
  let blue = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    const length = Math.hypot(pixels[at]! - 127.5, pixels[at + 1]! - 127.5, pixels[at + 2]! - 127.5) / 127.5;
    if (Math.abs(length - 1) < 0.12) unit++;
    if (pixels[at + 2]! > 8) blue++;
  }
  return raster.channels >= 3 && blue > 0 && unit >= 0.8 * (pixels.length / 4);
}
