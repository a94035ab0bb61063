import { corrupt, incomplete, requireLength } from './faults.ts';

// libvips takes some files that were cut short for whole, and calls others damaged. Their structure tells.

/** Where the data of the first chunk of each type starts. */
export function pngChunks(bytes: Buffer): Map<string, number> {
  const chunks = new Map<string, number>();
  for (let at = 8; !chunks.has('IEND'); at += bytes.readUInt32BE(at) + 12) {
    requireLength(bytes, at + 12);
    const type = bytes.toString('latin1', at + 4, at + 8);
    if (!chunks.has(type)) chunks.set(type, at + 8);
    if (/[^a-z]/i.test(type)) throw corrupt('its parts are out of step');
  }
  return chunks;
}

export function requireWholeGif(bytes: Buffer): void {
  const [PICTURE, EXTENSION, TRAILER] = [0x2c, 0x21, 0x3b];
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  for (let at = 13 + paletteBytes(bytes[10]); bytes[at] !== TRAILER; at++) {
    requireLength(bytes, at + 1);
    if (bytes[at] === PICTURE) at += 11 + paletteBytes(bytes[at + 9]);
    else if (bytes[at] === EXTENSION) at += 2;
    else continue;
    while (bytes[at]) at += bytes[at]! + 1;
  }
}

export function requireWholeWebp(bytes: Buffer): void {
  requireLength(bytes, 8 + bytes.readUInt32LE(4));
}

export function requireWholeAvif(bytes: Buffer): void {
  let hasPixels = false;
  for (let at = 0; at + 8 <= bytes.length;) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const size = bytes.readUInt32BE(at);
    // Sizes under 8 mean "to the end of the file" or "over 4 GiB".
    if (size < 8) return;
    at += size;
    if (!hasPixels || type === 'mdat') requireLength(bytes, at);
    hasPixels ||= type === 'mdat' || (type === 'meta' && bytes.subarray(at - size, at).includes('idat'));
  }
  if (!hasPixels) throw incomplete();
}

export function requireWholeJpeg(bytes: Buffer): void {
  const START_OF_SCAN = 0xda;
  let at = 2;
  // Segments are stepped over because a thumbnail inside one has an end marker of its own.
  while (bytes[at] !== 0xff || bytes[at + 1] !== START_OF_SCAN) {
    requireLength(bytes, at + 4);
    at += bytes[at] === 0xff && bytes[at + 1]! >= 0xc0 && bytes[at + 1] !== 0xff ? 2 + bytes.readUInt16BE(at + 2) : 1;
  }
  if (bytes.lastIndexOf(Buffer.of(0xff, 0xd9)) < at) throw incomplete();
}

/** From the first page's directory. Throws where that, or a value that it points to, is cut off. */
function lastValuesOfTiffTags(bytes: Buffer): Map<number, number> {
  const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
  const little = bytes[0] === 0x49;
  const number = (at: number, size: number): number => {
    requireLength(bytes, at + size);
    if (size === 8) return Number(little ? bytes.readBigUInt64LE(at) : bytes.readBigUInt64BE(at));
    return little ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  };
  const word = number(2, 2) === 43 ? 8 : 4;
  const directory = number(word, word);
  const countBytes = word === 8 ? 8 : 2;
  const lastValues = new Map<number, number>();
  for (let nth = 0; nth < number(directory, countBytes); nth++) {
    const entry = directory + countBytes + nth * (4 + 2 * word);
    const size = TYPE_BYTES[number(entry + 2, 2)] ?? 0;
    const length = size * number(entry + 4, word);
    const start = length > word ? number(entry + 4 + word, word) : entry + 4 + word;
    if (length > 0) lastValues.set(number(entry, 2), number(start + length - size, size));
  }
  return lastValues;
}

export function requireWholeTiff(bytes: Buffer): void {
  const lastValues = lastValuesOfTiffTags(bytes);
  const last = (stripTag: number, tileTag: number): number => lastValues.get(stripTag) ?? lastValues.get(tileTag) ?? 0;
  requireLength(bytes, last(273, 324) + last(279, 325));
}

/** libvips converts YCbCr only inside JPEG compression, and otherwise passes it off as RGB. */
export function isBareYCbCrTiff(bytes: Buffer): boolean {
  try {
    const tags = lastValuesOfTiffTags(bytes);
    return tags.get(262) === 6 && ![6, 7].includes(tags.get(259) ?? 1);
  } catch {
    // Its notes may point past its end without harm. The decoder is the judge of that.
    return false;
  }
}
