import { wrongLength } from '../faults.ts';
import { blockBytes, bytesOf, copyOf, patchBytes, sampleBytes, type Patch, type Values } from './block.ts';
import { decodeHuffman } from './huffman.ts';

const BITMAP_BYTES = 8192;

/** Turns an average and a difference back into two values, in place. */
type Unmix = (words: Uint16Array, first: number, second: number) => void;

const unmixSmall: Unmix = (words, first, second) => {
  const difference = (words[second]! << 16) >> 16;
  const value = words[first]! + (difference & 1) + (difference >> 1);
  words[first] = value;
  words[second] = value - difference;
};

const unmixWrapping: Unmix = (words, first, second) => {
  const difference = words[second]!;
  const value = words[first]! - (difference >> 1);
  words[first] = value + difference - 0x8000;
  words[second] = value;
};

/** From the coarsest level to the finest. A sample is `stride` words from the next. */
function undoWavelet(words: Uint16Array, { columns, rows }: Patch, stride: number, unmix: Unmix): void {
  for (let gap = (1 << (31 - Math.clz32(Math.min(columns, rows)))) >> 1; gap >= 1; gap >>= 1) {
    const [right, below] = [gap * stride, gap * stride * columns];
    for (let y = 0; y + gap <= rows; y += 2 * gap) {
      const hasBelow = y + 2 * gap <= rows;
      for (let x = 0, at = y * columns * stride; x + gap <= columns; x += 2 * gap, at += 2 * right) {
        const hasRight = x + 2 * gap <= columns;
        if (hasBelow) unmix(words, at, at + below);
        if (hasBelow && hasRight) {
          unmix(words, at + right, at + right + below);
          unmix(words, at + below, at + right + below);
        }
        if (hasRight) unmix(words, at, at + right);
      }
    }
  }
}

/** The 16-bit words that occur, in order. Zero always counts. */
function wordsInUse(bitmap: Uint8Array, firstByte: number): number[] {
  const words = [0];
  for (let bit = firstByte === 0 ? 1 : 0; bit < bitmap.length * 8; bit++) {
    if (bitmap[bit >> 3]! & (1 << (bit & 7))) words.push(firstByte * 8 + bit);
  }
  return words;
}

export function decodePiz(packed: Buffer, patches: Patch[]): Values[] {
  const [firstByte, lastByte] = [packed.readUInt16LE(0), packed.readUInt16LE(2)];
  if (lastByte >= BITMAP_BYTES) throw wrongLength();
  const bitmapEnd = 4 + Math.max(0, lastByte - firstByte + 1);
  const inUse = Uint16Array.from(wordsInUse(packed.subarray(4, bitmapEnd), firstByte));
  const unmix = inUse.length <= 1 << 14 ? unmixSmall : unmixWrapping;
  const coded = packed.subarray(bitmapEnd + 4, bitmapEnd + 4 + packed.readUInt32LE(bitmapEnd));
  const all = decodeHuffman(coded, blockBytes(patches) / 2);
  let from = 0;
  return patches.map((patch) => {
    const words = all.subarray(from, (from += patchBytes(patch) / 2));
    const stride = sampleBytes(patch) / 2;
    for (let word = 0; word < stride; word++) undoWavelet(words.subarray(word), patch, stride, unmix);
    for (let at = 0; at < words.length; at++) words[at] = inUse[words[at]!]!;
    return copyOf(bytesOf(words), patch);
  });
}
