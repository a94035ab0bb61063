import type { Raster } from '../raster.ts';

/**
 * A GPU blends neighbouring texels before it heeds alpha, so black under alpha 0 shows as a dark rim. This gives each
 * invisible texel that touches a visible one the colour of those, in a copy. The raster has an alpha channel.
 */
export function withEdgesBled(raster: Raster): Raster {
  const { data, width, height, channels } = raster;
  const layerHeight = height / (raster.layers?.count ?? 1);
  const out = Uint8Array.from(data);
  const alpha = channels - 1;
  const sums = new Int32Array(alpha);
  for (let y = 0, to = 0; y < height; y++) {
    const top = y % layerHeight === 0 ? y : y - 1;
    const bottom = (y + 1) % layerHeight === 0 ? y : y + 1;
    for (let x = 0; x < width; x++, to += channels) {
      if (data[to + alpha] !== 0) continue;
      let weight = 0;
      for (let row = top; row <= bottom; row++) {
        const last = (row * width + Math.min(width - 1, x + 1)) * channels;
        for (let from = (row * width + Math.max(0, x - 1)) * channels; from <= last; from += channels) {
          const share = data[from + alpha]!;
          if (share === 0) continue;
          weight += share;
          for (let channel = 0; channel < alpha; channel++) sums[channel]! += data[from + channel]! * share;
        }
      }
      if (weight === 0) continue;
      for (let channel = 0; channel < alpha; channel++) out[to + channel] = sums[channel]! / weight + 0.5;
      sums.fill(0);
    }
  }
  return { ...raster, data: out };
}
