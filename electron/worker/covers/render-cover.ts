import type { Sharp } from 'sharp';
import type { Layout } from '../../../shared/covers/geometry.ts';
import type { Slot } from '../../../shared/covers/slots.ts';
import { pipelineOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { resizerFor } from '../resize/resize.ts';

async function logoAlone({ size, logo }: Layout, rasters: Map<number, Raster>): Promise<Sharp> {
  const { art, box } = logo!;
  const { x, y, width, height } = box;
  const margins = { left: x, top: y, right: size.width - x - width, bottom: size.height - y - height };
  return pipelineOf(await resizerFor(rasters.get(art)!, 'color')(box)).extend({ ...margins, background: '#00000000' });
}

async function compose(layout: Layout, rasters: Map<number, Raster>): Promise<Sharp> {
  const { size, picture, logo } = layout;
  if (!picture) return logoAlone(layout, rasters);
  const { x, y, ...crop } = picture.crop;
  const art = pipelineOf(rasters.get(picture.art)!)
    .extract({ left: x, top: y, ...crop })
    .resize({ ...size, fit: 'fill' })
    .flatten({ background: 'black' });
  if (!logo) return art;
  // Laid over a picture, what hides under the logo's alpha no longer matters, so sharp's own resize serves.
  const { x: left, y: top, ...logoSize } = logo.box;
  const { data, info } = await pipelineOf(rasters.get(logo.art)!)
    .resize({ ...logoSize, fit: 'fill' })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return art.composite([{ input: data, raw: { ...logoSize, channels: info.channels }, left, top }]).removeAlpha();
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
export async function renderCover(slot: Slot, layout: Layout, rasters: Map<number, Raster>): Promise<Buffer | null> {
  for (const encoding of encodings[slot.format]) {
    const bytes = await encoding(await compose(layout, rasters)).toBuffer();
    if (bytes.length <= (slot.maxBytes ?? Infinity)) return bytes;
  }
  return null;
}
