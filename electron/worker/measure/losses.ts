import { allocateLike, hasAlphaChannel, maxOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';

interface Level {
  data: Raster['data'] | Float32Array;
  width: number;
  height: number;
}

const BAND = 32;
const LEAST_BANDS = 8;

/** Of a tall still, bands of rows from all over it. They give the first five halvings truly, at a fraction of the cost. */
function bandsOf(raster: Raster): Level {
  const { data, width, height, channels } = raster;
  if (height < 2 * BAND * LEAST_BANDS) return raster;
  const count = Math.max(LEAST_BANDS, Math.floor(height / BAND / 8));
  const length = BAND * width * channels;
  const bands = allocateLike(raster, count * length);
  for (let band = 0; band < count; band++) {
    // Each lies at another place in its stretch, so that they do not fall in step with a pattern.
    const start = Math.floor(((band + ((band * 0.618) % 1)) * Math.floor(height / BAND)) / count) * length;
    bands.set(data.subarray(start, start + length), band * length);
  }
  return { data: bands, width, height: count * BAND };
}

/** Averages each 2×2 square. `loss` is the mean squared error of that. With `opaque`, colour counts as far as it shows. */
function halve({ data, width, height }: Level, channels: number, opaque: number): Level & { loss: number } {
  const [halfWidth, halfHeight] = [Math.max(1, width >> 1), Math.max(1, height >> 1)];
  const half = new Float32Array(halfWidth * halfHeight * channels);
  const [right, down] = [width > 1 ? channels : 0, height > 1 ? width * channels : 0];
  let squares = 0;
  for (let y = 0; y < halfHeight; y++) {
    for (let channel = 0; channel < channels; channel++) {
      const toAlpha = opaque ? channels - 1 - channel : 0;
      const end = (y + 1) * halfWidth * channels;
      let from = 2 * y * width * channels + channel;
      for (let to = y * halfWidth * channels + channel; to < end; to += channels, from += 2 * channels) {
        let a = data[from]!;
        let b = data[from + right]!;
        let c = data[from + down]!;
        let d = data[from + down + right]!;
        if (toAlpha) {
          a *= data[from + toAlpha]! / opaque;
          b *= data[from + right + toAlpha]! / opaque;
          c *= data[from + down + toAlpha]! / opaque;
          d *= data[from + down + right + toAlpha]! / opaque;
        }
        const mean = (half[to] = (a + b + c + d) / 4);
        squares += (a - mean) ** 2 + (b - mean) ** 2 + (c - mean) ** 2 + (d - mean) ** 2;
      }
    }
  }
  return { data: half, width: halfWidth, height: halfHeight, loss: squares / 4 / half.length };
}

/** The mean squared error, in 8-bit steps, that each halving of a still adds to those before it. */
export function lossOfEachHalving(raster: Raster, isPicture: boolean): number[] {
  const losses: number[] = [];
  for (let level = bandsOf(raster); Math.max(level.width, level.height) > 4;) {
    const opaque = losses.length === 0 && isPicture && hasAlphaChannel(raster) ? maxOf(raster) : 0;
    const half = halve(level, raster.channels, opaque);
    losses.push(half.loss * (255 / maxOf(raster)) ** 2);
    level = half;
  }
  return losses;
}
