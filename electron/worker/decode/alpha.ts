import { channelsOf, hasAlphaChannel } from '../pixels.ts';
import type { OpenedImage, Raster, Samples } from '../raster.ts';

export function fullScale(data: Samples): number {
  return data.BYTES_PER_ELEMENT === 2 ? 65535 : 255;
}

/** Many programs leave a fourth channel at zero, which must not make the picture invisible. */
export function opaqueIfAlphaUnused(raster: Raster): Raster {
  const { data, channels } = raster;
  if (channels % 2 === 1) return raster;
  for (let at = channels - 1; at < data.length; at += channels) if (data[at] !== 0) return raster;
  const opaque = fullScale(data);
  for (let at = channels - 1; at < data.length; at += channels) data[at] = opaque;
  return raster;
}

/** Undoes, in place, a blend with a flat `matte` (0 to 1 a channel). A black one is premultiplied alpha. */
export function removeMatte(data: Samples, matte: number[]): void {
  const full = fullScale(data);
  const colours = matte.length;
  for (let at = 0; at < data.length; at += colours + 1) {
    const alpha = data[at + colours]! / full;
    if (alpha === 0 || alpha === 1) continue;
    for (let channel = 0; channel < colours; channel++) {
      const straight = (data[at + channel]! - matte[channel]! * full * (1 - alpha)) / alpha;
      data[at + channel] = Math.max(0, Math.min(full, Math.round(straight)));
    }
  }
}

export function unpremultiplied(raster: Raster): Raster {
  if (raster.channels === 4) removeMatte(raster.data, [0, 0, 0]);
  return raster;
}

/** For a last channel that a map may use, but that does not make a picture see-through. */
export function withSpareAlpha(image: OpenedImage): OpenedImage {
  const readSrgb = async (): Promise<Raster> => {
    const raster = await (image.readSrgb ?? image.read)();
    return hasAlphaChannel(raster) ? channelsOf(raster, 0, raster.channels === 4 ? 3 : 1, raster.data) : raster;
  };
  return { ...image, readSrgb };
}
