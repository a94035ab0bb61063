import { expect, test } from 'vitest';
import { lossOfEachHalving } from '../../electron/worker/measure/losses.ts';
import { paint } from '../support/images.ts';

const stripesAt = (top, height) => paint(16, height, (x, y) => [y >= top && y < top + 8 ? 255 * (x % 2) : 0]);

test('one line of detail on a blank ground is measured, wherever it lies', () => {
  for (let top = 0; top < 2100 - 8; top += 30)
    expect(lossOfEachHalving(stripesAt(top, 2100), true)[0], `at ${top}`).toBeGreaterThan(20);
});

test('an animation that fades in is not measured by its blank first frame', () => {
  const animation = { ...stripesAt(16, 32), height: 16, animation: { delays: [100, 100], loop: 0 } };
  expect(lossOfEachHalving(animation, true)[0]).toBeCloseTo(127.5 ** 2 / 4);
});
