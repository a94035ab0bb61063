import * as v from 'valibot';
import { MiB } from '../../../../shared/numbers.ts';
import { isSlow } from '../../../../shared/plan/specs.ts';
import { jobSchema, type TeamJob } from '../../../../shared/team/messages.ts';
import type { KeyedBuild, TeamBuilds } from '../../store/team-builds.ts';

// Each errs towards keeping work here: the quickest of the slow encoders, and a 100 Mbit network.
const SECONDS_A_PIXEL = 2e-6;
const BYTES_A_SECOND = 10 * MiB;
const SECONDS_A_JOB = 0.03;
/** A smaller file is built in about the time that it takes to ask. */
const SMALLEST_WORTH_A_LEASE = 64 * 1024;

/** Undefined for a build that no worker would take. Its result is shared all the same. */
export function jobFor(teamBuilds: TeamBuilds, { id, key, spec }: KeyedBuild): TeamJob | undefined {
  return checkedJob({ key, spec, inputs: [teamBuilds.inputOf(id)] });
}

export function checkedJob(job: unknown): TeamJob | undefined {
  return v.is(jobSchema, job) ? job : undefined;
}

export function isWorthSending({ spec, inputs }: TeamJob): boolean {
  if (spec.kind === 'analysis' || !isSlow(spec)) return false;
  return spec.width * spec.height * SECONDS_A_PIXEL > SECONDS_A_JOB + inputs[0]!.size / BYTES_A_SECOND;
}

export const isWorthLeasing = ({ spec, inputs }: TeamJob): boolean =>
  isSlow(spec) || inputs[0]!.size >= SMALLEST_WORTH_A_LEASE;
