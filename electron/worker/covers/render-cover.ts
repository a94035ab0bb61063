import type { OverlayOptions, Sharp } from 'sharp';
import type { Layout } from '../../../shared/covers/geometry.ts';
import type { Slot } from '../../../shared/covers/slots.ts';
import type { Raster } from '../raster.ts';
import { pipelineOf } from '../render/pixels.ts';
import { resizerFor } from '../render/resize.ts';

async function compose({ size, picture, logo }: Layout, rasters: Map<number, Raster>): Promise<Sharp> {
  const mark = logo && { ...logo.box, raster: await resizerFor(rasters.get(logo.art)!, 'color')(logo.box) };
  if (!picture) {
    const { raster, x, y, width, height } = mark!;
    const margins = { left: x, top: y, right: size.width - x - width, bottom: size.height - y - height };
    return pipelineOf(raster).extend({ ...margins, background: '#00000000' });
  }
  const { x: left, y: top, width, height } = picture.crop;
  const art = pipelineOf(rasters.get(picture.art)!)
    .extract({ left, top, width, height })
    .resize(size.width, size.height, { fit: 'fill' })
    .flatten({ background: 'black' });
  if (!mark) return art;
  const { data, channels } = mark.raster;
  const layer: OverlayOptions = {
    input: Buffer.from(data.buffer, data.byteOffset, data.byteLength),
    raw: { width: mark.width, height: mark.height, channels },
    left: mark.x,
    top: mark.y,
  };
  return art.composite([layer]).removeAlpha();
}

/** Returns null where no encoding fits the store's byte cap. */
export async function renderCover(slot: Slot, layout: Layout, rasters: Map<number, Raster>): Promise<Buffer | null> {
  const encodings: ((cover: Sharp) => Sharp)[] =
    slot.format === 'jpeg'
      ? [(cover) => cover.jpeg({ quality: 92, chromaSubsampling: '4:4:4' })]
      : [
          (cover) => cover.png({ compressionLevel: 2, adaptiveFiltering: true }),
          (cover) => cover.png({ compressionLevel: 9, adaptiveFiltering: true }),
          (cover) => cover.png({ palette: true }),
        ];
  for (const encoding of encodings) {
    const bytes = await encoding(await compose(layout, rasters)).toBuffer();
    if (bytes.length <= (slot.maxBytes ?? Infinity)) return bytes;
  }
  return null;
}
