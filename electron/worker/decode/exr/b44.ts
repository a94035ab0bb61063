import { floatOfHalf, halfOf } from '../../half.ts';
import { wrongLength } from '../faults.ts';
import { copyOf, patchBytes, type Patch, type Values } from './block.ts';
import { HALF } from './header.ts';

const FLAT_SHIFT = 13;
const [FLAT_BYTES, FULL_BYTES] = [3, 14];

/** Fills 4×4 values, column by column, from a first one and fifteen 6-bit differences. Returns the bytes used. */
function readSquare(packed: Buffer, at: number, square: Uint16Array): number {
  const shift = packed[at + 2]! >> 2;
  const length = shift >= FLAT_SHIFT ? FLAT_BYTES : FULL_BYTES;
  if (at + length > packed.length) throw wrongLength();
  square.fill(packed.readUInt16BE(at));
  for (let nth = 1, bit = 22; length === FULL_BYTES && nth < 16; nth++, bit += 6) {
    const byte = at + (bit >> 3);
    const difference = (((packed[byte]! << 8) | packed[byte + 1]!) >> (10 - (bit & 7))) & 63;
    square[nth] = square[nth < 4 ? nth - 1 : nth - 4]! + ((difference - 32) << shift);
  }
  return length;
}

/** Halves are stored so that they sort as whole numbers do. */
function halfOfStored(stored: number, perceptual: boolean): number {
  const half = stored & 0x8000 ? stored & 0x7fff : ~stored & 0xffff;
  if (!perceptual) return half;
  const value = floatOfHalf[half]!;
  return value >= 0 && value < Infinity ? halfOf(8 * Math.log(value)) : 0;
}

export function decodeB44(packed: Buffer, patches: Patch[]): Values[] {
  const square = new Uint16Array(16);
  let from = 0;
  return patches.map((patch) => {
    if (patch.type !== HALF) return copyOf(packed.subarray(from, (from += patchBytes(patch))), patch);
    const { columns, rows, perceptual } = patch;
    const halves = new Uint16Array(columns * rows);
    for (let top = 0; top < rows; top += 4) {
      for (let left = 0; left < columns; left += 4) {
        from += readSquare(packed, from, square);
        for (let nth = 0; nth < 16; nth++) {
          const x = left + (nth >> 2);
          const y = top + (nth & 3);
          if (x < columns && y < rows) halves[y * columns + x] = halfOfStored(square[nth]!, perceptual);
        }
      }
    }
    return halves;
  });
}
