import type { Size } from '../../../shared/model.ts';
import type { Raster } from '../raster.ts';
import { cropOf, paste } from '../regions.ts';
import type { Resizer } from './as-numbers.ts';

export type Filter = (raster: Raster) => Resizer;

/** How many pixels of a result feel its edge. */
const FILTER_REACH = 3;
/** Of the result, on each side of the seam. Wider than the reach, so that the strip is scaled nearly as the whole is. */
const STRIP = 8;

/** libvips clamps at an edge. So a strip that has the seam down its middle is shrunk too, and mends both edges. */
export function wrapping(filter: Filter, axis: 'x' | 'y'): Filter {
  const side: keyof Size = axis === 'x' ? 'width' : 'height';
  return (raster) => {
    const whole = filter(raster);
    return async (size) => {
      if (size[side] === raster[side]) return whole(size);
      const half = Math.min(STRIP, size[side]);
      const sourceHalf = Math.round((half * raster[side]) / size[side]);
      const origin = { x: 0, y: 0 };
      const across = cropOf(raster, { ...origin, ...raster, [axis]: -sourceHalf, [side]: 2 * sourceHalf });
      const [out, strip] = await Promise.all([whole(size), filter(across)({ ...size, [side]: 2 * half })]);
      const reach = Math.min(FILTER_REACH, Math.ceil(size[side] / 2));
      const edge = { ...origin, ...size, [side]: reach };
      paste(out, cropOf(strip, { ...edge, [axis]: half - reach }), { ...origin, [axis]: size[side] - reach });
      paste(out, cropOf(strip, { ...edge, [axis]: half }), origin);
      return out;
    };
  };
}
