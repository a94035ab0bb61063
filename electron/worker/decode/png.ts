import type { OpenedImage } from '../raster.ts';
import { pngChunks } from './containers.ts';
import { corrupt, requireLength, requireWithinLimits, unsupported } from './faults.ts';
import { openFromHeader, readSharpHeader, type SharpHeader } from './sharp-formats.ts';

const [COLOUR, ALPHA] = [2, 4];

/** Most PNGs need nothing but their first chunk, which saves a call to sharp on every icon. */
function plainHeader(bytes: Buffer, chunks: Map<string, number>): SharpHeader {
  const type = bytes[25]!;
  const channels = (type & COLOUR ? 3 : 1) + (type & ALPHA || chunks.has('tRNS') ? 1 : 0);
  return {
    autoOrient: { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) },
    channels: channels as SharpHeader['channels'],
    depth: bytes[24] === 16 ? 'ushort' : 'uchar',
    space: 'srgb',
  };
}

export async function openPng(bytes: Buffer): Promise<OpenedImage> {
  requireLength(bytes, 33);
  const first = bytes.toString('latin1', 12, 16);
  if (first === 'CgBI') throw unsupported('a PNG that Xcode has repacked for iOS', 'an ordinary PNG');
  if (first !== 'IHDR') throw corrupt('it has no header');
  requireWithinLimits(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  const chunks = pngChunks(bytes);
  const tagged = chunks.has('iCCP') || chunks.has('eXIf') || chunks.has('cICP');
  const header = tagged ? await readSharpHeader(bytes, 'png') : plainHeader(bytes, chunks);

  const control = chunks.get('acTL');
  const frames = control && control < (chunks.get('IDAT') ?? 0) ? bytes.readUInt32BE(control) : 1;
  if (frames < 2) return openFromHeader(bytes, 'png', header);
  const { openApng } = await import('./apng.ts');
  return openApng(bytes, frames, header.icc);
}
