import { CENTRE } from '../../../shared/covers/geometry.ts';
import type { Point } from '../../../shared/covers/model.ts';
import { fittedWithin } from '../../../shared/plan/sizes.ts';
import type { Source } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import { frameOf, pipelineOf, rasterOf, to8Bits, withoutIdleAlpha } from '../pixels.ts';
import type { Raster } from '../raster.ts';

export const asPicture = (raster: Raster): Raster => withoutIdleAlpha(to8Bits(frameOf(raster, 0)));

/** An original as a still picture in 8-bit sRGB. */
export async function readPicture(source: Source, allowance: Allowance): Promise<Raster> {
  return asPicture(await readAs('color', await openSource(source, allowance)));
}

/** Where libvips's attention crop would centre. */
export async function guessFocus(picture: Raster): Promise<Point> {
  const { width, height } = fittedWithin(picture, 256);
  const small = await rasterOf(pipelineOf(picture).resize(width, height, { fit: 'fill' }), picture);
  // Attention is only reported where something is cropped away.
  const { info } = await pipelineOf(small)
    .flatten()
    .resize(Math.ceil(width / 2), height, { position: 'attention' })
    .raw()
    .toBuffer({ resolveWithObject: true });
  // It names the corner of a cell in a 32×32 grid. In featureless art that is a cell on the rim, which says nothing.
  const { attentionX = 0, attentionY = 0 } = info;
  const guess = { x: attentionX / width + 1 / 64, y: attentionY / height + 1 / 64 };
  return Object.values(guess).every((share) => share > 1 / 32 && share < 31 / 32) ? guess : CENTRE;
}
