import { sum } from '../numbers.ts';
import type { ManifestEntry, OverBudget } from '../project/model.ts';
import { bytesOf, type ProjectConfig } from '../project/schema.ts';
import type { Cost } from './model.ts';

const LARGEST_NAMED = 5;

export function budgetOf({ targets }: ProjectConfig, target: string): number | null {
  const { budget } = targets[target]!;
  return budget === undefined ? null : bytesOf(budget);
}

export const costOf = (files: Partial<Cost>[]): Cost => ({
  bytes: sum(files.map(({ bytes = 0 }) => bytes)),
  gpuBytes: sum(files.map(({ gpuBytes = 0 }) => gpuBytes)),
});

export function largestOf(entries: ManifestEntry[], count: number): (Cost & { file: string })[] {
  return entries
    .map(({ file, bytes, gpuBytes = 0 }) => ({ file, bytes, gpuBytes }))
    .sort((a, b) => b.gpuBytes - a.gpuBytes || (a.file < b.file ? -1 : 1))
    .slice(0, count);
}

export function overBudget(config: ProjectConfig, target: string, entries: ManifestEntry[]): OverBudget | null {
  const budget = budgetOf(config, target);
  if (budget === null) return null;
  const { gpuBytes } = costOf(entries);
  return gpuBytes > budget ? { target, budget, gpuBytes, largest: largestOf(entries, LARGEST_NAMED) } : null;
}
