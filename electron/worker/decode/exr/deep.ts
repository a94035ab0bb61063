import { wrongLength } from '../faults.ts';
import { blockBytes, copyAsFloats, patchesOf, splitRows, type Values } from './block.ts';
import { DEEP_SIZES_BYTES, sizeAt, type Chunk } from './chunks.ts';
import type { Compression } from './compressions.ts';
import type { Channel } from './header.ts';

/** One row, with the samples of each pixel laid over one another, the first in front. */
export function flattenDeepRow({ packed, width }: Chunk, channels: Channel[], { unpack }: Compression): Values[] {
  const expand = (bytes: Uint8Array, length: number): Uint8Array =>
    bytes.length === length ? bytes : unpack!(bytes, length);
  const countsEnd = DEEP_SIZES_BYTES + sizeAt(packed, 0);
  const ends = new Uint32Array(new Uint8Array(expand(packed.subarray(DEEP_SIZES_BYTES, countsEnd), width * 4)).buffer);
  const total = ends[width - 1]!;
  const patches = patchesOf(channels, 0, total, 1);
  const length = blockBytes(patches);
  if (length !== sizeAt(packed, 16) || ends.some((end, x) => end < (ends[x - 1] ?? 0))) throw wrongLength();
  const samples = splitRows(expand(packed.subarray(countsEnd), length), patches).map((values) => {
    const floats = new Float32Array(total);
    copyAsFloats(values, floats, 0);
    return floats;
  });
  const alpha = samples[channels.findIndex(({ name }) => name === 'A')];
  return samples.map((values) => {
    const row = new Float32Array(width);
    for (let x = 0, at = 0; x < width; x++) {
      for (let showing = 1; at < ends[x]!; at++) {
        if (showing > 0) row[x]! += values[at]! * showing;
        showing *= 1 - (alpha?.[at] ?? 1);
      }
    }
    return row;
  });
}
