import { corrupt } from './faults.ts';
import { PNG_SIGNATURE_BYTES, writeChunk, type PngChunk } from './png-chunks.ts';

export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
  delay: number;
  dispose: number;
  blend: number;
  /** The frame as a PNG of its own. */
  toPng(): Buffer;
}

const SHARED_TYPES = ['PLTE', 'tRNS', 'iCCP', 'cICP'];
const SEQUENCE_BYTES = 4;

/** A picture that comes before the first frame's header is only for programs that do not animate. */
export function apngFrames(bytes: Buffer, chunks: PngChunk[]): Frame[] {
  const contentOf = ({ start, end }: PngChunk): Buffer => bytes.subarray(start, end);
  const shared = chunks
    .filter(({ type }) => SHARED_TYPES.includes(type))
    .map(({ start, end }) => bytes.subarray(start - 8, end + 4));
  const stored: { control: Buffer; pixels: Buffer[] }[] = [];
  for (const chunk of chunks) {
    if (chunk.type === 'fcTL') stored.push({ control: contentOf(chunk), pixels: [] });
    if (chunk.type === 'IDAT') stored.at(-1)?.pixels.push(contentOf(chunk));
    if (chunk.type === 'fdAT') stored.at(-1)?.pixels.push(contentOf(chunk).subarray(SEQUENCE_BYTES));
  }
  return stored.map(({ control, pixels }) => {
    if (pixels.length === 0) throw corrupt('a frame has no pixels');
    return {
      width: control.readUInt32BE(4),
      height: control.readUInt32BE(8),
      left: control.readUInt32BE(12),
      top: control.readUInt32BE(16),
      delay: Math.round((1000 * control.readUInt16BE(20)) / (control.readUInt16BE(22) || 100)),
      dispose: control.readUInt8(24),
      blend: control.readUInt8(25),
      toPng: () =>
        Buffer.concat([
          bytes.subarray(0, PNG_SIGNATURE_BYTES),
          writeChunk('IHDR', [control.subarray(4, 12), contentOf(chunks[0]!).subarray(8)]),
          ...shared,
          writeChunk('IDAT', pixels),
          writeChunk('IEND', []),
        ]),
    };
  });
}
