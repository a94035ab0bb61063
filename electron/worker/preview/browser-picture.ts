import { LONGEST_PREVIEW_SIDE } from '../../../shared/limits.ts';
import { fittedWithin } from '../../../shared/plan/sizes.ts';
import type { Role } from '../../../shared/roles.ts';
import type { Picture } from '../../../shared/tasks.ts';
import { toWebp } from '../encode/webp.ts';
import { pipelineOf, spaceOf, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { resizerFor } from '../resize/resize.ts';

/** Up to 4K, sending the bytes as they are is quicker than compressing them. */
const LARGEST_UNCOMPRESSED = 2 ** 25;

/** The very pixels, with no profile, curve or orientation left for a browser to apply. */
export async function browserPicture(whole: Raster, role: Role): Promise<Picture> {
  const resize = resizerFor(whole, role === 'pixel' ? 'color' : role);
  const raster = to8Bits(await resize(fittedWithin(whole, LONGEST_PREVIEW_SIDE)));
  if (raster.animation)
    return { bytes: await toWebp(raster, { lossless: true, exact: true, effort: 0 }), format: 'webp' };
  const compressionLevel = raster.data.length > LARGEST_UNCOMPRESSED ? 1 : 0;
  const still = pipelineOf(raster).toColourspace(raster.channels === 2 ? 'srgb' : spaceOf(raster));
  return { bytes: await still.png({ compressionLevel }).toBuffer(), format: 'png' };
}
