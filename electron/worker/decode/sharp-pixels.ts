import type { Sharp, SharpOptions } from 'sharp';
import { samplesIn } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { sharp } from '../sharp.ts';

/** Our own limits are checked from the header, so sharp's lower ones are lifted. */
export function load(bytes: Buffer, options: SharpOptions = {}): Sharp {
  return sharp(bytes, {
    limitInputPixels: false,
    limitInputChannels: false,
    unlimited: true,
    autoOrient: true,
    ...options,
  });
}

/** As a `Raster`, but with any number of channels. */
export type WidePixels = Omit<Raster, 'channels'> & { channels: number };

/** The frames of an animation come as one tall picture. */
export async function widePixelsOf(image: Sharp, space: string, deep = space.endsWith('16')): Promise<WidePixels> {
  const { data: bytes, info } = await image
    .toColourspace(space)
    .raw({ depth: deep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  return { data: samplesIn(bytes, deep), width, height, channels };
}

/** In place: the first `colours` channels, and the one at `alpha` if that is given. */
export function narrowed(pixels: WidePixels, colours: number, alpha: number | undefined): WidePixels {
  const { data, channels } = pixels;
  const kept = colours + (alpha === undefined ? 0 : 1);
  if (kept >= channels) return pixels;
  let to = 0;
  for (let from = 0; from < data.length; from += channels) {
    for (let channel = 0; channel < colours; channel++) data[to++] = data[from + channel]!;
    if (alpha !== undefined) data[to++] = data[from + alpha]!;
  }
  return { ...pixels, data: data.subarray(0, to), channels: kept };
}

/** For a picture of at most four channels. */
export function pixelsOf(image: Sharp, space: 'b-w' | 'srgb' | 'grey16' | 'rgb16'): Promise<Raster> {
  return widePixelsOf(image, space) as Promise<Raster>;
}

/** sharp skips the profile of 16-bit grey, so that is narrowed first. */
export function srgbPixelsOf(image: Sharp, grey: boolean): Promise<Raster> {
  return pixelsOf(grey ? image.pipelineColourspace('b-w') : image, 'srgb');
}
