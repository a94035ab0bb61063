import type { Point } from '../../../shared/covers/model.ts';
import { clamp } from '../../../shared/numbers.ts';
import { fittedWithin } from '../../../shared/planner.ts';
import type { Source } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import type { Raster } from '../raster.ts';
import { frameOf, pipelineOf, rasterOf, to8Bits, withoutIdleAlpha } from '../render/pixels.ts';

/** An original as a still picture in 8-bit sRGB. */
export async function readPicture(source: Source, allowance: Allowance): Promise<Raster> {
  return withoutIdleAlpha(to8Bits(frameOf(await readAs('color', await openSource(source, allowance)), 0)));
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
  // It looks at a 32×32 grid and names a cell's corner.
  const share = (at: number | undefined, side: number): number =>
    at === undefined ? 0.5 : clamp(at / side + 1 / 64, 0, 1);
  return { x: share(info.attentionX, width), y: share(info.attentionY, height) };
}
