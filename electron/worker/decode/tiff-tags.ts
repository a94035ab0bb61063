import { requireLength } from './faults.ts';

/** The values of a tag, or none where the page lacks it. Throws where they are cut off. */
export type TiffTags = (tag: number) => number[];

export const tags = {
  subfileType: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  samples: 277,
  stripBytes: 279,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileBytes: 325,
  extraSamples: 338,
  profile: 34675,
};

const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];

interface TiffPage {
  values: TiffTags;
  /** Where the last of its tags' values ends. */
  end: number;
}

/** Throws on reaching a page whose directory is cut off. */
export function* tiffPages(bytes: Buffer): Generator<TiffPage> {
  const little = bytes[0] === 0x49;
  const number = (at: number, size: number): number => {
    requireLength(bytes, at + size);
    if (size === 8) return Number(little ? bytes.readBigUInt64LE(at) : bytes.readBigUInt64BE(at));
    return little ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  };
  const word = number(2, 2) === 43 ? 8 : 4;
  const countBytes = word === 8 ? 8 : 2;
  const seen = new Set([0]);
  for (let directory = number(word, word); !seen.has(directory);) {
    seen.add(directory);
    const entries = new Map<number, { start: number; size: number; count: number }>();
    let [at, end] = [directory + countBytes, 0];
    for (let left = number(directory, countBytes); left > 0; left--, at += 4 + 2 * word) {
      const size = TYPE_BYTES[number(at + 2, 2)] ?? 0;
      const count = size && number(at + 4, word);
      const start = size * count > word ? number(at + 4 + word, word) : at + 4 + word;
      entries.set(number(at, 2), { start, size, count });
      end = Math.max(end, start + size * count);
    }
    const values: TiffTags = (tag) => {
      const { start = 0, size = 0, count = 0 } = entries.get(tag) ?? {};
      requireLength(bytes, start + size * count);
      return Array.from({ length: count }, (_, nth) => number(start + nth * size, size));
    };
    yield { values, end };
    directory = number(at, word);
  }
}
