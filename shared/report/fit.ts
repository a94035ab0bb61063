import { sum } from '../numbers.ts';
import { longestSideOf } from '../plan/outputs.ts';
import { matcherOf } from '../project/globs.ts';
import { globFor } from '../project/literal-glob.ts';
import { listOf, type ProjectConfig } from '../project/schema.ts';
import { budgetOf, costOf } from './budget.ts';
import { chooseLeastLoss, type Option } from './least-loss.ts';
import { lossAt } from './measures.ts';
import type { BuiltFile, Fit, SizeLimit } from './model.ts';
import { shownPicture, trialOf } from './trial.ts';

const LEAST_SIDE = 16;

/** Its size now, and each halving of that. */
function sizesOf({ entry, image }: BuiltFile): (Option & { maxSize: number })[] {
  const { facts, measures } = image!.analysis;
  const now = longestSideOf({ ...facts, width: entry.width!, height: entry.height! });
  const lossOf = (side: number): number => lossAt(measures!, longestSideOf(facts) / side);
  const sizes = [{ maxSize: now, cost: entry.gpuBytes!, loss: 0 }];
  for (let maxSize = now >> 1; maxSize >= LEAST_SIDE; maxSize >>= 1) {
    const cost = trialOf(entry, image!, { maxSize }).gpuBytes;
    if (cost < sizes.at(-1)!.cost) sizes.push({ maxSize, cost, loss: lossOf(maxSize) - lossOf(now) });
  }
  return sizes;
}

/** The size limits that meet a target's budget for the least loss. Null where it has none. `spared` are more sources to protect. */
export function fitToBudget(
  files: BuiltFile[],
  config: ProjectConfig,
  target: string,
  spared: string[] = [],
): Fit | null {
  const budget = budgetOf(config, target);
  if (budget === null) return null;
  const { gpuBytes: total } = costOf(files.map(({ entry }) => entry));
  if (total <= budget) return { fits: true, gpuBytes: total, limits: [], rules: [] };
  const isSpared = matcherOf(spared.map(globFor));
  const isProtected = matcherOf(listOf(config.protect));
  const free = files.filter(
    ({ entry, image }) =>
      image?.analysis.measures &&
      entry.role !== 'pixel' &&
      !entry.sources.some((source) => isSpared(source) || isProtected(source)),
  );
  const options = free.map(sizesOf);
  const fixed = total - sum(options.map((sizes) => sizes[0]!.cost));
  const least = fixed + sum(options.map((sizes) => sizes.at(-1)!.cost));
  if (least > budget) return { fits: false, gpuBytes: least, limits: [], rules: [] };
  const limits = chooseLeastLoss(options, budget - fixed).flatMap((choice, index): SizeLimit | [] => {
    if (choice === 0) return [];
    const [{ entry, image }, { maxSize, cost, loss }] = [free[index]!, options[index]![choice]!];
    return {
      sources: entry.sources,
      maxSize,
      savesGpuBytes: entry.gpuBytes! - cost,
      loss: +Math.sqrt(loss).toFixed(2),
      before: shownPicture(entry),
      after: trialOf(entry, image!, { maxSize }),
    };
  });
  const rules = [...Map.groupBy(limits, ({ maxSize }) => maxSize)]
    .sort(([a], [b]) => b - a)
    .map(([maxSize, group]) => ({ match: group.flatMap(({ sources }) => sources.map(globFor)), target, maxSize }));
  const gpuBytes = total - sum(limits.map(({ savesGpuBytes }) => savesGpuBytes));
  return { fits: true, gpuBytes, limits: limits.sort((a, b) => b.loss - a.loss), rules };
}
