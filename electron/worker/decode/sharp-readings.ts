import type { Metadata, Sharp } from 'sharp';
import type { OpenedImage, Raster } from '../raster.ts';
import { requireOneArray, unsupported } from './faults.ts';
import { differsFromSrgb } from './profile.ts';
import { narrowed, srgbPixelsOf, widePixelsOf, type WidePixels } from './sharp-pixels.ts';
import type { TiffChannels } from './tiff.ts';

export type SharpHeader = Pick<Metadata, 'autoOrient' | 'channels' | 'depth' | 'space'> &
  Partial<Pick<Metadata, 'icc' | 'pages' | 'delay' | 'loop'>>;

/** Runs one decode of the file, and hands it to `finish`. */
export type Decode = <T>(ignoreIcc: boolean, finish: (image: Sharp) => Promise<T>) => Promise<T>;

/** What a header says, with how to decode what follows it. */
export interface Source extends SharpHeader, TiffChannels {
  size: Pick<OpenedImage, 'format' | 'width' | 'height' | 'frames'>;
  /** The extra channel that a map keeps: the transparency, or else the first. */
  extra: number | undefined;
  decode: Decode;
}

export async function openFloats({
  size,
  channels,
  colours,
  alpha,
  extra,
  space,
  decode,
}: Source): Promise<OpenedImage> {
  const { width, height } = size;
  // sharp would drop the alpha.
  if (colours === 1 && channels > 1) throw unsupported('a 32-bit grey TIFF with alpha', 'an RGB TIFF or a 16-bit PNG');
  requireOneArray(width, height, channels * 4);
  const kept = [...Array(Math.min(3, colours)).keys(), ...(extra === undefined ? [] : [extra])];
  const { allocatePlanes, floatImage } = await import('./floats.ts');
  const header = {
    ...size,
    channels: kept.length,
    spareAlpha: alpha === undefined,
    workingBytes: width * height * channels * 4,
  };
  return floatImage(header, async () => {
    const bytes = await decode(true, (image) => image.toColourspace(space).raw({ depth: 'float' }).toBuffer());
    const values = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    const step = values.length / (width * height);
    const planes = allocatePlanes(kept.length, width * height);
    for (const [nth, plane] of planes.entries()) {
      for (let to = 0, from = kept[nth]!; to < plane.length; to++, from += step) plane[to] = values[from]!;
    }
    return planes;
  });
}

export function openCmyk({ size, channels, alpha, extra, depth, icc, decode }: Source): OpenedImage {
  const deep = depth === 'ushort';
  const storedBytes = channels * (deep ? 2 : 1);
  requireOneArray(size.width, size.height, storedBytes);
  const reading = (kept: number | undefined) => async (): Promise<Raster> => {
    const inks = await decode(true, (image) => widePixelsOf(image.pipelineColourspace('cmyk'), 'cmyk', deep));
    const { cmykToSrgb } = await import('./cmyk.ts');
    return cmykToSrgb({ ...narrowed(inks, 4, kept), profile: icc });
  };
  return {
    ...size,
    hdr: false,
    bytesPerPixel: storedBytes * 2,
    read: reading(extra),
    ...(alpha !== extra && { readSrgb: reading(alpha) }),
  };
}

export async function openIntegers(source: Source): Promise<OpenedImage> {
  const { size, channels, colours, alpha, extra, depth, space, icc, delay = [], loop = 0, decode } = source;
  const { width, height, frames } = size;
  const [deep, grey, isLab] = [depth === 'ushort', colours === 1, space.startsWith('lab')];
  const converts = isLab || (await differsFromSrgb(icc));
  const bytesPerPixel = Math.max(deep ? channels * 2 : channels, grey && (converts || channels > 1) ? channels + 2 : 1);
  requireOneArray(width, height * frames, bytesPerPixel);

  const finished = (pixels: WidePixels, kept: number | undefined): Raster => {
    // Grey may have come back as RGB.
    const added = grey && pixels.channels > channels ? 2 : 0;
    const raster = (
      size.format === 'tiff' ? narrowed(pixels, colours + added, kept === undefined ? kept : kept + added) : pixels
    ) as Raster;
    if (frames === 1) return raster;
    return {
      ...raster,
      height,
      animation: { delays: Array.from({ length: frames }, (_, nth) => delay[nth] ?? 0), loop },
    };
  };
  // Asked for 8-bit grey, sharp drops the alpha.
  const stored = deep ? (grey ? 'grey16' : 'rgb16') : channels === 1 ? 'b-w' : 'srgb';
  const reading = (inSrgb: boolean, kept: number | undefined) => async (): Promise<Raster> =>
    finished(
      await decode(!inSrgb, (image) => (inSrgb ? srgbPixelsOf(image, grey) : widePixelsOf(image, stored))),
      kept,
    );
  const differs = (converts && !isLab) || alpha !== extra;
  return {
    ...size,
    hdr: false,
    bytesPerPixel,
    read: reading(isLab, extra),
    ...(differs && { readSrgb: reading(converts, alpha) }),
  };
}
