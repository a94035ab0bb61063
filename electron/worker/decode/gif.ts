import { requireLength } from './faults.ts';

const SCREEN_END = 13;
const [PICTURE, EXTENSION, TRAILER] = [0x2c, 0x21, 0x3b];

const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
const firstBlock = (bytes: Buffer): number => SCREEN_END + paletteBytes(bytes[10]);

export function requireWholeGif(bytes: Buffer): void {
  for (let at = firstBlock(bytes); bytes[at] !== TRAILER; at++) {
    requireLength(bytes, at + 1);
    if (bytes[at] === PICTURE) at += 11 + paletteBytes(bytes[at + 9]);
    else if (bytes[at] === EXTENSION) at += 2;
    else continue;
    while (bytes[at]) at += bytes[at]! + 1;
  }
}

/** A first frame may reach past the size that the file states. */
export function gifCanvas(bytes: Buffer, found: { width: number; height: number }): typeof found {
  return { width: Math.max(found.width, bytes.readUInt16LE(6)), height: Math.max(found.height, bytes.readUInt16LE(8)) };
}

/**
 * libvips distrusts a canvas of a common screen size or over 2048 pixels, and takes the first frame's extent instead.
 * So it is given a first frame of one clear pixel in the far corner, which is then skipped.
 */
export function withCornerFrame(bytes: Buffer, { width, height }: { width: number; height: number }): Buffer {
  const colourZeroIsClear = Buffer.of(EXTENSION, 0xf9, 4, 0b101, 0, 0, 0, 0);
  const place = Buffer.of(PICTURE, 0, 0, 0, 0, 1, 0, 1, 0, 0x80);
  place.writeUInt16LE(width - 1, 1);
  place.writeUInt16LE(height - 1, 3);
  const [palette, onePixel] = [Buffer.alloc(6), Buffer.of(2, 2, 0x44, 1, 0)];
  const at = firstBlock(bytes);
  return Buffer.concat([bytes.subarray(0, at), colourZeroIsClear, place, palette, onePixel, bytes.subarray(at)]);
}
