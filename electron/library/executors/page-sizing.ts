import { MiB } from '../../../shared/numbers.ts';
import { isSlow, type PageSpec } from '../../../shared/plan/specs.ts';
import { SLOW_PATIENCE, type JobOptions } from './worker-pool.ts';

/** What the hungriest encoder holds, and what decoding and shrinking a sprite may. */
const BYTES_PER_PIXEL = 40;
const SPRITES_AT_ONCE = 4;
const LARGEST_SMALL_SPRITE = 1024 * 1024;

/** How many sprites a page's job decodes together, and what the pool sets aside for it. */
export function sizingOfPage(
  spec: PageSpec,
  sprites: { pixels?: number }[],
): Pick<JobOptions, 'allowance' | 'load' | 'isSlow' | 'patience'> & { atOnce: number } {
  const largest = sprites.reduce((most, { pixels = 0 }) => Math.max(most, pixels), 0);
  const atOnce = largest > LARGEST_SMALL_SPRITE ? 1 : SPRITES_AT_ONCE;
  return {
    atOnce,
    allowance: 32 * MiB + BYTES_PER_PIXEL * (spec.width * spec.height + atOnce * largest),
    load: 1,
    isSlow: isSlow(spec),
    patience: isSlow(spec) ? SLOW_PATIENCE : 1,
  };
}
