import type { OpenedImage, Raster } from '../raster.ts';

/** A single frame that is not HDR. */
export function still(
  header: Pick<OpenedImage, 'format' | 'width' | 'height' | 'bytesPerPixel'>,
  decode: () => Raster | Promise<Raster>,
): OpenedImage {
  return { ...header, frames: 1, hdr: false, read: async () => decode() };
}
