import { clamp } from '../../../shared/numbers.ts';
import type { Raster, Samples } from '../raster.ts';

/** Mitchell's filter at half size, from the middle pair of its eight taps outward. They add up to 2048. */
const [NEAREST, NEAR, FAR, FARTHEST] = [801, 262, -24, -15];
const SHIFT = 11;
const ROUNDING = 1 << (SHIFT - 1);
const REACH = 3;

/** Two more rows complete one row of the result, and add to the `sums` of the next three. */
function filterDown(upper: Samples, lower: Samples, toLight: Uint16Array, sums: Int32Array, into: Int32Array): void {
  for (let at = 0, sum = 0; at < into.length; at++, sum += 3) {
    const a = toLight[upper[at]!]!;
    const b = toLight[lower[at]!]!;
    into[at] = (sums[sum]! + FAR * a + FARTHEST * b) >> SHIFT;
    sums[sum] = sums[sum + 1]! + NEAREST * a + NEAR * b;
    sums[sum + 1] = sums[sum + 2]! + NEAR * a + NEAREST * b;
    sums[sum + 2] = ROUNDING + FARTHEST * a + FAR * b;
  }
}

function filterAcross(row: Int32Array, step: number, fromLight: Uint8Array, into: Uint8Array): void {
  for (let channel = 0; channel < step; channel++) {
    const tap = (nth: number): number => row[channel + nth * step]!;
    let [a, b, c, d, e, f] = [tap(0), tap(1), tap(2), tap(3), tap(4), tap(5)];
    for (let to = channel, from = channel + 6 * step; to < into.length; to += step, from += 2 * step) {
      const g = row[from]!;
      const h = row[from + step]!;
      const light = (NEAREST * (d + e) + NEAR * (c + f) + FAR * (b + g) + FARTHEST * (a + h) + ROUNDING) >> SHIFT;
      into[to] = fromLight[light < 0 ? 0 : light > 65535 ? 65535 : light]!;
      a = c;
      b = d;
      c = e;
      d = f;
      e = g;
      f = h;
    }
  }
}

/**
 * What libvips does to an opaque picture in 16-bit light, for the one scale that every mip level takes. It is three
 * times as fast, and holds a few rows of light where that needs them all.
 */
export function halved({ data, width, height, channels }: Raster, toLight: Uint16Array, fromLight: Uint8Array): Raster {
  const length = width * channels;
  const out = new Uint8Array((length * height) / 4);
  const rowAt = (y: number): Samples => data.subarray(clamp(y, 0, height - 1) * length);
  const sums = new Int32Array(3 * length);
  const padded = new Int32Array(length + 2 * REACH * channels);
  const middle = padded.subarray(REACH * channels, -REACH * channels);
  for (let y = -REACH; y < height / 2; y++) {
    filterDown(rowAt(2 * y + REACH), rowAt(2 * y + REACH + 1), toLight, sums, middle);
    if (y < 0) continue;
    // Past an edge, the last pixel repeats.
    for (let at = REACH * channels - 1; at >= 0; at--) padded[at] = padded[at + channels]!;
    for (let at = REACH * channels + length; at < padded.length; at++) padded[at] = padded[at - channels]!;
    filterAcross(padded, channels, fromLight, out.subarray((y * length) / 2, ((y + 1) * length) / 2));
  }
  return { data: out, width: width / 2, height: height / 2, channels };
}
