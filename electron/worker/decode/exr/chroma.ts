import type { Channel, Part } from './header.ts';

const REC_709 = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329];

/** A subsampled channel at full size. Each sample lies on the first of the pixels that it stands for. */
export function enlarged(samples: Float32Array, { xStep, yStep }: Channel, { width, height }: Part): Float32Array {
  if (xStep * yStep === 1) return samples;
  const [columns, rows] = [width / xStep, height / yStep];
  const between = (first: number, second: number, share: number): number =>
    share ? first + (second - first) * share : first;
  const along = (row: number, x: number): number => {
    const column = Math.floor(x / xStep);
    const next = Math.min(column + 1, columns - 1);
    return between(samples[row * columns + column]!, samples[row * columns + next]!, x / xStep - column);
  };
  const plane = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / yStep);
    const next = Math.min(row + 1, rows - 1);
    for (let x = 0; x < width; x++) plane[y * width + x] = between(along(row, x), along(next, x), y / yStep - row);
  }
  return plane;
}

/** Each primary's share of white's luminance, from where white lies in their triangle. */
function luminanceWeights(primaries: number[]): number[] {
  const x = (corner: number): number => primaries[(corner % 3) * 2]! - primaries[6]!;
  const y = (corner: number): number => primaries[(corner % 3) * 2 + 1]! - primaries[7]!;
  const shares = [0, 1, 2].map((nth) => (x(nth + 1) * y(nth + 2) - x(nth + 2) * y(nth + 1)) * primaries[nth * 2 + 1]!);
  return shares.map((share) => share / (shares[0]! + shares[1]! + shares[2]!));
}

/** In place, from luminance and the ratios of red and blue to it. */
export function chromaToRgb([first, second, third]: Float32Array[], primaries = REC_709): void {
  const [ofRed = 0, ofGreen = 1, ofBlue = 0] = luminanceWeights(primaries);
  for (let at = 0; at < first!.length; at++) {
    const luminance = first![at]!;
    const red = (second![at]! + 1) * luminance;
    const blue = (third![at]! + 1) * luminance;
    first![at] = red;
    second![at] = (luminance - red * ofRed - blue * ofBlue) / ofGreen;
    third![at] = blue;
  }
}
