import type { OpenedImage, Raster } from '../raster.ts';
import { sharp } from '../sharp.ts';
import { incomplete, requireWithinLimits } from './faults.ts';

export async function openWithSharp(bytes: Buffer, format: string): Promise<OpenedImage> {
  const header = await sharp(bytes, { limitInputPixels: false }).metadata();
  const frames = format === 'gif' || format === 'webp' ? (header.pages ?? 1) : 1;
  const { width, height } = header.autoOrient;
  requireWithinLimits(width, height, frames);
  const deep = header.depth === 'ushort';
  const decode = async (ignoreIcc: boolean): Promise<Raster> => {
    const wide = deep && ignoreIcc;
    const { data, info } = await sharp(bytes, {
      limitInputPixels: false,
      autoOrient: true,
      animated: frames > 1,
      ignoreIcc,
    })
      .toColourspace(wide ? (header.channels < 3 ? 'grey16' : 'rgb16') : 'srgb')
      .raw({ depth: wide ? 'ushort' : 'uchar' })
      .toBuffer({ resolveWithObject: true })
      .catch(() => Promise.reject(incomplete()));
    return {
      data: wide ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data,
      width,
      height,
      channels: info.channels,
      ...(frames > 1 && { animation: { delays: header.delay ?? [], loop: header.loop ?? 0 } }),
    };
  };
  return {
    format,
    width,
    height,
    frames,
    bytesPerPixel: deep ? 8 : 4,
    hdr: false,
    read: () => decode(header.space !== 'cmyk'),
    ...(header.icc && { readSrgb: () => decode(false) }),
  };
}
