import * as v from 'valibot';
import { MiB } from '../../../../shared/numbers.ts';
import { isSlow } from '../../../../shared/plan/specs.ts';
import { jobSchema, type TeamJob } from '../../../../shared/team/messages.ts';
import type { KeyedBuild, TeamBuilds } from '../../store/team-builds.ts';

// Each errs towards keeping work here: the quickest of the slow encoders, and a 100 Mbit network.
const SECONDS_A_PIXEL = 2e-6;
const BYTES_A_SECOND = 10 * MiB;
const SECONDS_A_JOB = 0.03;
/** A smaller file is read in about the time that it takes to ask. */
const SMALLEST_WORTH_A_LEASE = 64 * 1024;
const ROUND_TRIPS_A_LEASE = 6;
/** A build of each pace may always wait this long for its lease. */
const LEAST_PATIENCE_SECONDS = { quick: 0.1, slow: 1 };

/** Undefined for a build that no worker would take. Its result is shared all the same. */
export function jobFor(teamBuilds: TeamBuilds, { id, key, spec }: KeyedBuild): TeamJob | undefined {
  return checkedJob({ key, spec, inputs: [teamBuilds.inputOf(id)] });
}

export function checkedJob(job: unknown): TeamJob | undefined {
  return v.is(jobSchema, job) ? job : undefined;
}

const secondsToEncode = ({ spec }: TeamJob): number =>
  spec.kind === 'analysis' || !isSlow(spec) ? 0 : spec.width * spec.height * SECONDS_A_PIXEL;

export const isWorthSending = (job: TeamJob): boolean =>
  secondsToEncode(job) > SECONDS_A_JOB + job.inputs[0]!.size / BYTES_A_SECOND;

/** A core stands idle while it asks, so a distant server is asked only before a long encode. */
export function isWorthLeasing(job: TeamJob, roundTripMs: number): boolean {
  const [asking, encoding] = [(ROUND_TRIPS_A_LEASE * roundTripMs) / 1000, secondsToEncode(job)];
  if (encoding < SECONDS_A_JOB && job.inputs[0]!.size < SMALLEST_WORTH_A_LEASE) return false;
  return asking < Math.max(encoding, LEAST_PATIENCE_SECONDS[isSlow(job.spec) ? 'slow' : 'quick']);
}
