import type { SharpOptions } from 'sharp';
import { messageOf } from '../../../shared/errors.ts';
import type { OpenedImage } from '../raster.ts';
import { requireWholeAvif, requireWholeJpeg, requireWholeWebp } from './containers.ts';
import { requireWithinLimits, unsupported } from './faults.ts';
import { gifCanvas, requireWholeGif, withCornerFrame } from './gif.ts';
import { omitting, unreadChannels } from './omissions.ts';
import { load } from './sharp-pixels.ts';
import { openCmyk, openFloats, openIntegers, type Decode, type SharpHeader, type Source } from './sharp-readings.ts';
import { countTiffPages, requireTiffChecksums, requireWholeTiff, tiffChannels, type TiffChannels } from './tiff.ts';

export type SharpFormat = 'png' | 'jpeg' | 'webp' | 'gif' | 'tiff' | 'avif';

/** Warnings after which a decoder makes up the missing pixels. Any other is about metadata or stray bytes. */
const LOST_PIXELS = /premature|truncated|not enough|bad (huffman|arithmetic) code|instead of RST|read error/i;

const requireWhole = {
  jpeg: requireWholeJpeg,
  webp: requireWholeWebp,
  gif: requireWholeGif,
  tiff: requireWholeTiff,
  avif: requireWholeAvif,
};

/** On a failure, finds a better cause than libvips gives. */
function explain(error: unknown, bytes: Buffer, format: SharpFormat): never {
  if (format !== 'png') requireWhole[format](bytes);
  if (
    /not (configured|implemented|supported)|unsupported (jpeg|tiff|feature|codec)|precision/i.test(messageOf(error))
  ) {
    throw unsupported(`a rare kind of ${format.toUpperCase()}`, 'PNG');
  }
  throw error;
}

export async function readSharpHeader(bytes: Buffer, format: SharpFormat): Promise<SharpHeader> {
  try {
    return await load(bytes, { failOn: 'none' }).metadata();
  } catch (error) {
    return explain(error, bytes, format);
  }
}

function decoderOf(bytes: Buffer, format: SharpFormat, frames: number, canvas?: SharpHeader['autoOrient']): Decode {
  let isChecked = format !== 'tiff';
  return async (ignoreIcc, finish) => {
    const options: SharpOptions = { ignoreIcc, pages: frames, ...(canvas && { page: 1 }) };
    const input = canvas ? withCornerFrame(bytes, canvas) : bytes;
    try {
      if (!isChecked) requireTiffChecksums(bytes);
      isChecked = true;
      return await finish(load(input, options)).catch((error: unknown) => {
        if (LOST_PIXELS.test(messageOf(error))) throw error;
        return finish(load(input, { ...options, failOn: 'error' }));
      });
    } catch (error) {
      return explain(error, bytes, format);
    }
  };
}

function channelsOf(bytes: Buffer, format: SharpFormat, { channels, space }: SharpHeader): TiffChannels {
  if (format === 'tiff') return tiffChannels(bytes, channels);
  const colours = space === 'cmyk' ? 4 : channels < 3 ? 1 : 3;
  return { colours, alpha: channels > colours ? colours : undefined };
}

function unreadPictures(bytes: Buffer, format: SharpFormat, { pages = 1 }: SharpHeader): string | false {
  if (format === 'avif') {
    if (bytes.subarray(8, bytes.readUInt32BE(0)).includes('avis'))
      return 'Only the still picture of this animated AVIF is used.';
    return pages > 1 && `Only the main one of this AVIF's ${pages} pictures is used.`;
  }
  const count = format === 'tiff' && pages > 1 ? countTiffPages(bytes, pages) : 1;
  return count > 1 && `Only the first of this TIFF's ${count} pages is used.`;
}

export async function openFromHeader(bytes: Buffer, format: SharpFormat, header: SharpHeader): Promise<OpenedImage> {
  const { autoOrient: found, channels, depth, space } = header;
  const { width, height } = format === 'gif' ? gifCanvas(bytes, found) : found;
  const frames = format === 'gif' || format === 'webp' ? (header.pages ?? 1) : 1;
  requireWithinLimits(width, height, frames);
  // A PNG has been walked already, and a TIFF's notes may point past its end without harm.
  if (format !== 'png' && format !== 'tiff') requireWhole[format](bytes);

  const canvas = width > found.width || height > found.height ? { width, height } : undefined;
  const { colours, alpha } = channelsOf(bytes, format, header);
  const source: Source = {
    ...header,
    ...(canvas && { channels: 4 }),
    size: { format, width, height, frames },
    colours,
    alpha,
    extra: alpha ?? (channels > colours ? colours : undefined),
    decode: decoderOf(bytes, format, frames, canvas),
  };
  const isInteger = depth === 'uchar' || depth === 'ushort' || space.startsWith('lab');
  const image = await (!isInteger ? openFloats : space === 'cmyk' ? openCmyk : openIntegers)(source);
  return { ...image, ...omitting(unreadPictures(bytes, format, header), unreadChannels(channels - colours - 1)) };
}

export async function openWithSharp(bytes: Buffer, format: SharpFormat): Promise<OpenedImage> {
  return openFromHeader(bytes, format, await readSharpHeader(bytes, format));
}
