import type { Size } from '../../../shared/model.ts';
import { fullLevelCount, levelSizes } from '../../../shared/plan/gpu-bytes.ts';
import type { VariantSpec } from '../../../shared/plan/specs.ts';
import type { FloatImage, Raster } from '../raster.ts';
import { tilingOf } from '../role/tiling.ts';
import { floatRenormaliser } from '../vectors.ts';
import { shrinkFloats } from './floats.ts';
import { resizerFor, type Resizer } from './resize.ts';

/** Each level larger than this is the start for the next. The rest start from the last of them, so errors do not add up. */
const SMALLEST_START = 256 * 256;

/** The size of each level, with its layers one under another. */
function stripSizes({ width, height, mipmaps }: VariantSpec, layers = 1): Size[] {
  const layer = { width, height: height / layers };
  const sizes = levelSizes(layer, mipmaps ? fullLevelCount(layer) : 1);
  return sizes.map((size) => ({ ...size, height: size.height * layers }));
}

/** A texture's levels, largest first. They are made one after another, so the first can be used meanwhile. */
export function mipmapsOf(
  original: Raster,
  spec: VariantSpec,
  most = Infinity,
  resize: Resizer = resizerFor(original, spec.role, spec),
): Promise<Raster>[] {
  const { role, wrap, alphaCutoff } = spec;
  const { layers } = original;
  const sizes = stripSizes(spec, layers?.count).slice(0, most);
  // Judged once, or a seam could come and go between levels.
  const options = { alphaCutoff, wrap: wrap ?? (layers || sizes.length === 1 ? undefined : tilingOf(original)) };
  let next = Promise.resolve(resize);
  return sizes.map((size, index) => {
    const level = next.then(async (shrink) => ({ ...(await shrink(size)), layers }));
    const isOriginal = index === 0 && size.width === original.width && size.height === original.height;
    if (!isOriginal && size.width * size.height >= SMALLEST_START)
      next = level.then((raster) => resizerFor(raster, role, options));
    // A failure reaches whoever waits for the first level that it spoils.
    for (const promise of [level, next]) promise.catch(() => {});
    return level;
  });
}

export function floatMipmapsOf(original: FloatImage, spec: VariantSpec, layers?: number): FloatImage[] {
  // Where Z is not stored, X and Y are not a whole vector.
  const hasZ = spec.role === 'normal' && original.planes[2]?.some(Boolean);
  const renormalise = hasZ ? floatRenormaliser(original) : undefined;
  let level = original;
  return stripSizes(spec, layers).map((size) => {
    level = shrinkFloats(level, size);
    if (level !== original) renormalise?.(level);
    return level;
  });
}
