import { AssetError } from '../../../../shared/errors.ts';
import { sum } from '../../../../shared/numbers.ts';
import { isSlow } from '../../../../shared/plan/specs.ts';
import type { Built, Content } from '../../../../shared/tasks.ts';
import type { CacheEntry, TeamJob } from '../../../../shared/team/messages.ts';
import { sizingOfPage } from '../page-sizing.ts';
import { SLOW_PATIENCE, type WorkerPool } from '../worker-pool.ts';

/** `content` is the bytes of the entry's artifact, where it has one. */
export interface JobResult {
  entry: CacheEntry;
  content?: Content;
}

function resultOf({ content, traits, digests }: Omit<Built['made'][number], 'spec'>): JobResult {
  const { sha256, size } = content;
  return { content, entry: { result: digests, artifacts: [{ sha256, size, description: traits }] } };
}

/** Gives a team's job to a pool, as the task that a library would. Rejects with an AssetError where the job is at fault. */
export async function runJob(
  pool: WorkerPool,
  { spec, inputs }: TeamJob,
  originals: Content[],
  { scratch, signal }: { scratch: string; signal: AbortSignal },
): Promise<JobResult> {
  const options = { fileSize: sum(inputs.map(({ size }) => size)), alone: true, signal };
  if (spec.kind === 'page') {
    const { atOnce, allowance, patience } = sizingOfPage(spec, inputs);
    return resultOf(await pool.run('page', { spec, originals, atOnce, scratch }, { ...options, allowance, patience }));
  }
  const { sha256: name, extension } = inputs[0]!;
  const order = spec.kind === 'analysis' ? { analyse: spec, demands: { targets: [] }, have: [] } : { specs: [spec] };
  const { analysis, made, failed } = await pool.run(
    'build',
    { ...order, scratch, source: { name, extension, content: originals[0]! } },
    { ...options, patience: isSlow(spec) ? SLOW_PATIENCE : 1 },
  );
  if (failed[0]) throw new AssetError(failed[0].failure.code, failed[0].failure.message);
  return analysis ? { entry: { result: analysis, artifacts: [] } } : resultOf(made[0]!);
}
