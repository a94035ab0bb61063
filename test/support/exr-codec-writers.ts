import { deflateSync } from 'node:zlib';
import { be16, join, le16, le32 } from './format-writers.ts';

// Each takes the channels of one chunk: { name, half, rows, ys }, where a row is a list of samples' bits.

export const le64 = (...values) => le32(...values.flatMap((value) => [value, 0]));
const bytesOf = (half, row) => (half ? le16(...row) : le32(...row));
const inFileOrder = (channels, write) =>
  join(
    ...channels
      .flatMap(({ half, rows, ys }) => rows.map((row, nth) => ({ y: ys[nth], bytes: write(half, row) })))
      .toSorted((first, second) => first.y - second.y)
      .map(({ bytes }) => bytes),
  );
const binary = (value, digits) => value.toString(2).padStart(digits, '0');
const packBits = (text) => join((text.match(/.{1,8}/g) ?? []).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));
const literals = (bytes) => join([...bytes].flatMap((byte) => [255, byte]));

function differences(bytes) {
  const split = join(
    bytes.filter((_, at) => at % 2 === 0),
    bytes.filter((_, at) => at % 2 === 1),
  );
  return split.map((byte, at) => (at ? byte - split[at - 1] + 128 : byte));
}

function runs(bytes) {
  const codes = [];
  for (let at = 0, length = 1; at < bytes.length; at += length) {
    for (length = 1; length < 128 && bytes[at + length] === bytes[at];) length++;
    codes.push(length > 1 ? length - 1 : 255, bytes[at]);
  }
  return join(codes);
}

/** Every code has the same length, so the symbols are padded to a power of two. */
function huffman(words) {
  const used = new Set(words);
  const runSymbol = Math.max(...words, 2 * used.size) + 1;
  used.add(runSymbol);
  const length = Math.ceil(Math.log2(used.size));
  for (let spare = 0; used.size < 2 ** length; spare++) used.add(spare);
  const symbols = [...used].toSorted((first, second) => first - second);
  let table = '';
  for (let symbol = 0; symbol <= runSymbol;) {
    let gap = 0;
    while (gap < 261 && !used.has(symbol + gap)) gap++;
    table += gap >= 6 ? binary(63, 6) + binary(gap - 6, 8) : binary(gap ? 0 : length, 6);
    symbol += gap >= 6 ? gap : 1;
  }
  const codes = words.map((word) => binary(symbols.indexOf(word), length)).join('');
  return join(le32(0, runSymbol, packBits(table).length, codes.length, 0), packBits(table), packBits(codes));
}

/** In place, for values under 2¹⁴. */
function wavelet(rows) {
  const [height, width] = [rows.length, rows[0].length];
  const mix = (y, x, otherY, otherX) => {
    if (otherY >= height || otherX >= width) return;
    [rows[y][x], rows[otherY][otherX]] = [(rows[y][x] + rows[otherY][otherX]) >> 1, rows[y][x] - rows[otherY][otherX]];
  };
  for (let gap = 1; gap * 2 <= Math.min(width, height); gap *= 2) {
    for (let y = 0; y + gap <= height; y += 2 * gap) {
      for (let x = 0; x + gap <= width; x += 2 * gap) {
        const [right, below] = [x + 2 * gap <= width ? x + gap : width, y + 2 * gap <= height ? y + gap : height];
        mix(y, x, y, right);
        mix(below, x, below, right);
        mix(y, x, below, x);
        mix(y, right, below, right);
      }
    }
  }
}

/** For halves only. */
function piz(channels) {
  const used = [...new Set([0, ...channels.flatMap(({ rows }) => rows.flat())])].toSorted(
    (first, second) => first - second,
  );
  const bitmap = Buffer.alloc(8192);
  for (const word of used.slice(1)) bitmap[word >> 3] |= 1 << (word & 7);
  const words = channels.flatMap(({ rows }) => {
    const ranks = rows.map((row) => row.map((word) => used.indexOf(word)));
    wavelet(ranks);
    return ranks.flat().map((word) => word & 0xffff);
  });
  const [first, last, coded] = [used[1] >> 3, used.at(-1) >> 3, huffman(words)];
  return join(le16(first, last), bitmap.subarray(first, last + 1), le32(coded.length), coded);
}

function pxr24Row(half, row) {
  const kept = row.map((bits) => (half ? bits : bits >>> 8));
  return join(
    (half ? [8, 0] : [16, 8, 0]).flatMap((shift) =>
      kept.map((bits, x) => ((bits - (kept[x - 1] ?? 0)) >> shift) & 255),
    ),
  );
}

/** Calls `write` with a way to read each square's pixels, the edges being repeated. */
function squares(rows, side, write) {
  const written = [];
  for (let top = 0; top < rows.length; top += side) {
    for (let left = 0; left < rows[0].length; left += side) {
      written.push(write((x, y) => rows[Math.min(top + y, rows.length - 1)][Math.min(left + x, rows[0].length - 1)]));
    }
  }
  return written;
}

/** Exact for positive halves whose neighbours are within 31 steps. */
function b44Square(at) {
  const steps = Array.from({ length: 15 }, (_, nth) => {
    const [x, y] = [(nth + 1) >> 2, (nth + 1) & 3];
    return at(x, y) - (x ? at(x - 1, y) : at(x, y - 1));
  });
  const rest = steps.some(Boolean)
    ? packBits(binary(0, 6) + steps.map((step) => binary((step + 32) & 63, 6)).join(''))
    : [0xfc];
  return join(be16(at(0, 0) | 0x8000), rest);
}

/** For halves. `A` is stored as runs and `Z` plainly. Each square of `Y` is flat: 8 times its first pixel is its one term. */
function dwa(channels) {
  const rowsOf = (wanted) => channels.find(({ name }) => name === wanted)?.rows ?? [];
  const firsts = squares(rowsOf('Y'), 8, (at) => at(0, 0) + (3 << 10));
  const alpha = join(
    [0, 8].flatMap((shift) =>
      rowsOf('A')
        .flat()
        .map((bits) => (bits >> shift) & 255),
    ),
  );
  const plain = le16(...rowsOf('Z').flat());
  const parts = [
    deflateSync(plain),
    huffman(firsts.map(() => 0xff00)),
    deflateSync(differences(le16(...firsts))),
    deflateSync(literals(alpha)),
  ];
  const rules = join('Y\0', [4, 1], 'A\0', [8, 1]);
  const sizes = le64(
    2,
    plain.length,
    ...parts.map(({ length }) => length),
    2 * alpha.length,
    alpha.length,
    firsts.length,
    firsts.length,
    0,
  );
  return join(sizes, le16(rules.length + 2), rules, ...parts);
}

const none = (channels) => inFileOrder(channels, bytesOf);
const zip = (channels) => deflateSync(differences(none(channels)));

export const exrCodecs = {
  none: { number: 0, rows: 1, write: none },
  rle: { number: 1, rows: 1, write: (channels) => runs(differences(none(channels))) },
  zips: { number: 2, rows: 1, write: zip },
  zip: { number: 3, rows: 16, write: zip },
  piz: { number: 4, rows: 32, write: piz },
  pxr24: { number: 5, rows: 16, write: (channels) => deflateSync(inFileOrder(channels, pxr24Row)) },
  b44: {
    number: 7,
    rows: 32,
    write: (channels) => join(...channels.flatMap(({ rows }) => squares(rows, 4, b44Square))),
  },
  dwa: { number: 8, rows: 32, write: dwa },
};
