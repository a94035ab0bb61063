import { clamp, sum } from '../../../shared/numbers.ts';
import { allocateLike, hasAlphaChannel, maxOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';

interface Level {
  data: Raster['data'] | Float32Array;
  width: number;
  height: number;
}

const BAND = 32;
const LEAST_BANDS = 8;
const MOST_SAMPLES = 8;
/** A sample that loses less than this may have missed all that the picture shows, such as one line of text. */
const NEARLY_BLANK = 0.5;

/**
 * One of `samples` sets of bands of rows, which between them cover a still. Each gives the first five halvings truly,
 * at a fraction of the cost.
 */
function sampleOf(still: Raster, sample: number, samples: number): Level {
  if (samples === 1) return still;
  const { data, width, height, channels } = still;
  const count = Math.ceil(height / BAND / samples);
  const row = width * channels;
  const bands = allocateLike(still, count * BAND * row);
  for (let band = 0; band < count; band++) {
    // Each lies at another place in its stretch, so that they do not fall in step with a pattern.
    const place = (Math.floor(band * 0.618 * samples) + sample) % samples;
    const top = Math.min((band * samples + place) * BAND, height - BAND);
    bands.set(data.subarray(top * row, (top + BAND) * row), band * BAND * row);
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

function lossesOf(sample: Level, still: Raster, isPicture: boolean): number[] {
  const losses: number[] = [];
  for (let level = sample; Math.max(level.width, level.height) > 4;) {
    const opaque = losses.length === 0 && isPicture && hasAlphaChannel(still) ? maxOf(still) : 0;
    const half = halve(level, still.channels, opaque);
    losses.push(half.loss * (255 / maxOf(still)) ** 2);
    level = half;
  }
  return losses;
}

/** The mean squared error, in 8-bit steps, that each halving adds to those before it. Frames count as one tall still. */
export function lossOfEachHalving({ data, width, channels }: Raster, isPicture: boolean): number[] {
  const still = { data, width, channels, height: data.length / width / channels };
  const samples = clamp(Math.floor(still.height / BAND / LEAST_BANDS), 1, MOST_SAMPLES);
  const measure = (sample: number): number[] => lossesOf(sampleOf(still, sample, samples), still, isPicture);
  const first = measure(0);
  if (first[0]! >= NEARLY_BLANK) return first;
  const all = Array.from({ length: samples }, (_, sample) => (sample === 0 ? first : measure(sample)));
  return first.map((_loss, level) => sum(all.map((losses) => losses[level]!)) / samples);
}
