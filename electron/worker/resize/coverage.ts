import { maxOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import type { Resizer } from './as-numbers.ts';

/** For each alpha value, and one past the last, the share of pixels that have at least that. */
function sharesFrom(raster: Raster): Float64Array {
  const { data, channels } = raster;
  const shares = new Float64Array(maxOf(raster) + 2);
  for (let at = channels - 1; at < data.length; at += channels) shares[data[at]!]! += channels / data.length;
  for (let value = shares.length - 2; value >= 0; value--) shares[value]! += shares[value + 1]!;
  return shares;
}

const lowestPassing = (raster: Raster, cutoff: number): number => Math.ceil(cutoff * maxOf(raster));

/**
 * Averaged alpha drifts away from an alpha test's cut-off, and so leaves thin out with distance. This bends alpha,
 * with clear and opaque left as they are, until as many texels pass as in the original.
 */
export function keepingCoverage(resize: Resizer, original: Raster, cutoff: number): Resizer {
  const wanted = sharesFrom(original)[lowestPassing(original, cutoff)]!;
  return async (size) => {
    const raster = await resize(size);
    const { data, channels } = raster;
    const [shares, max, passing] = [sharesFrom(raster), maxOf(raster), lowestPassing(raster, cutoff)];
    if (passing === 0) return raster;
    const missOf = (value: number): number => Math.abs(shares[value]! - wanted) + Math.abs(value - passing) * 1e-12;
    let best = passing;
    for (let value = 1; value <= max; value++) if (missOf(value) < missOf(best)) best = value;
    for (let at = channels - 1; at < data.length; at += channels) {
      const alpha = data[at]!;
      if (alpha < best) data[at] = Math.floor((alpha * passing) / best);
      else if (alpha < max) data[at] = passing + Math.round(((alpha - best) * (max - passing)) / (max - best));
    }
    return raster;
  };
}
