import { openImage } from '../../electron/worker/decode/open-image.ts';
import type { Raster } from '../../electron/worker/raster.ts';
import { detectRole } from '../../electron/worker/role/detect-role.ts';
import { sharp } from '../../electron/worker/sharp.ts';
import { extensionOf } from '../../shared/formats.ts';
import { nameHint } from '../../shared/plan/name-hint.ts';
import { paint } from './images.ts';

/** Rounds to 8 or 16 bits. */
export function painted(width, height, pixelAt, bits = 8) {
  return paint(width, height, (x, y) => pixelAt(x, y).map(Math.round), bits === 8 ? Uint8Array : Uint16Array);
}

/** From 0 to 1, and the same on every run. */
export function grain(x: number, y: number, seed = 0): number {
  return Math.abs(Math.sin(x * 12.9898 + y * 78.233 + seed * 37.719) * 43758.5453) % 1;
}

export function sharpOf({ data, width, height, channels }: Raster): ReturnType<typeof sharp> {
  return sharp(data, { raw: { width, height, channels } });
}

export async function decoded(bytes: Buffer, name = 'image'): Promise<Raster> {
  return (await openImage(bytes, extensionOf(name))).read();
}

export async function storedValues(bytes: Buffer): Promise<number[]> {
  return [...(await decoded(bytes)).data];
}

export async function shown(bytes: Buffer, name = 'image'): Promise<Raster> {
  const image = await openImage(bytes, extensionOf(name));
  return (image.readSrgb ?? image.read)();
}

export function largestDifference(first: ArrayLike<number>, second: ArrayLike<number>): number {
  if (first.length !== second.length) return Infinity;
  let largest = 0;
  for (let at = 0; at < first.length; at++) largest = Math.max(largest, Math.abs(first[at]! - second[at]!));
  return largest;
}

export const opened = (bytes: Buffer, name: string) => openImage(bytes, extensionOf(name));
export const roleOf = (name: string, raster: Raster) =>
  detectRole(nameHint(name) ?? null, { format: extensionOf(name) }, raster);
