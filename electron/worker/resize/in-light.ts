import type { Sharp } from 'sharp';
import type { Rect } from '../../../shared/covers/model.ts';
import type { Size } from '../../../shared/model.ts';
import { forEachRow, hasAlphaChannel, hidesColour, maxOf, pipelineOf, rasterOf, spaceOf, to8Bits } from '../pixels.ts';
import type { Raster, Samples } from '../raster.ts';
import { lightOf, srgbOf } from '../srgb.ts';
import { asNumbers, type Resizer } from './as-numbers.ts';
import { halved } from './halve.ts';
import { pyramidOf } from './pyramid.ts';

/** Past this many samples, libvips converts as it streams: half the speed, but no second copy of the image. */
const LARGEST_COPY = 2 ** 27;

const lightTables = new Map<number, Uint16Array>();
let srgbTable: Uint8Array | undefined;

function lightTableFor(raster: Raster): Uint16Array {
  const max = maxOf(raster);
  const table = lightTables.get(max) ?? new Uint16Array(max + 1).map((_, value) => lightOf(value / max) * 65535 + 0.5);
  lightTables.set(max, table);
  return table;
}

const srgbOfLight = (): Uint8Array =>
  (srgbTable ??= new Uint8Array(65536).map((_, value) => srgbOf(value / 65535) * 255 + 0.5));

function lookUpLight(from: Samples, table: Uint16Array, into: Uint16Array, start: number, end: number): void {
  for (let at = start; at < end; at++) into[at] = table[from[at]!]!;
}

function lookUpSrgb(from: Samples, table: Uint8Array, into: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; at++) into[at] = table[from[at]!]!;
}

function scaleAlpha({ data, channels }: Raster, factor: number, into: Samples, start: number, end: number): void {
  for (let at = start + channels - 1; at < end; at += channels) into[at] = data[at]! * factor + 0.5;
}

function toLight(raster: Raster): Raster {
  const [table, data] = [lightTableFor(raster), new Uint16Array(raster.data.length)];
  forEachRow(raster, (start, end) => {
    lookUpLight(raster.data, table, data, start, end);
    if (hasAlphaChannel(raster)) scaleAlpha(raster, 65535 / maxOf(raster), data, start, end);
  });
  return { ...raster, data };
}

function toSrgb(light: Raster): Raster {
  const [table, data] = [srgbOfLight(), new Uint8Array(light.data.length)];
  forEachRow(light, (start, end) => {
    lookUpSrgb(light.data, table, data, start, end);
    if (hasAlphaChannel(light)) scaleAlpha(light, 1 / 257, data, start, end);
  });
  return { ...light, data };
}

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
  let light: Raster | undefined;
  let pyramid: ReturnType<typeof pyramidOf> | undefined;
  const narrow: Raster = { ...raster, data: new Uint8Array() };
  return async (size, part) => {
    if (!part && !hasAlphaChannel(raster) && raster.width === 2 * size.width && raster.height === 2 * size.height)
      return halved(raster, lightTableFor(raster), srgbOfLight());
    if (raster.data.length > LARGEST_COPY)
      return withChannels(raster.channels, await rasterOf(resized(to8Bits(raster), 'scrgb', size, part), narrow));
    light ??= toLight(raster);
    const [source, area] = part ? (pyramid ??= pyramidOf(light))(size, part) : [light];
    return withChannels(raster.channels, toSrgb(await rasterOf(resized(source, spaceOf(light), size, area), light)));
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
