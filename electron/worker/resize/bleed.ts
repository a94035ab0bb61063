import type { Raster } from '../raster.ts';

/** Shrinking leaves a little ringing in black. */
const NEARLY_BLACK = 16;

function isBlackAt(data: Raster['data'], at: number, channels: number): boolean {
  const brightest = channels === 2 ? data[at]! : data[at]! | data[at + 1]! | data[at + 2]!;
  return brightest < NEARLY_BLACK;
}

/** Whether most invisible texels are black. Otherwise their colour is meant, as it is where alpha holds smoothness. */
export function isOnBlack({ data, channels }: Raster): boolean {
  let lead = 0;
  for (let at = 0; at < data.length; at += channels)
    if (data[at + channels - 1] === 0) lead += isBlackAt(data, at, channels) ? 1 : -1;
  return lead > 0;
}

/**
 * A GPU blends neighbouring texels before it heeds alpha, so black under alpha 0 shows as a dark rim. This gives each
 * black, invisible texel that touches visible ones their colour, in a copy. The raster has an alpha channel.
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
      if (data[to + alpha] !== 0 || !isBlackAt(data, to, channels)) continue;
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
