import { maxOf } from '../../pixels.ts';
import type { FloatImage, Raster } from '../../raster.ts';
import { lightOf } from '../../srgb.ts';

/** The most that the HDR codecs hold. Given more, the encoder would scale down all that it has in hand. */
export const BRIGHTEST = 65216;

/** For an ordinary image that is to be in an HDR codec. */
export function floatsOf(raster: Raster, isPicture: boolean): FloatImage {
  const { data, width, height, channels } = raster;
  const max = maxOf(raster);
  const table = new Float32Array(max + 1).map((_, value) => (isPicture ? lightOf(value / max) : value / max));
  const planes = Array.from({ length: channels }, (_, channel) =>
    new Float32Array(width * height).map((_zero, texel) => table[data[texel * channels + channel]!]!),
  );
  return { planes, width, height, premultiplied: false, isHalf: false };
}

/** Brings light within what the HDR codecs hold. Not-a-number becomes black. */
export function withinHdrRange(image: FloatImage): { image: FloatImage; isClipped: boolean } {
  let isClipped = false;
  const fitted = (value: number): number => {
    isClipped ||= value > BRIGHTEST;
    return value > 0 ? Math.min(value, BRIGHTEST) : 0;
  };
  const planes = image.planes.map((plane) =>
    plane.every((value) => value === fitted(value)) ? plane : plane.map(fitted),
  );
  return { image: { ...image, planes }, isClipped };
}
