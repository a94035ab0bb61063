import { forEachRow, hasAlphaChannel, maxOf } from '../pixels.ts';
import type { Raster, Samples } from '../raster.ts';
import { lightOf, srgbOf } from '../srgb.ts';

const lightTables = new Map<number, Uint16Array>();
let srgbTable: Uint8Array | undefined;

export function lightTableFor(raster: Raster): Uint16Array {
  const max = maxOf(raster);
  const table = lightTables.get(max) ?? new Uint16Array(max + 1).map((_, value) => lightOf(value / max) * 65535 + 0.5);
  lightTables.set(max, table);
  return table;
}

export const srgbOfLight = (): Uint8Array =>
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

/** In 16 bits, with alpha as it was. */
export function toLight(raster: Raster): Raster {
  const [table, data] = [lightTableFor(raster), new Uint16Array(raster.data.length)];
  forEachRow(raster, (start, end) => {
    lookUpLight(raster.data, table, data, start, end);
    if (hasAlphaChannel(raster)) scaleAlpha(raster, 65535 / maxOf(raster), data, start, end);
  });
  return { ...raster, data };
}

export function toSrgb(light: Raster): Raster {
  const [table, data] = [srgbOfLight(), new Uint8Array(light.data.length)];
  forEachRow(light, (start, end) => {
    lookUpSrgb(light.data, table, data, start, end);
    if (hasAlphaChannel(light)) scaleAlpha(light, 1 / 257, data, start, end);
  });
  return { ...light, data };
}
