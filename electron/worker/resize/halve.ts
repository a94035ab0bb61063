import type { Raster } from '../raster.ts';

/** Mitchell's filter at half size, from the middle pair of its eight taps outward. They add up to 2048. */
const [NEAREST, NEAR, FAR, FARTHEST] = [801, 262, -24, -15];
const SHIFT = 11;
const ROUNDING = 1 << (SHIFT - 1);
const REACH = 3;

function filterDown(rows: Uint16Array[], into: Int32Array, start: number): void {
  const [a, b, c, d, e, f, g, h] = rows as [Uint16Array, ...Uint16Array[]];
  for (let at = 0; at < a.length; at++) {
    const sum =
      NEAREST * (d![at]! + e![at]!) +
      NEAR * (c![at]! + f![at]!) +
      FAR * (b![at]! + g![at]!) +
      FARTHEST * (a[at]! + h![at]!);
    into[start + at] = (sum + ROUNDING) >> SHIFT;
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

function lookUp(samples: Raster['data'], table: Uint16Array, into: Uint16Array): void {
  for (let at = 0; at < into.length; at++) into[at] = table[samples[at]!]!;
}

/**
 * What libvips does to an opaque picture in 16-bit light, for the one scale that every mip level takes. It is three
 * times as fast, and holds eight rows of light where that needs them all.
 */
export function halved({ data, width, height, channels }: Raster, toLight: Uint16Array, fromLight: Uint8Array): Raster {
  const length = width * channels;
  const out = new Uint8Array((length * height) / 4);
  const rows = Array.from({ length: 8 }, () => new Uint16Array(length));
  const padded = new Int32Array(length + 2 * REACH * channels);
  for (let y = 0, next = -REACH; y < height / 2; y++) {
    for (; next <= 2 * y + REACH + 1; next++) {
      rows.push(rows.shift()!);
      lookUp(data.subarray(Math.max(0, Math.min(height - 1, next)) * length), toLight, rows[7]!);
    }
    filterDown(rows, padded, REACH * channels);
    // Past an edge, the last pixel repeats.
    for (let at = REACH * channels - 1; at >= 0; at--) padded[at] = padded[at + channels]!;
    for (let at = REACH * channels + length; at < padded.length; at++) padded[at] = padded[at - channels]!;
    filterAcross(padded, channels, fromLight, out.subarray((y * length) / 2, ((y + 1) * length) / 2));
  }
  return { data: out, width: width / 2, height: height / 2, channels };
}
