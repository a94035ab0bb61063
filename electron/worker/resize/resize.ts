import type { Size } from '../../../shared/model.ts';
import type { Role } from '../../../shared/roles.ts';
import {
  allocateLike,
  channelsOf,
  depthOf,
  frameOf,
  framesOf,
  hasAlphaChannel,
  maxOf,
  pipelineOf,
  rasterOf,
  spaceOf,
} from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { holdsUnitVectors } from '../role/normals.ts';

export type Resizer = (size: Size) => Promise<Raster>;

function filtered(raster: Raster, { width, height }: Size): Promise<Raster> {
  return rasterOf(
    pipelineOf(raster).pipelineColourspace(spaceOf(raster)).resize(width, height, { fit: 'fill' }),
    raster,
  );
}

/** Copies whole pixels. sharp would premultiply first, and lose the colour under low alpha. */
function nearest(raster: Raster, size: Size): Raster {
  const { data, channels } = raster;
  const out = allocateLike(raster, size.width * size.height * channels);
  const columns = Int32Array.from(
    { length: size.width },
    (_, x) => Math.floor(((x + 0.5) * raster.width) / size.width) * channels,
  );
  for (let y = 0, to = 0; y < size.height; y++) {
    const row = Math.floor(((y + 0.5) * raster.height) / size.height) * raster.width * channels;
    for (let x = 0; x < size.width; x++) {
      for (let from = row + columns[x]!, end = from + channels; from < end; from++) out[to++] = data[from]!;
    }
  }
  return { ...size, channels, data: out };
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
function channelByChannel(raster: Raster): Resizer {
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

/**
 * Visible pixels take colour weighted by alpha, so that what hides under alpha 0 leaves no rim. Invisible ones keep
 * the plain average, for engines that filter it. The weighting runs in 16 bits: in 8, faint pixels change colour.
 */
function weightedByAlpha(raster: Raster): Resizer {
  const unweighted = channelByChannel(raster);
  const deep: Raster = { ...raster, data: new Uint16Array() };
  const step = depthOf(raster) === 16 ? 1 : 257;
  return async (size) => {
    const weighting = pipelineOf(raster).pipelineColourspace('rgb16').resize(size.width, size.height, { fit: 'fill' });
    const [out, { data: weighted }] = await Promise.all([unweighted(size), rasterOf(weighting, deep)]);
    const { data, channels } = out;
    for (let to = 0, from = 0; to < data.length; to += channels, from += 4) {
      if (data[to + channels - 1]! < step / 257 || weighted[from + 3]! < 128) continue;
      for (let channel = 0; channel < channels - 1; channel++) {
        data[to + channel] = step === 1 ? weighted[from + channel]! : weighted[from + channel]! >> 8;
      }
    }
    return out;
  };
}

/** Averaging unit vectors shortens them, which an engine would light as darker. */
function renormalise(raster: Raster): Raster {
  const { data, channels } = raster;
  const half = maxOf(raster) / 2;
  for (let at = 0; at < data.length; at += channels) {
    const x = data[at]! - half;
    const y = data[at + 1]! - half;
    const z = data[at + 2]! - half;
    const length = Math.sqrt(x * x + y * y + z * z);
    // Black, as between UV islands, is no vector at all.
    if (length > 1.5 * half) continue;
    const scale = half / length;
    data[at] = x * scale + half + 0.5;
    data[at + 1] = y * scale + half + 0.5;
    data[at + 2] = z * scale + half + 0.5;
  }
  return raster;
}

function frameResizer(raster: Raster, role: Role): Resizer {
  if (role === 'pixel') return async (size) => nearest(raster, size);
  if (role === 'color' && hasAlphaChannel(raster)) return weightedByAlpha(raster);
  const resize = channelByChannel(raster);
  return role === 'normal' && holdsUnitVectors(raster) ? async (size) => renormalise(await resize(size)) : resize;
}

async function resizeFrames(raster: Raster, role: Role, size: Size): Promise<Raster> {
  const length = size.width * size.height * raster.channels;
  const data = allocateLike(raster, length * framesOf(raster));
  for (let index = 0; index < framesOf(raster); index++) {
    data.set((await frameResizer(frameOf(raster, index), role)(size)).data, index * length);
  }
  return { ...raster, width: size.width, height: size.height, data };
}

/** Shrinks one image, as its role asks, to any number of sizes. Each size is worked out once. */
export function resizerFor(raster: Raster, role: Role): Resizer {
  const results = new Map([[`${raster.width}x${raster.height}`, Promise.resolve(raster)]]);
  let resize: Resizer | undefined = raster.animation && ((size) => resizeFrames(raster, role, size));
  return ({ width, height }) => {
    const key = `${width}x${height}`;
    const result = results.get(key) ?? (resize ??= frameResizer(raster, role))({ width, height });
    results.set(key, result);
    return result;
  };
}
