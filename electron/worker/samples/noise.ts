import { mix } from '../../../shared/numbers.ts';

/** A repeatable number from 0 to 1 for each pair of whole numbers. */
export function scatter(x: number, y: number): number {
  const mixed = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x3c6ef372, 0x165667b1);
  const stirred = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
  return (Math.imul(stirred ^ (stirred >>> 12), 0x297a2d39) >>> 0) / 2 ** 32;
}

const ease = (t: number): number => t * t * (3 - 2 * t);

/** Smooth noise from 0 to 1 that tiles over the unit square. */
export function clouds(u: number, v: number, cells: number, octaves: number): number {
  let total = 0;
  for (let octave = 0, n = cells; octave < octaves; octave++, n *= 2) {
    const [x, y] = [Math.floor(u * n), Math.floor(v * n)];
    const [s, t] = [ease(u * n - x), ease(v * n - y)];
    const [x0, x1, y0, y1] = [x % n, (x + 1) % n, y % n, (y + 1) % n];
    total += mix(mix(scatter(x0, y0), scatter(x1, y0), s), mix(scatter(x0, y1), scatter(x1, y1), s), t) / 2 ** octave;
  }
  return total / (2 - 2 ** (1 - octaves));
}
