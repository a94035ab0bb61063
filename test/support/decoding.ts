import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { openImage } from '../../electron/worker/decode/open-image.ts';
import type { Raster } from '../../electron/worker/raster.ts';
import { sharp } from '../../electron/worker/sharp.ts';

export const samplesFolder = resolve(import.meta.dirname, '../../../shared/samples');
export const hasSamples = existsSync(samplesFolder);

/** With as many channels as `paint` gives. */
export function painted(
  width: number,
  height: number,
  paint: (x: number, y: number) => number[],
  bits: 8 | 16 = 8,
): Raster {
  const values = Array.from({ length: width * height }, (_, at) => paint(at % width, Math.floor(at / width)));
  const data = (bits === 8 ? Uint8Array : Uint16Array).from(values.flat().map(Math.round));
  return { data, width, height, channels: values[0]!.length as Raster['channels'] };
}

/** From 0 to 1, and the same on every run. */
export function grain(x: number, y: number, seed = 0): number {
  return Math.abs(Math.sin(x * 12.9898 + y * 78.233 + seed * 37.719) * 43758.5453) % 1;
}

export function sharpOf({ data, width, height, channels }: Raster): ReturnType<typeof sharp> {
  return sharp(data, { raw: { width, height, channels } });
}

export async function decoded(bytes: Buffer, name = 'image'): Promise<Raster> {
  return (await openImage(bytes, name)).read();
}

export async function storedValues(bytes: Buffer): Promise<number[]> {
  return [...(await decoded(bytes)).data];
}

export async function shown(bytes: Buffer, name = 'image'): Promise<Raster> {
  const image = await openImage(bytes, name);
  return (image.readSrgb ?? image.read)();
}

export function largestDifference(first: ArrayLike<number>, second: ArrayLike<number>): number {
  if (first.length !== second.length) return Infinity;
  let largest = 0;
  for (let at = 0; at < first.length; at++) largest = Math.max(largest, Math.abs(first[at]! - second[at]!));
  return largest;
}
