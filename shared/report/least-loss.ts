import { sum } from '../numbers.ts';

export interface Option {
  cost: number;
  loss: number;
}

interface Step {
  item: number;
  to: number;
  /** Loss for each unit of cost saved. */
  price: number;
}

/** The options worth stepping through: each dearer than the last. */
function stepsOf(options: Option[], item: number): Step[] {
  const steps: Step[] = [];
  for (let from = 0; from < options.length - 1; from = steps.at(-1)!.to) {
    const { cost, loss } = options[from]!;
    const prices = options.slice(from + 1).map((next) => (next.loss - loss) / (cost - next.cost));
    const least = Math.min(...prices);
    steps.push({ item, to: from + 1 + prices.indexOf(least), price: Math.max(least, steps.at(-1)?.price ?? 0) });
  }
  return steps;
}

/**
 * Picks an option for each item, so that their costs meet `limit` for little loss. Each item's options fall in cost,
 * and their last ones must meet the limit. It takes the cheapest steps first, and tries each way of ending in one step.
 */
export function chooseLeastLoss(items: Option[][], limit: number): number[] {
  const steps = items.flatMap(stepsOf).sort((a, b) => a.price - b.price);
  const totalOf = (choices: number[], what: keyof Option): number =>
    sum(items.map((options, item) => options[choices[item]!]![what]));

  /** A last step that saved more than was needed leaves room to take others back. */
  function refilled(choices: number[]): number[] {
    let room = limit - totalOf(choices, 'cost');
    for (const { item } of steps.toReversed()) {
      const options = items[item]!;
      const { cost } = options[choices[item]!]!;
      choices[item] = options.findIndex((option) => option.cost - cost <= room);
      room -= options[choices[item]!]!.cost - cost;
    }
    return choices;
  }

  const choices = items.map(() => 0);
  let excess = totalOf(choices, 'cost') - limit;
  for (const { item, to } of steps) {
    const saved = items[item]![choices[item]!]!.cost - items[item]![to]!.cost;
    if (saved < excess) {
      choices[item] = to;
      excess -= saved;
      continue;
    }
    // The cheapest step for its size may be far larger than is needed.
    const endings = items.flatMap((options, other) => {
      const now = options[choices[other]!]!;
      const end = options.findIndex(({ cost }) => now.cost - cost >= excess);
      return end < 0 ? [] : { item: other, to: end, loss: options[end]!.loss - now.loss };
    });
    const gentlest = endings.reduce((best, each) => (each.loss < best.loss ? each : best));
    const [first, second] = [{ item, to }, gentlest].map((end) => refilled(choices.with(end.item, end.to)));
    return totalOf(second!, 'loss') < totalOf(first!, 'loss') ? second! : first!;
  }
  return choices;
}
