import { inflateSync } from 'node:zlib';
import { MiB } from '../../../shared/numbers.ts';
import { wrongLength } from './faults.ts';

/** Checks the stream's checksum, and stops as soon as it gives more than it should. */
export function inflateAtMost(packed: Uint8Array, length: number): Buffer {
  const chunkSize = Math.min(64 + length, 16 * MiB);
  return inflateSync(packed, { maxOutputLength: Math.max(1, length), chunkSize });
}

export function inflateExactly(packed: Uint8Array, length: number): Buffer {
  const bytes = inflateAtMost(packed, length);
  if (bytes.length !== length) throw wrongLength();
  return bytes;
}
