import { MAX_ARRAY_BYTES } from '../../../shared/limits.ts';
import { corrupt, requireLength, unsupported } from './faults.ts';
import { inflateAtMost } from './inflate.ts';
import { tags, tiffPages, type TiffTags } from './tiff-tags.ts';

const YCBCR = 6;
const JPEG_COMPRESSIONS = [6, 7];
const DEFLATE_COMPRESSIONS = [8, 32946];
const SMALLER_COPY = 1;

/** What the first page's channels are, which sharp does not tell. */
export interface TiffChannels {
  colours: number;
  /** The one that is transparency. */
  alpha: number | undefined;
}

const firstPage = (bytes: Buffer): TiffTags => tiffPages(bytes).next().value?.values ?? ((): number[] => []);

/** The strips or tiles. */
function piecesOf(values: TiffTags): { start: number; end: number }[] {
  const tiled = values(tags.tileOffsets).length > 0;
  const lengths = values(tiled ? tags.tileBytes : tags.stripBytes);
  return values(tiled ? tags.tileOffsets : tags.stripOffsets).map((start, nth) => ({
    start,
    end: start + (lengths[nth] ?? 0),
  }));
}

export function requireWholeTiff(bytes: Buffer): void {
  requireLength(bytes, tiffPages(bytes).next().value?.end ?? 0);
  for (const { end } of piecesOf(firstPage(bytes))) requireLength(bytes, end);
}

/** libtiff stops inflating once it has its pixels, before it comes to the checksum. */
export function requireTiffChecksums(bytes: Buffer): void {
  const values = firstPage(bytes);
  const one = (tag: number): number => values(tag)[0] ?? 1;
  if (!DEFLATE_COMPRESSIONS.includes(one(tags.compression))) return;
  const padded = (side: number, tile: number): number => Math.ceil(one(side) / one(tile)) * one(tile);
  const rowBytes = Math.ceil((padded(tags.width, tags.tileWidth) * one(tags.bits)) / 8) * one(tags.samples);
  // Some programs pad the last strip, which is never taller than the picture.
  let allowed = 2 * rowBytes * padded(tags.height, tags.tileHeight);
  const pieces = piecesOf(values);
  const share = Math.min(MAX_ARRAY_BYTES, Math.ceil((2 * allowed) / pieces.length));
  for (const { start, end } of pieces) {
    requireLength(bytes, end);
    if (end > start) allowed -= inflateAtMost(bytes.subarray(start, end), share).length;
    if (allowed < 0) throw corrupt('it holds more pixels than its size allows');
  }
}

/** Also refuses YCbCr, which libvips converts only inside JPEG compression, and otherwise passes off as RGB. */
export function tiffChannels(bytes: Buffer, channels: number): TiffChannels {
  const values = firstPage(bytes);
  const [photometric = 1] = values(tags.photometric);
  if (photometric === YCBCR && !JPEG_COMPRESSIONS.includes(values(tags.compression)[0] ?? 1)) {
    throw unsupported('a YCbCr TIFF', 'an RGB TIFF or PNG');
  }
  const colours = Math.min(channels, photometric < 2 ? 1 : photometric === 5 ? 4 : 3);
  const extras = values(tags.extraSamples);
  // An extra channel that the file does not describe at all is alpha by custom.
  const alpha = extras.length > 0 ? extras.findIndex((kind) => kind !== 0) : 0;
  return { colours, alpha: alpha >= 0 && colours + alpha < channels ? colours + alpha : undefined };
}

/** Thumbnails and mip levels are not pages. */
export function countTiffPages(bytes: Buffer, directories: number): number {
  const later = tiffPages(bytes).take(directories).drop(1);
  return 1 + later.filter(({ values }) => !((values(tags.subfileType)[0] ?? 0) & SMALLER_COPY)).toArray().length;
}
