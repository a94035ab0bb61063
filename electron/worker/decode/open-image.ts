import type { FloatImage, OpenedImage, Raster } from '../raster.ts';
import { asAssetError, requireFileWithinLimit } from './faults.ts';
import { identify, type Format } from './identify.ts';
import { openPng } from './png.ts';
import { openWithSharp } from './sharp-formats.ts';

async function open(bytes: Buffer, format: Format, level: number): Promise<OpenedImage> {
  switch (format) {
    case 'png':
      return openPng(bytes);
    case 'tga':
      return (await import('./tga.ts')).openTga(bytes);
    case 'bmp':
      return (await import('./bmp.ts')).openBmp(bytes);
    case 'psd':
      return (await import('./psd.ts')).openPsd(bytes);
    case 'dds':
      return (await import('./dds.ts')).openDds(bytes, level);
    case 'ktx2':
      return (await import('./ktx2.ts')).openKtx2(bytes, level);
    case 'exr':
      return (await import('./exr/open-exr.ts')).openExr(bytes);
    case 'hdr':
      return (await import('./radiance.ts')).openRadiance(bytes);
    case 'svg':
      return (await import('./svg.ts')).openSvg(bytes);
    default:
      return openWithSharp(bytes, format);
  }
}

async function namingFaults<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw asAssetError(error);
  }
}

/** Reads the header only. Every failure, here and in the reads, is an `AssetError`. */
export async function openImage(bytes: Buffer, extension: string, level = 0): Promise<OpenedImage> {
  requireFileWithinLimit(bytes.length);
  const image = await namingFaults(() => open(bytes, identify(bytes, extension), level));
  const { read, readSrgb, readFloats } = image;
  return {
    ...image,
    read: () => namingFaults(read),
    ...(readSrgb && { readSrgb: (): Promise<Raster> => namingFaults(readSrgb) }),
    ...(readFloats && { readFloats: (): Promise<FloatImage> => namingFaults(readFloats) }),
  };
}
