import { crc32 } from 'node:zlib';
import { corrupt, incomplete } from './faults.ts';

export interface PngChunk {
  type: string;
  /** Of its content, which has a length and a type before it and a checksum after. */
  start: number;
  end: number;
}

export const PNG_SIGNATURE_BYTES = 8;

export function pngChunks(bytes: Buffer): PngChunk[] {
  const chunks: PngChunk[] = [];
  for (let at = PNG_SIGNATURE_BYTES, type = ''; type !== 'IEND';) {
    const hasEnded = at + 12 > bytes.length;
    if (hasEnded && bytes.toString('latin1', bytes.length - 8, bytes.length - 4) !== 'IEND') throw incomplete();
    type = bytes.toString('latin1', at + 4, at + 8);
    if (hasEnded || /[^a-z]/i.test(type)) throw corrupt('its parts are out of step');
    const end = at + 8 + bytes.readUInt32BE(at);
    chunks.push({ type, start: at + 8, end });
    at = end + 4;
  }
  return chunks;
}

export function requireChecksum(bytes: Buffer, { start, end }: PngChunk): void {
  if (crc32(bytes.subarray(start - 4, end)) !== bytes.readUInt32BE(end)) throw corrupt('a checksum is wrong');
}

export function writeChunk(type: string, content: Buffer[]): Buffer {
  const chunk = Buffer.concat([Buffer.from(`....${type}`, 'latin1'), ...content, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}
