import type { OpenedImage } from '../raster.ts';
import { corrupt, requireLength, requireWithinLimits, unsupported } from './faults.ts';
import { pngChunks, requireChecksum, type PngChunk } from './png-chunks.ts';
import { openFromHeader, readSharpHeader } from './sharp-formats.ts';
import type { SharpHeader } from './sharp-readings.ts';
import { readSmallPng } from './small-png.ts';

const [COLOUR, ALPHA] = [2, 4];
const PIXEL_TYPES = ['IHDR', 'PLTE', 'tRNS', 'IDAT'];

/** Most PNGs need nothing but their first chunk, which saves a call to sharp on every icon. */
function plainHeader(bytes: Buffer, types: Set<string>): SharpHeader {
  const type = bytes[25]!;
  const channels = (type & COLOUR ? 3 : 1) + (type & ALPHA || types.has('tRNS') ? 1 : 0);
  return {
    autoOrient: { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) },
    channels: channels as SharpHeader['channels'],
    depth: bytes[24] === 16 ? 'ushort' : 'uchar',
    space: 'srgb',
  };
}

let lastTagged: { tags: string; header: SharpHeader } | undefined;

/** A folder of sprites mostly has one profile, and sharp takes as long over a small header as over the pixels. */
async function taggedHeader(bytes: Buffer, chunks: PngChunk[], types: Set<string>): Promise<SharpHeader> {
  if (types.has('eXIf')) return readSharpHeader(bytes, 'png');
  const profiles = chunks.filter(({ type }) => type === 'iCCP' || type === 'cICP');
  const withChecksums = profiles.map(({ start, end }) => bytes.toString('latin1', start, end + 4));
  const tags = [bytes[24], bytes[25], ...types, ...withChecksums].join();
  const header = lastTagged?.tags === tags ? lastTagged.header : await readSharpHeader(bytes, 'png');
  lastTagged = { tags, header };
  return { ...header, autoOrient: plainHeader(bytes, types).autoOrient };
}

export async function openPng(bytes: Buffer): Promise<OpenedImage> {
  requireLength(bytes, 33);
  const first = bytes.toString('latin1', 12, 16);
  if (first === 'CgBI') throw unsupported('a PNG that Xcode has repacked for iOS', 'an ordinary PNG');
  if (first !== 'IHDR') throw corrupt('it has no header');
  requireChecksum(bytes, { type: first, start: 16, end: 29 });
  requireWithinLimits(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  const chunks = pngChunks(bytes);
  const types = new Set(chunks.map(({ type }) => type));
  // A still's notes may be damaged without harm. In an animation, what looks like a note may be a damaged frame.
  const isAnimated = types.has('acTL') || types.has('fcTL');
  for (const chunk of chunks) if (isAnimated || PIXEL_TYPES.includes(chunk.type)) requireChecksum(bytes, chunk);
  const tagged = types.has('iCCP') || types.has('eXIf') || types.has('cICP');
  const header = tagged ? await taggedHeader(bytes, chunks, types) : plainHeader(bytes, types);

  const control = chunks.find(({ type }) => type === 'acTL' || type === 'IDAT');
  if (control?.type === 'acTL' && bytes.readUInt32BE(control.start) >= 2)
    return (await import('./apng.ts')).openApng(bytes, chunks, control, header.icc);
  const image = await openFromHeader(bytes, 'png', header);
  // It may have to be turned.
  if (types.has('eXIf')) return image;
  return { ...image, read: async () => readSmallPng(bytes, chunks) ?? image.read() };
}
