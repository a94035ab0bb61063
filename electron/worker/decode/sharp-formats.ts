import type { Metadata, Sharp, SharpOptions } from 'sharp';
import { messageOf } from '../../../shared/errors.ts';
import type { OpenedImage, Raster } from '../raster.ts';
import {
  isBareYCbCrTiff,
  requireWholeAvif,
  requireWholeGif,
  requireWholeJpeg,
  requireWholeTiff,
  requireWholeWebp,
} from './containers.ts';
import { requireWithinLimits, unsupported } from './faults.ts';
import { differsFromSrgb } from './profile.ts';
import { load, pixelsOf, srgbPixelsOf } from './sharp-pixels.ts';

export type SharpFormat = 'png' | 'jpeg' | 'webp' | 'gif' | 'tiff' | 'avif';

export type SharpHeader = Pick<Metadata, 'autoOrient' | 'channels' | 'depth' | 'space'> &
  Partial<Pick<Metadata, 'icc' | 'pages' | 'delay' | 'loop'>>;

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

export async function openFromHeader(bytes: Buffer, format: SharpFormat, header: SharpHeader): Promise<OpenedImage> {
  const { autoOrient, channels, depth, space, delay = [], loop = 0 } = header;
  const { width, height } = autoOrient;
  const frames = format === 'gif' || format === 'webp' ? (header.pages ?? 1) : 1;
  requireWithinLimits(width, height, frames);
  // A PNG has been walked already, and a TIFF's notes may point past its end without harm.
  if (format !== 'png' && format !== 'tiff') requireWhole[format](bytes);

  if (format === 'tiff' && isBareYCbCrTiff(bytes)) throw unsupported('a YCbCr TIFF', 'an RGB TIFF or PNG');

  const decode = async <T>(ignoreIcc: boolean, finish: (image: Sharp) => Promise<T>): Promise<T> => {
    const options: SharpOptions = { ignoreIcc, animated: frames > 1 };
    try {
      return await finish(load(bytes, options)).catch((error: unknown) => {
        if (LOST_PIXELS.test(messageOf(error))) throw error;
        return finish(load(bytes, { ...options, failOn: 'error' }));
      });
    } catch (error) {
      return explain(error, bytes, format);
    }
  };
  const framed = (raster: Raster): Raster => {
    if (frames === 1) return raster;
    return {
      ...raster,
      height,
      animation: { delays: Array.from({ length: frames }, (_, nth) => delay[nth] ?? 0), loop },
    };
  };
  const grey = channels < 3;
  const readSrgb = async (): Promise<Raster> => framed(await decode(false, (image) => srgbPixelsOf(image, grey)));
  const opened = { format, width, height, frames, hdr: false };

  if (/^(cmyk|lab)/.test(space)) return { ...opened, bytesPerPixel: channels, read: readSrgb };
  if (depth !== 'uchar' && depth !== 'ushort') {
    // sharp would drop the alpha.
    if (channels === 2) throw unsupported('a 32-bit grey TIFF with alpha', 'an RGB TIFF or a 16-bit PNG');
    const { floatImage } = await import('./floats.ts');
    return floatImage({ format, width, height, channels }, () =>
      decode(true, async (image) => {
        const { data, info } = await image
          .toColourspace(space)
          .raw({ depth: 'float' })
          .toBuffer({ resolveWithObject: true });
        return {
          data: new Float32Array(data.buffer, data.byteOffset, data.length / 4),
          width,
          height,
          channels: info.channels,
        };
      }),
    );
  }

  const deep = depth === 'ushort';
  // Asked for 8-bit grey, sharp drops the alpha.
  const stored = deep ? (grey ? 'grey16' : 'rgb16') : channels === 1 ? 'b-w' : 'srgb';
  const converts = await differsFromSrgb(header.icc);
  return {
    ...opened,
    bytesPerPixel: Math.max(deep ? channels * 2 : channels, converts || channels === 2 ? 4 : 1),
    read: async () => framed(await decode(true, (image) => pixelsOf(image, stored))),
    ...(converts && { readSrgb }),
  };
}

export async function openWithSharp(bytes: Buffer, format: SharpFormat): Promise<OpenedImage> {
  return openFromHeader(bytes, format, await readSharpHeader(bytes, format));
}
