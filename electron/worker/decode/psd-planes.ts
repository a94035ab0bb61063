import { requireLength, unsupported, wrongLength } from './faults.ts';

export const PSD_HEADER_BYTES = 26;
const [RAW, RUN_LENGTH] = [0, 1];

/** Calls `visit` with each row of one channel of the flattened picture. The row is reused. */
export type PlaneReader = (channel: number, visit: (row: Buffer, y: number) => void) => void;

function unpackBits(packed: Buffer, row: Buffer): Buffer {
  let to = 0;
  for (let from = 0; to < row.length && from < packed.length;) {
    const code = packed[from++]!;
    if (code === 128) continue;
    const repeats = code > 128;
    const end = Math.min(row.length, to + (repeats ? 257 - code : code + 1));
    if (from + (repeats ? 1 : end - to) > packed.length) throw wrongLength();
    if (repeats) for (const byte = packed[from++]!; to < end;) row[to++] = byte;
    else while (to < end) row[to++] = packed[from++]!;
  }
  if (to < row.length) throw wrongLength();
  return row;
}

/** Throws unless the whole flattened picture is there. */
export function psdPlanes(bytes: Buffer, channels: number, height: number, rowBytes: number): PlaneReader {
  const large = bytes[5] === 2;
  let at = PSD_HEADER_BYTES;
  for (const lengthBytes of [4, 4, large ? 8 : 4]) {
    requireLength(bytes, at + lengthBytes);
    at += lengthBytes + bytes.readUInt32BE(at + lengthBytes - 4);
  }
  requireLength(bytes, at + 2);
  const compression = bytes.readUInt16BE(at);
  if (compression > RUN_LENGTH) throw unsupported('a PSD whose flattened picture is ZIP-compressed', 'PNG');
  const entryBytes = compression === RAW ? 0 : large ? 4 : 2;
  const lengthOf = (row: number): number =>
    entryBytes ? bytes.readUIntBE(at + 2 + row * entryBytes, entryBytes) : rowBytes;
  let end = at + 2 + channels * height * entryBytes;
  const starts = Array.from({ length: channels }, (_, channel) => {
    requireLength(bytes, end);
    const start = end;
    for (let y = 0; y < height; y++) end += lengthOf(channel * height + y);
    return start;
  });
  requireLength(bytes, end);

  return (channel, visit) => {
    const row = Buffer.alloc(rowBytes);
    for (let y = 0, from = starts[channel]!; y < height; y++) {
      const stored = bytes.subarray(from, (from += lengthOf(channel * height + y)));
      if (compression === RAW) stored.copy(row);
      visit(compression === RAW ? row : unpackBits(stored, row), y);
    }
  };
}
