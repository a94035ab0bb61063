import type { Size } from '../../../shared/model.ts';
import { dividedBy } from '../../../shared/plan/sizes.ts';
import { allocateLike } from '../pixels.ts';
import type { Raster } from '../raster.ts';

/** Takes every nth pixel. sharp would premultiply first, and lose the colour under low alpha. */
export function byWholePixels(raster: Raster, size: Size): Raster {
  const { data, channels } = raster;
  const factor = Math.ceil(Math.max(raster.width / size.width, raster.height / size.height));
  const isWhole = (side: keyof Size): boolean => dividedBy(raster, factor)[side] === size[side];
  const sourceOf = (index: number, side: keyof Size): number =>
    Math.min(raster[side] - 1, Math.floor((index + 0.5) * (isWhole(side) ? factor : raster[side] / size[side])));
  const out = allocateLike(raster, size.width * size.height * channels);
  const columns = Int32Array.from({ length: size.width }, (_, x) => sourceOf(x, 'width') * channels);
  for (let y = 0, to = 0; y < size.height; y++) {
    const row = sourceOf(y, 'height') * raster.width * channels;
    for (let x = 0; x < size.width; x++) {
      for (let from = row + columns[x]!, end = from + channels; from < end; from++) out[to++] = data[from]!;
    }
  }
  return { ...size, channels, data: out };
}
