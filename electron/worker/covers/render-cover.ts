import { setImmediate } from 'node:timers/promises';
import type { Sharp } from 'sharp';
import type { Layout } from '../../../shared/covers/geometry.ts';
import type { Rect } from '../../../shared/covers/model.ts';
import type { Slot } from '../../../shared/covers/slots.ts';
import type { Size } from '../../../shared/model.ts';
import { pipelineOf, rasterOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { cropOf } from '../regions.ts';
import { inLight } from '../resize/in-light.ts';

/** Gives part of a picture, or all of it, at any size. */
export type Scaler = (size: Size, part?: Rect) => Promise<Raster>;

export function scalerFor(raster: Raster): Scaler {
  const shrink = inLight(raster);
  return async ({ width, height }, part = { x: 0, y: 0, width: raster.width, height: raster.height }) => {
    if (width < part.width) {
      // Its first steps hold this thread, so whatever needs no shrinking is handed to libvips before them.
      await setImmediate();
      return shrink({ width, height }, part);
    }
    const cut = cropOf(raster, part);
    if (width === part.width && height === part.height) return cut;
    return rasterOf(pipelineOf(cut).resize(width, height, { fit: 'fill' }), raster);
  };
}

async function compose({ size, picture, logo }: Layout, scalers: Map<number, Scaler>): Promise<Sharp> {
  const [art, mark] = await Promise.all([
    picture && scalers.get(picture.art)!(size, picture.crop),
    logo && scalers.get(logo.art)!(logo.box),
  ]);
  const cover = art && pipelineOf(art).flatten({ background: 'black' });
  if (!logo || !mark) return cover!;
  const { x: left, y: top, width, height } = logo.box;
  const margins = { left, top, right: size.width - left - width, bottom: size.height - top - height };
  if (!cover) return pipelineOf(mark).extend({ ...margins, background: '#00000000' });
  const input = Buffer.from(mark.data.buffer, mark.data.byteOffset, mark.data.length);
  return cover.composite([{ input, raw: { width, height, channels: mark.channels }, left, top }]).removeAlpha();
}

/** Stores encode covers again for themselves, so a PNG is compressed hard only to meet a byte cap. */
const encodings: Record<Slot['format'], ((cover: Sharp) => Sharp)[]> = {
  jpeg: [(cover) => cover.jpeg({ quality: 92, chromaSubsampling: '4:4:4', optimiseCoding: false })],
  png: [
    (cover) => cover.png({ compressionLevel: 1 }),
    (cover) => cover.png({ compressionLevel: 9, adaptiveFiltering: true }),
    (cover) => cover.png({ palette: true }),
  ],
};

/** Returns null where no encoding fits the store's byte cap. */
export async function renderCover(slot: Slot, layout: Layout, scalers: Map<number, Scaler>): Promise<Buffer | null> {
  for (const encoding of encodings[slot.format]) {
    const bytes = await encoding(await compose(layout, scalers)).toBuffer();
    if (bytes.length <= (slot.maxBytes ?? Infinity)) return bytes;
  }
  return null;
}
