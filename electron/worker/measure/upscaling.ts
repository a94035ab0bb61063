import { dividedBy } from '../../../shared/plan/sizes.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import { hasAlphaChannel, maxOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { asNumbers } from '../resize/as-numbers.ts';
import { enlargedRows } from './enlarge.ts';

/** Root mean squares, in steps of one channel. The worst patch is how one sharp label keeps a whole picture's size. */
interface Errors {
  overall: number;
  worstPatch: number;
}

const FACTORS = [4, 2];
const LEAST_SIDE = 16;
/** On fewer pixels, the costly test would double the time of a build, to save a few KiB. */
const FEWEST_TESTED_PIXELS = 128 * 128;
const PATCH = 8;
const ONLY_ROUNDING: Errors = { overall: 0.6, worstPatch: 1.5 };
/** An enlarging filter leaves this much behind. It passes only where the errors leap at the next halving. */
const FILTER_TRACES: Errors = { overall: 3.5, worstPatch: 20 };
const LEAP: Errors = { overall: 2.6, worstPatch: 2 };
/** Each halving of a smooth picture loses four times what the last did. Of a detailed one, it loses much the same. */
const SMOOTH_GROWTH = 1.9;
/** Rounding alone loses about this much. */
const ROUNDING_LOSS = 0.1;

/** Whether every square of `factor` pixels a side is one colour, as after scaling with no filter. */
function isMadeOfSquares({ data, width, height, channels }: Raster, factor: number): boolean {
  if (width % factor || height % factor) return false;
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const corner = ((y - (y % factor)) * width + x - (x % factor)) * channels;
      for (let channel = 0; channel < channels; channel++) if (data[at++] !== data[corner + channel]) return false;
    }
  return true;
}

/** Shrinks it, enlarges it again, and compares. It stops early at a patch that is worse than `giveUpAt`. */
async function roundTripError(raster: Raster, role: Role, factor: number, giveUpAt = Infinity): Promise<Errors> {
  const { data, width, height, channels } = raster;
  const small = await asNumbers(raster)(dividedBy(raster, factor));
  const opaque = !holdsNumbers(role) && hasAlphaChannel(raster) ? maxOf(raster) : 0;
  // A 16-bit map is there for its small steps.
  const step = holdsNumbers(role) ? 1 : maxOf(raster) / 255;
  const across = Math.ceil(width / PATCH);
  const patches = new Float32Array(across * channels);
  let [total, worst] = [0, 0];
  let [y, at] = [0, 0];
  for (const again of enlargedRows(small, raster)) {
    for (let x = 0; x < width; x++) {
      const shown = opaque ? data[at + channels - 1]! / opaque : 1;
      for (let channel = 0, patch = Math.floor(x / PATCH) * channels; channel < channels; channel++, at++)
        patches[patch + channel]! +=
          ((data[at]! - again[x * channels + channel]!) * (channel === channels - 1 ? 1 : shown)) ** 2;
    }
    if (++y % PATCH > 0 && y < height) continue;
    for (const squares of patches) {
      total += squares;
      worst = Math.max(worst, squares);
    }
    if (worst > (giveUpAt * PATCH * step) ** 2) break;
    patches.fill(0);
  }
  return { overall: Math.sqrt(total / data.length) / step, worstPatch: Math.sqrt(worst) / PATCH / step };
}

const isWithin = (errors: Errors, most: Errors): boolean =>
  errors.overall <= most.overall && errors.worstPatch <= most.worstPatch;

/** `halveAgain` gives the errors at half that size. */
async function isLossless(errors: Errors, halveAgain: () => Promise<Errors>): Promise<boolean> {
  if (isWithin(errors, ONLY_ROUNDING)) return true;
  if (!isWithin(errors, FILTER_TRACES)) return false;
  const next = await halveAgain();
  return isWithin(errors, { overall: next.overall / LEAP.overall, worstPatch: next.worstPatch / LEAP.worstPatch });
}

/** How many times smaller a still could be and show the same picture. `losses` spares most the costly test. */
export async function upscalingOf(raster: Raster, role: Role, losses: number[]): Promise<number | undefined> {
  const factors = FACTORS.filter((factor) => Math.min(raster.width, raster.height) / factor >= LEAST_SIDE);
  const exact = factors.find((factor) => isMadeOfSquares(raster, factor));
  const isSmall = factors.length === 0 || raster.width * raster.height < FEWEST_TESTED_PIXELS;
  if (exact || isSmall || role === 'pixel' || losses[1]! < SMOOTH_GROWTH * (losses[0]! - ROUNDING_LOSS)) return exact;
  const half = await roundTripError(raster, role, 2, FILTER_TRACES.worstPatch);
  if (!isWithin(half, FILTER_TRACES)) return undefined;
  const quarter = await roundTripError(raster, role, 4);
  if (factors.includes(4) && (await isLossless(quarter, () => roundTripError(raster, role, 8)))) return 4;
  return (await isLossless(half, async () => quarter)) ? 2 : undefined;
}
