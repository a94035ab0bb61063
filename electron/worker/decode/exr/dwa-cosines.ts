import { floatOfHalf, halfOf } from '../../half.ts';
import { wrongLength } from '../faults.ts';
import type { Patch } from './block.ts';

/** The first term of each 8×8 square, and the others as runs. Each is used up from its `next…` on. */
export interface Terms {
  firsts: Uint16Array;
  nextFirst: number;
  others: Uint16Array;
  nextOther: number;
}

/** In the high byte of a term: the low byte counts zeros, or is 0 to end the square. */
const ZEROS = 0xff;

const diagonalOf = (at: number): number => (at >> 3) + (at & 7);
const zigzag = Uint8Array.from({ length: 64 }, (_, at) => at).toSorted(
  (first, second) =>
    diagonalOf(first) - diagonalOf(second) || (diagonalOf(first) % 2 ? first - second : second - first),
);
const waves = Float64Array.from({ length: 64 }, (_, at) =>
  at < 8 ? Math.sqrt(1 / 8) : Math.cos(((2 * (at & 7) + 1) * (at >> 3) * Math.PI) / 16) / 2,
);
/** Light is stored on a power curve up to 1, and as a logarithm above. */
const lightOfHalf = floatOfHalf.map((value) => {
  const size = Math.abs(value);
  if (!(size < Infinity)) return 0;
  return floatOfHalf[halfOf(Math.sign(value) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1))))]!;
});
const halfway = new Float64Array(64);

export const squaresIn = ({ columns, rows }: Patch): number => Math.ceil(columns / 8) * Math.ceil(rows / 8);

/** Transforms each row into a column, so that twice is the whole transform. */
function sumWaves(from: Float64Array, into: Float64Array): void {
  into.fill(0);
  for (let at = 0; at < 64; at++) {
    const term = from[at]!;
    if (term !== 0) for (let x = 0; x < 8; x++) into[x * 8 + (at >> 3)]! += term * waves[(at & 7) * 8 + x]!;
  }
}

function readSquare(terms: Terms, firstAt: number, square: Float64Array): void {
  square.fill(0);
  square[0] = floatOfHalf[terms.firsts[firstAt]!]!;
  for (let nth = 1; nth < 64;) {
    const term = terms.others[terms.nextOther++];
    if (term === undefined) throw wrongLength();
    if (term >> 8 === ZEROS) nth += term & 255 || 64;
    else square[zigzag[nth++]!] = floatOfHalf[term]!;
  }
  sumWaves(square, halfway);
  sumWaves(halfway, square);
}

/** In place, from Rec. 709 luma and colour differences. */
function toRgb([first, second, third]: Float64Array[]): void {
  for (let at = 0; at < 64; at++) {
    const luma = first![at]!;
    const blue = second![at]!;
    const red = third![at]!;
    first![at] = luma + 1.5747 * red;
    second![at] = luma - 0.1873 * blue - 0.4682 * red;
    third![at] = luma + 1.8556 * blue;
  }
}

/** For one channel, or for red, green and blue together. */
export function decodeCosines(terms: Terms, group: Patch[]): Float32Array[] {
  const { columns, rows, perceptual } = group[0]!;
  const count = squaresIn(group[0]!);
  const curve = perceptual && group.length === 1 ? floatOfHalf : lightOfHalf;
  const planes = group.map(() => new Float32Array(columns * rows));
  const squares = group.map(() => new Float64Array(64));
  for (let top = 0; top < rows; top += 8) {
    for (let left = 0; left < columns; left += 8, terms.nextFirst++) {
      for (const [nth, square] of squares.entries()) readSquare(terms, terms.nextFirst + nth * count, square);
      if (group.length === 3) toRgb(squares);
      for (const [nth, square] of squares.entries()) {
        const plane = planes[nth]!;
        for (let at = 0; at < 64; at++) {
          const x = left + (at & 7);
          const y = top + (at >> 3);
          if (x < columns && y < rows) plane[y * columns + x] = curve[halfOf(square[at]!)]!;
        }
      }
    }
  }
  terms.nextFirst += (group.length - 1) * count;
  return planes;
}
