import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '../../shared/numbers.ts';
import { chooseLeastLoss } from '../../shared/report/least-loss.ts';

const item = fc
  .tuple(fc.integer({ min: 3, max: 6 }), fc.array(fc.nat(50), { minLength: 3, maxLength: 3 }))
  .map(([power, added]) =>
    [0, 1, 2, 3].map((level) => ({ cost: 4 ** (power - level), loss: sum(added.slice(0, level)) })),
  );

const everyChoice = ([first, ...rest]) =>
  first
    ? everyChoice(rest).flatMap((total) =>
        first.map(({ cost, loss }) => ({ cost: cost + total.cost, loss: loss + total.loss })),
      )
    : [{ cost: 0, loss: 0 }];

test('the choice always meets the limit, and loses little more than the best of all choices', async () => {
  const cases = await fc.sample(fc.tuple(fc.array(item, { minLength: 1, maxLength: 5 }), fc.nat(100)), {
    numRuns: 500,
    seed: 1,
  });
  let [lost, least] = [0, 0];
  for (const [items, percent] of cases) {
    const [low, high] = [3, 0].map((level) => sum(items.map((options) => options[level].cost)));
    const limit = low + ((high - low) * percent) / 100;
    const chosen = chooseLeastLoss(items, limit).map((choice, index) => items[index][choice]);
    expect(sum(chosen.map(({ cost }) => cost))).toBeLessThanOrEqual(limit);
    lost += sum(chosen.map(({ loss }) => loss));
    least += Math.min(...everyChoice(items).flatMap(({ cost, loss }) => (cost <= limit ? loss : [])));
  }
  expect(lost / least).toBeLessThan(1.03);
});
