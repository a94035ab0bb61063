import type { Size } from '../../../shared/model.ts';
import { allocateLike, channelsOf, hasAlphaChannel, pipelineOf, rasterOf, spaceOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';

export type Resizer = (size: Size) => Promise<Raster>;

function filtered(raster: Raster, { width, height }: Size): Promise<Raster> {
  return rasterOf(
    pipelineOf(raster).pipelineColourspace(spaceOf(raster)).resize(width, height, { fit: 'fill' }),
    raster,
  );
}

function interleave(colour: Raster, alpha: Raster): Raster {
  const count = colour.channels;
  const out = allocateLike(colour, colour.data.length + alpha.data.length);
  for (let pixel = 0, from = 0, to = 0; pixel < alpha.data.length; pixel++) {
    for (let channel = 0; channel < count; channel++) out[to++] = colour.data[from++]!;
    out[to++] = alpha.data[pixel]!;
  }
  return { ...colour, data: out, channels: count === 1 ? 2 : 4 };
}

/** Filters colour and alpha apart, so that neither bears on the other. */
export function asNumbers(raster: Raster): Resizer {
  if (!hasAlphaChannel(raster)) return (size) => filtered(raster, size);
  return async (size) => {
    // Seen as one wide grey image, it shrinks downward with no channel touching another, and then is cheap to split.
    const width = raster.width * raster.channels;
    const { data } = await filtered({ ...raster, width, channels: 1 }, { width, height: size.height });
    const squat = { ...raster, data, height: size.height };
    const planes = [
      channelsOf(squat, 0, raster.channels === 4 ? 3 : 1),
      channelsOf(squat, raster.channels - 1, 1),
    ] as const;
    return interleave(...(await Promise.all([filtered(planes[0], size), filtered(planes[1], size)])));
  };
}
