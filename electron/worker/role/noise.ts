import { REGIONS, type Sample } from './sample.ts';
import type { Tones } from './tones.ts';

/** What rounding to whole levels adds to the mean square of a step. */
const ROUNDING = 1 / 6;

/** How one channel moves from pixel to pixel. */
interface Motion {
  /** Mean square of the step to the next pixel, and to the one after. */
  near: number;
  far: number;
  /** Mean step over its root mean square: 0.8 for a bell curve, far less for flat areas with edges between. */
  evenness: number;
  /** Variance of the regions' means. */
  drift: number;
  /** Mean step in the calmest region over that in the busiest. */
  sameness: number;
  levels: number;
}

function greenMotionOf({ pixels, strokeLength, regions }: Sample): Motion {
  const tallies = Array.from({ length: REGIONS }, () => ({ count: 0, level: 0, step: 0 }));
  const seen = new Uint8Array(256);
  let [near, far, steps] = [0, 0, 0];
  for (let stroke = 0; stroke < regions.length; stroke++) {
    const tally = tallies[regions[stroke]!]!;
    for (let place = 2, at = (stroke * strokeLength + 2) * 4 + 1; place < strokeLength; place++, at += 4) {
      const level = pixels[at]!;
      const step = Math.abs(level - pixels[at - 4]!);
      seen[level] = 1;
      near += step * step;
      far += (level - pixels[at - 8]!) ** 2;
      steps += step;
      tally.count++;
      tally.level += level;
      tally.step += step;
    }
  }
  const count = regions.length * (strokeLength - 2);
  const means = tallies.map((tally) => tally.level / tally.count);
  const mean = means.reduce((sum, each) => sum + each) / REGIONS;
  const paces = tallies.map((tally) => tally.step / tally.count);
  return {
    near: near / count - ROUNDING,
    far: far / count - ROUNDING,
    evenness: steps / Math.sqrt(near * count),
    drift: means.reduce((sum, each) => sum + (each - mean) ** 2, 0) / REGIONS,
    sameness: Math.min(...paces) / Math.max(...paces),
    levels: seen.reduce((sum, each) => sum + each),
  };
}

/** The same all over, in grey or in unrelated channels, and either wholly random or smoother than any photo. */
export function isNoise(sample: Sample, { grey, red, green, correlation, togetherness, clearShare }: Tones): boolean {
  const unrelated = correlation < 0.4 && togetherness < 0.25 && red.deviation > 12;
  if (!(grey || unrelated) || green.deviation < 12 || clearShare > 0.03) return false;
  const { near, far, evenness, drift, sameness, levels } = greenMotionOf(sample);
  const variance = green.deviation ** 2;
  if (!(levels > 64 && evenness > 0.58 && sameness > 0.5 && drift < 0.5 * variance)) return false;
  // Unrelated neighbours differ by twice the variance. On a smooth slope, twice as far is four times the square.
  return near > 1.8 * variance || far > 3 * near;
}
