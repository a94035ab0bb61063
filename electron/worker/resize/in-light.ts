import type { Sharp } from 'sharp';
import type { Rect } from '../../../shared/covers/model.ts';
import type { Size } from '../../../shared/model.ts';
import { hasAlphaChannel, hidesColour, pipelineOf, rasterOf, spaceOf, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { asNumbers, type Resizer } from './as-numbers.ts';
import { halved } from './halve.ts';
import { lightTableFor, srgbOfLight, toSrgb } from './light.ts';
import { Pyramid } from './pyramid.ts';

/** Past this many samples, libvips converts as it streams: half the speed, but no second copy of the image. */
const LARGEST_COPY = 2 ** 27;

/** libvips gives grey with alpha back as RGBA. */
function withChannels(channels: Raster['channels'], raster: Raster): Raster {
  if (raster.channels === channels) return raster;
  const data = new Uint8Array(raster.data.length / 2);
  for (let at = 0; at < data.length; at++) data[at] = raster.data[2 * at + (at & 1)]!;
  return { ...raster, channels, data };
}

function resized(source: Raster, space: string, { width, height }: Size, part: Rect | undefined): Sharp {
  const pipeline = pipelineOf(source).pipelineColourspace(space);
  if (part) pipeline.extract({ left: part.x, top: part.y, width: part.width, height: part.height });
  // Lanczos rings below black, and what is clipped there comes back as 40% more light in a field of stars.
  return pipeline.resize(width, height, { fit: 'fill', kernel: 'mitchell' });
}

/**
 * Shrinks a picture, or part of one, to 8 bits by averaging light, not its sRGB numbers, which would dim whatever is
 * small and bright. Colour is weighted by alpha, so that what hides under alpha 0 leaves no rim.
 */
export function inLight(raster: Raster): (size: Size, part?: Rect) => Promise<Raster> {
  const pyramid = new Pyramid(raster);
  const narrow: Raster = { ...raster, data: new Uint8Array() };
  return async (size, part) => {
    if (!part && !hasAlphaChannel(raster) && raster.width === 2 * size.width && raster.height === 2 * size.height)
      return halved(raster, lightTableFor(raster), srgbOfLight());
    if (raster.data.length > LARGEST_COPY)
      return withChannels(raster.channels, await rasterOf(resized(to8Bits(raster), 'scrgb', size, part), narrow));
    const [light, area] = pyramid.startFor(size, part);
    return withChannels(raster.channels, toSrgb(await rasterOf(resized(light, spaceOf(light), size, area), light)));
  };
}

/** Where the original has colour under alpha 0, invisible pixels keep its plain average, for engines that filter it. */
export function asColour(raster: Raster): Resizer {
  const resize = inLight(raster);
  if (!hasAlphaChannel(raster)) return (size) => resize(size);
  const plain = hidesColour(raster) ? asNumbers(raster) : undefined;
  return async (size) => {
    const [out, hidden] = await Promise.all([resize(size), plain?.(size).then(to8Bits)]);
    const { data, channels } = out;
    for (let alpha = channels - 1; alpha < data.length; alpha += channels) {
      if (data[alpha] !== 0) continue;
      for (let at = alpha - channels + 1; at < alpha; at++) data[at] = hidden ? hidden.data[at]! : 0;
    }
    return out;
  };
}
