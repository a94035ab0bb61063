import { corrupt, incomplete, requireLength } from '../faults.ts';
import type { ExrHeader, Part } from './header.ts';

/** A band of rows or a tile, as stored. */
export interface Chunk {
  left: number;
  top: number;
  width: number;
  height: number;
  packed: Buffer;
}

/** A deep chunk has three sizes of 8 bytes each, which are kept at the start of `packed`. */
export const DEEP_SIZES_BYTES = 24;

export function sizeAt(bytes: Buffer, at: number): number {
  return bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;
}

/** For the chunk at `offset`. They may be past the end of the file. */
function boundsOf(
  bytes: Buffer,
  offset: number,
  numbered: boolean,
  { tile, deep }: Part,
): [start: number, end: number] {
  const sizes = offset + (numbered ? 4 : 0) + (tile ? 16 : 4);
  if (sizes + (deep ? DEEP_SIZES_BYTES : 4) > bytes.length) return [sizes, Infinity];
  if (deep) return [sizes, sizes + DEEP_SIZES_BYTES + sizeAt(bytes, sizes) + sizeAt(bytes, sizes + 8)];
  return [sizes + 4, sizes + 4 + bytes.readUInt32LE(sizes)];
}

/** The levels and parts that are not read must be there too. The tables of offsets run up to the first chunk. */
export function requireAllChunks(bytes: Buffer, { parts, numbered }: ExrHeader): void {
  const strays: number[] = [];
  let reachesEnd = false;
  for (let at = parts[0]!.table, first = Infinity, nth = 0; at + 8 <= first; at += 8) {
    requireLength(bytes, at + 8);
    if (at === parts[nth + 1]?.table) nth++;
    const offset = sizeAt(bytes, at);
    // The table is filled in last, so a save that was stopped leaves zeros.
    if (offset === 0) throw incomplete();
    first = Math.min(first, offset);
    const [, end] = boundsOf(bytes, offset, numbered, parts[nth]!);
    reachesEnd ||= end === bytes.length;
    if (end > bytes.length) strays.push(offset);
    if (strays.length > 1) throw incomplete();
  }
  if (strays.length === 0) return;
  throw reachesEnd && strays[0] !== bytes.length ? corrupt('a block of pixels lies outside it') : incomplete();
}

/** Of the largest level, which comes first in the table. */
export function* chunksOf(bytes: Buffer, numbered: boolean, part: Part, rows: number): Generator<Chunk> {
  const { width, height } = part.tile ?? { width: part.width, height: rows };
  let entry = part.table;
  for (let top = 0; top < part.height; top += height) {
    for (let left = 0; left < part.width; left += width, entry += 8) {
      const offset = sizeAt(bytes, entry);
      const [start, end] = boundsOf(bytes, offset, numbered, part);
      const place = part.tile ? [left / width, top / height, 0, 0] : [part.top + top];
      const isInPlace = (value: number, nth: number): boolean =>
        bytes.readInt32LE(offset + (numbered ? 4 : 0) + nth * 4) === value;
      if (end > bytes.length || !place.every(isInPlace)) throw corrupt('a block of pixels is out of place');
      yield {
        left,
        top,
        width: Math.min(width, part.width - left),
        height: Math.min(height, part.height - top),
        packed: bytes.subarray(start, end),
      };
    }
  }
}
