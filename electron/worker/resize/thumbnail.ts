import { scaledToWidth } from '../../../shared/plan/sizes.ts';
import type { VariantSpec } from '../../../shared/plan/specs.ts';
import { holdsNumbers } from '../../../shared/roles.ts';
import { frameOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { resizerFor, type Resizer } from './resize.ts';

/** The default recipes' smallest variant, which is a far cheaper start than the original. */
const STEPPING_STONE = 800;

/** It takes the same way whatever else is being made, so that its bytes depend on its key alone. */
export async function thumbnailOf(raster: Raster, resize: Resizer, spec: VariantSpec): Promise<Raster> {
  const isDirect = raster.width <= STEPPING_STONE || spec.role === 'pixel' || !!raster.animation;
  const start = isDirect ? frameOf(raster, 0) : await resize(scaledToWidth(raster, STEPPING_STONE));
  return resizerFor(start, holdsNumbers(spec.role) ? 'data' : 'color', { wrap: false })(spec);
}
