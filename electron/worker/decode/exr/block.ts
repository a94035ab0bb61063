import { floatOfHalf } from '../../half.ts';
import { wrongLength } from '../faults.ts';
import { FLOAT, HALF, type Channel } from './header.ts';

/** One channel's share of a chunk. */
export interface Patch extends Channel {
  columns: number;
  rows: number;
  /** Rows of the chunk before the first that has samples of this channel. */
  skipped: number;
}

/** The values of a patch. A `Uint16Array` holds the bits of half floats. */
export type Values = Uint16Array | Uint32Array | Float32Array;

/** Gives the values of each patch. */
export type Codec = (packed: Buffer, patches: Patch[]) => Values[];

export const sampleBytes = ({ type }: Channel): number => (type === HALF ? 2 : 4);
export const patchBytes = (patch: Patch): number => patch.columns * patch.rows * sampleBytes(patch);
export const blockBytes = (patches: Patch[]): number => patches.reduce((sum, patch) => sum + patchBytes(patch), 0);

export function patchesOf(channels: Channel[], top: number, width: number, height: number): Patch[] {
  return channels.map((channel) => {
    const { xStep, yStep } = channel;
    const skipped = (yStep - (top % yStep)) % yStep;
    return { ...channel, columns: width / xStep, rows: Math.ceil((height - skipped) / yStep), skipped };
  });
}

export function allocate({ type, columns, rows }: Patch): Values {
  return new (type === HALF ? Uint16Array : type === FLOAT ? Float32Array : Uint32Array)(columns * rows);
}

export function bytesOf(values: Values): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/** For a patch whose rows follow one another from the start of `bytes`. */
export function copyOf(bytes: Uint8Array, patch: Patch): Values {
  if (bytes.length < patchBytes(patch)) throw wrongLength();
  const values = allocate(patch);
  bytesOf(values).set(bytes.subarray(0, values.byteLength));
  return values;
}

/** In the order of the file: for each row of pixels, each channel that has samples there. */
export function forEachRow(patches: Patch[], visit: (patch: Patch, nth: number, row: number) => void): void {
  const height = patches.reduce(
    (most, { rows, yStep, skipped }) => Math.max(most, (rows - 1) * yStep + skipped + 1),
    0,
  );
  for (let y = 0; y < height; y++) {
    for (const [nth, patch] of patches.entries()) {
      if (y % patch.yStep === patch.skipped) visit(patch, nth, (y - patch.skipped) / patch.yStep);
    }
  }
}

/** The layout of an uncompressed chunk. */
export function splitRows(bytes: Uint8Array, patches: Patch[]): Values[] {
  if (bytes.length !== blockBytes(patches)) throw wrongLength();
  const values = patches.map(allocate);
  const targets = values.map(bytesOf);
  let from = 0;
  forEachRow(patches, (patch, nth, row) => {
    const length = patch.columns * sampleBytes(patch);
    targets[nth]!.set(bytes.subarray(from, (from += length)), row * length);
  });
  return values;
}

export function copyAsFloats(values: Values, into: Float32Array, to: number): void {
  if (!(values instanceof Uint16Array)) return into.set(values, to);
  for (let at = 0; at < values.length; at++) into[to + at] = floatOfHalf[values[at]!]!;
}
