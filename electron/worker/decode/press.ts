import { mix } from '../../../shared/numbers.ts';
import type { Raster } from '../raster.ts';

/**
 * For each of red, green and blue: its sRGB value under each mix of solid inks (bit 0 is cyan and bit 3 is black), and
 * how far each ink's dots spread. Fitted to the colours of coated SWOP printing. Values below 0 lie outside sRGB.
 */
const PRESS = [
  {
    solids: [255, -113, 236, 46, 255, -37, 237, 51, 35, -42, 40, -13, 39, -57, 37, -29],
    spread: [-0.35, 0.36, 0.64, -0.04],
  },
  { solids: [255, 174, 0, 49, 242, 166, 28, 56, 31, 23, -8, -34, 31, 22, -15, -42], spread: [0.55, -0.38, 1.0, -0.11] },
  {
    solids: [255, 239, 140, 146, 0, 81, 36, 55, 32, 38, 10, 11, -5, -16, -24, -41],
    spread: [0.95, 0.22, -0.25, -0.15],
  },
];

/** For 8-bit CMYK that has no profile: a blend of the solid mixes, by the area that each covers. Alpha is kept. */
export function printOnPress(inks: Uint8Array, width: number, height: number, hasAlpha: boolean): Raster {
  const channels = hasAlpha ? 4 : 3;
  const step = channels + 1;
  const data = new Uint8ClampedArray(width * height * channels);
  for (const [channel, { solids, spread }] of PRESS.entries()) {
    const [cyan, magenta, yellow, black] = spread.map((gain) =>
      Float32Array.from({ length: 256 }, (_, level) => (level / 255) * (1 + gain * (1 - level / 255))),
    );
    const underTwoInks = (first: number, ofCyan: number, ofMagenta: number): number =>
      mix(
        mix(solids[first]!, solids[first + 1]!, ofCyan),
        mix(solids[first + 2]!, solids[first + 3]!, ofCyan),
        ofMagenta,
      );
    for (let from = 0, to = channel; to < data.length; from += step, to += channels) {
      const c = cyan![inks[from]!]!;
      const m = magenta![inks[from + 1]!]!;
      const y = yellow![inks[from + 2]!]!;
      const withoutBlack = mix(underTwoInks(0, c, m), underTwoInks(4, c, m), y);
      data[to] = mix(withoutBlack, mix(underTwoInks(8, c, m), underTwoInks(12, c, m), y), black![inks[from + 3]!]!);
    }
  }
  if (hasAlpha) for (let from = 4, to = 3; to < data.length; from += step, to += channels) data[to] = inks[from]!;
  return { data: new Uint8Array(data.buffer), width, height, channels };
}
