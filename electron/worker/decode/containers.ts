import { incomplete, requireLength } from './faults.ts';

// libvips takes some files that were cut short for whole, and calls others damaged. Their structure tells.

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
