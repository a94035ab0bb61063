import type { Sharp } from 'sharp';
import type { Raster, Samples } from './raster.ts';
import { sharp } from './sharp.ts';

export const depthOf = ({ data }: Raster): 8 | 16 => (data instanceof Uint16Array ? 16 : 8);
export const maxOf = (raster: Raster): number => 2 ** depthOf(raster) - 1;
export const framesOf = (raster: Raster): number => raster.animation?.delays.length ?? 1;
export const hasAlphaChannel = ({ channels }: Raster): boolean => channels % 2 === 0;

export function allocateLike({ data }: Raster, length: number): Samples {
  return data instanceof Uint16Array ? new Uint16Array(length) : new Uint8Array(length);
}

/** V8 compiles a function that is called for each row once, and one loop over a whole picture again and again. */
export function forEachRow({ data, width, channels }: Raster, work: (start: number, end: number) => void): void {
  for (let start = 0; start < data.length; start += width * channels) work(start, start + width * channels);
}

function isTranslucent(raster: Raster): boolean {
  if (!hasAlphaChannel(raster)) return false;
  const { data, channels } = raster;
  const opaque = maxOf(raster);
  for (let at = channels - 1; at < data.length; at += channels) if (data[at] !== opaque) return true;
  return false;
}

/** False where every invisible pixel is plain black, which is what programs write when they have no colour to keep. */
export function hidesColour(raster: Raster): boolean {
  if (!hasAlphaChannel(raster)) return false;
  const { data, channels } = raster;
  for (let alpha = channels - 1; alpha < data.length; alpha += channels) {
    if (data[alpha] !== 0) continue;
    for (let at = alpha - channels + 1; at < alpha; at++) if (data[at] !== 0) return true;
  }
  return false;
}

export function frameOf(raster: Raster, index: number): Raster {
  const { width, height, channels } = raster;
  const length = width * height * channels;
  return { width, height, channels, data: raster.data.subarray(index * length, (index + 1) * length) };
}

/** Copies out `count` neighbouring channels. */
export function channelsOf(raster: Raster, first: number, count: 1 | 3, into?: Samples): Raster {
  const { data, channels } = raster;
  const length = (data.length / channels) * count;
  const out = into?.subarray(0, length) ?? allocateLike(raster, length);
  for (let from = first, to = 0; to < length; from += channels, to += count) {
    out[to] = data[from]!;
    if (count === 1) continue;
    out[to + 1] = data[from + 1]!;
    out[to + 2] = data[from + 2]!;
  }
  return { ...raster, data: out, channels: count };
}

/** Drops an alpha channel that says nothing, in place, so that it costs neither time nor bytes. */
export function withoutIdleAlpha(raster: Raster): Raster {
  if (!hasAlphaChannel(raster) || isTranslucent(raster)) return raster;
  return channelsOf(raster, 0, raster.channels === 4 ? 3 : 1, raster.data);
}

/** Rounds, where libvips would truncate. */
export function to8Bits(raster: Raster): Raster {
  const { data } = raster;
  if (!(data instanceof Uint16Array)) return raster;
  const out = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++) out[at] = (data[at]! + 128) / 257;
  return { ...raster, data: out };
}

export function spaceOf(raster: Raster): string {
  if (raster.channels < 3) return depthOf(raster) === 16 ? 'grey16' : 'b-w';
  return depthOf(raster) === 16 ? 'rgb16' : 'srgb';
}

export function pipelineOf(raster: Raster): Sharp {
  const { data, width, height, channels } = raster;
  const pages = raster.animation ? { height: height * framesOf(raster), pageHeight: height } : { height };
  return sharp(data, { raw: { width, channels, ...pages }, limitInputPixels: false, animated: !!raster.animation });
}

/** Never the Buffer itself: V8 compiles each loop over pixels again for every kind of array that it meets. */
export function samplesIn({ buffer, byteOffset, length }: Buffer, isDeep: boolean): Samples {
  return isDeep ? new Uint16Array(buffer, byteOffset, length / 2) : new Uint8Array(buffer, byteOffset, length);
}

/** The pixels at the end of a pipeline, in the depth and channels of `like`. Grey with alpha comes back as RGBA. */
export async function rasterOf(pipeline: Sharp, like: Raster): Promise<Raster> {
  const isDeep = depthOf(like) === 16;
  const { data, info } = await pipeline
    .toColourspace(spaceOf(like.channels === 2 ? { ...like, channels: 4 } : like))
    .raw({ depth: isDeep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  return { data: samplesIn(data, isDeep), width: info.width, height: info.height, channels: info.channels };
}
