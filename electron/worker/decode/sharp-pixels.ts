import type { Sharp, SharpOptions } from 'sharp';
import type { Raster, Samples } from '../raster.ts';
import { sharp } from '../sharp.ts';

/** Our own limits are checked from the header, so sharp's lower ones are lifted. */
export function load(bytes: Buffer, options: SharpOptions = {}): Sharp {
  return sharp(bytes, { limitInputPixels: false, unlimited: true, autoOrient: true, ...options });
}

/** In place. A TIFF may carry saved selections after its alpha. */
function firstFourChannels(data: Samples, channels: number): Samples {
  const pixels = data.length / channels;
  for (let from = 0, to = 0; from < data.length; from += channels) {
    for (let channel = 0; channel < 4; channel++) data[to++] = data[from + channel]!;
  }
  return data.subarray(0, pixels * 4);
}

/** The frames of an animation come as one tall picture. */
export async function pixelsOf(image: Sharp, space: 'b-w' | 'srgb' | 'grey16' | 'rgb16'): Promise<Raster> {
  const deep = space.endsWith('16');
  const { data: bytes, info } = await image
    .toColourspace(space)
    .raw({ depth: deep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  const data = deep ? new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2) : bytes;
  return channels > 4
    ? { data: firstFourChannels(data, channels), width, height, channels: 4 }
    : { data, width, height, channels };
}

/** sharp skips the profile of 16-bit grey, so that is narrowed first. */
export function srgbPixelsOf(image: Sharp, grey: boolean): Promise<Raster> {
  return pixelsOf(grey ? image.pipelineColourspace('b-w') : image, 'srgb');
}
