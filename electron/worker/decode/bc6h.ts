import type { Size } from '../../../shared/model.ts';
import { floatOfHalf } from '../half.ts';

interface Mode {
  /** Of the first end, and then of the others' red, green and blue. Where those are fewer, they are differences. */
  bits: [number, number, number, number];
  /** Each header bit after the mode's own: a channel of an end, as 3 × end + channel, and its place in that. */
  layout: [field: number, bit: number][];
}

/** Fields in the order of their bits, from the Direct3D specification. `g2:4` is bit 4 of end 2's green. */
function mode(bits: Mode['bits'], fields: string): Mode {
  const layout = fields.split(' ').flatMap((text) => {
    const [, channel, end, first, last = first] = /(.)(.):(\d+)(?:-(\d+))?/.exec(text)!;
    const step = Math.sign(+last! - +first!);
    const field = 3 * +end! + 'rgb'.indexOf(channel!);
    return Array.from({ length: Math.abs(+last! - +first!) + 1 }, (_, nth): [number, number] => [
      field,
      +first! + nth * step,
    ]);
  });
  return { bits, layout };
}

const TEN = 'r0:0-9 g0:0-9 b0:0-9';
// prettier-ignore
const modes: Record<number, Mode> = {
  0: mode([10, 5, 5, 5], `g2:4 b2:4 b3:4 ${TEN} r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  1: mode([7, 6, 6, 6], 'g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5'),
  2: mode([11, 5, 4, 4], `${TEN} r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3`),
  6: mode([11, 4, 5, 4], `${TEN} r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3`),
  10: mode([11, 4, 4, 5], `${TEN} r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3`),
  14: mode([9, 5, 5, 5], 'r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3'),
  18: mode([8, 6, 5, 5], 'r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5'),
  22: mode([8, 5, 6, 5], 'r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3'),
  26: mode([8, 5, 5, 6], 'r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3'),
  30: mode([6, 6, 6, 6], 'r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5'),
  3: mode([10, 10, 10, 10], `${TEN} r1:0-9 g1:0-9 b1:0-9`),
  7: mode([11, 9, 9, 9], `${TEN} r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10`),
  11: mode([12, 8, 8, 8], `${TEN} r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10`),
  15: mode([16, 4, 4, 4], `${TEN} r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10`),
};

/** A bit for each texel that is in the second region. */
// prettier-ignore
const SHAPES = [
  0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000,
  0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c,
];
/** The texel of the second region whose index lacks its top bit. */
const ANCHORS = [...Array<number>(17).fill(15), 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2, 2];
const WEIGHTS = { 3: [0, 9, 18, 27, 37, 46, 55, 64], 4: [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64] };

const signExtended = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);
const bitsAt = (bytes: Uint8Array, at: number, position: number, count: number): number =>
  ((bytes[at + (position >> 3)]! | ((bytes[at + (position >> 3) + 1] ?? 0) << 8)) >> (position & 7)) &
  ((1 << count) - 1);

function unquantised(value: number, bits: number, isSigned: boolean): number {
  if (bits === 16 || value === 0) return value;
  if (!isSigned) return value === (1 << bits) - 1 ? 0xffff : ((value << 16) + 0x8000) >> bits;
  const size = Math.abs(value);
  return Math.sign(value) * (size >= (1 << (bits - 1)) - 1 ? 0x7fff : ((size << 15) + 0x4000) >> (bits - 1));
}

const ends = new Int32Array(12);

function readEnds(bytes: Uint8Array, at: number, start: number, { bits, layout }: Mode, isSigned: boolean): void {
  const [precision] = bits;
  ends.fill(0);
  layout.forEach(([field, bit], nth) => (ends[field]! |= bitsAt(bytes, at, start + nth, 1) << bit));
  for (let field = 3; field < 12 && bits[1] < precision; field++)
    ends[field] = (ends[field % 3]! + signExtended(ends[field]!, bits[1 + (field % 3)]!)) & ((1 << precision) - 1);
  for (let field = 0; field < 12; field++)
    ends[field] = unquantised(isSigned ? signExtended(ends[field]!, precision) : ends[field]!, precision, isSigned);
}

/** Fills three planes of zeros. Basis Universal writes BC6H, but cannot read it. */
export function decodeBc6h(
  bytes: Uint8Array,
  { width, height }: Size,
  isSigned: boolean,
  planes: Float32Array[],
): void {
  for (let top = 0, at = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, at += 16) {
      const modeBits = bytes[at]! & 2 ? 5 : 2;
      const number = bitsAt(bytes, at, 0, modeBits);
      // A reserved mode is black.
      if (!modes[number]) continue;
      readEnds(bytes, at, modeBits, modes[number], isSigned);
      const isSplit = (number & 3) !== 3;
      const shape = bitsAt(bytes, at, 77, 5);
      const indexBits = isSplit ? 3 : 4;
      for (let texel = 0, position = isSplit ? 82 : 65; texel < 16; texel++) {
        const count = indexBits - Number(texel === 0 || (isSplit && texel === ANCHORS[shape]));
        const weight = WEIGHTS[indexBits][bitsAt(bytes, at, position, count)]!;
        position += count;
        const [x, y] = [left + (texel & 3), top + (texel >> 2)];
        if (x >= width || y >= height) continue;
        const first = isSplit ? 6 * ((SHAPES[shape]! >> texel) & 1) : 0;
        for (let channel = 0; channel < 3; channel++) {
          const value = (ends[first + channel]! * (64 - weight) + ends[first + 3 + channel]! * weight + 32) >> 6;
          const half = isSigned ? (value < 0 ? 0x8000 : 0) | ((Math.abs(value) * 31) >> 5) : (value * 31) >> 6;
          planes[channel]![y * width + x] = floatOfHalf[half]!;
        }
      }
    }
  }
}
