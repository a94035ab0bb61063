import type { Texels } from './encode-blocks.ts';

/** Closes up blocks of `length` samples in place, leaving one of each run of equal ones. Returns the runs' lengths. */
export function dropRepeats(texels: Texels, length: number): Int32Array {
  const words = new Int32Array(texels.buffer, texels.byteOffset, texels.byteLength / 4);
  const step = (length * texels.BYTES_PER_ELEMENT) / 4;
  const counts = new Int32Array(words.length / step).fill(1);
  let last = 0;
  for (let at = step; at < words.length; at += step) {
    let same = 0;
    for (const kept = last * step; same < step && words[at + same] === words[kept + same];) same++;
    if (same === step) counts[last]!++;
    else
      for (let to = ++last * step, word = to === at ? step : 0; word < step; word++)
        words[to + word] = words[at + word]!;
  }
  return counts.subarray(0, last + 1);
}

/** Gives each encoded block as many times as `counts` says. */
export function withRepeats(blocks: Uint8Array, counts: Int32Array): Uint8Array {
  const total = counts.reduce((sum, count) => sum + count);
  if (total === counts.length) return blocks;
  // A copy, since words must be aligned.
  const words = new Int32Array(new Uint8Array(blocks).buffer);
  const step = words.length / counts.length;
  const out = new Int32Array(total * step);
  for (let block = 0, to = 0; block < counts.length; block++)
    for (let left = counts[block]!; left > 0; left--)
      for (let from = block * step, end = from + step; from < end; from++) out[to++] = words[from]!;
  return new Uint8Array(out.buffer);
}
