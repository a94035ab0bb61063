import { causes, type Failure } from '../../../shared/errors.ts';
import type { Built } from '../../../shared/tasks.ts';
import type { Build } from '../store/builds.ts';
import type { Claim } from '../store/claims.ts';
import type { Store } from '../store/store.ts';
import type { Planner } from './planner.ts';

/** How a job ended. `failure` is of the job as a whole, and so of every build that it held. */
export type Outcome = Built & { claim: Claim; failure?: Failure };

export interface OutcomeParts {
  store: Pick<Store, 'builds' | 'claims' | 'holdings'>;
  planner: Planner;
  /** Milliseconds before each further try of a transient failure. */
  retryDelays: number[];
}

export const RETRY_DELAYS_MS = [500, 2000];

export const failedOutcome = (claim: Claim, failure: Failure): Outcome => ({ claim, failure, made: [], failed: [] });

/** Counts a failure against a build that is pending and that nobody holds. Returns its id if it did. */
export function strike(
  { store, retryDelays }: { store: Pick<Store, 'claims'>; retryDelays: number[] },
  build: Build | undefined,
  cause: Failure,
): number[] {
  if (build?.status !== 'pending' || build.isClaimed) return [];
  const delay = causes[cause.code].isTransient ? retryDelays[build.strikes] : undefined;
  store.claims.fail(build.id, cause, delay === undefined ? null : Date.now() + delay);
  return [build.id];
}

/**
 * Enters a job's results. Their bytes are stored already, and the caller holds the transaction. Returns the assets
 * that were waiting for them.
 */
export function recordOutcome({ store, planner, retryDelays }: OutcomeParts, outcome: Outcome): number[] {
  const { builds, claims, holdings } = store;
  const { claim, analysis, made, failed, failure } = outcome;
  const inputs = [claim.sha256];
  if (!holdings.hasOriginal(claim.sha256)) return [];
  const held = claims.stillHeld(claim);
  if (held.includes(claim.builds[0])) claims.endAttempts(claim, failure ?? failed[0]?.failure);
  claims.release(held.map(({ id }) => id));

  const finished = made.map(({ spec, content: { sha256, size }, traits, digests }) =>
    builds.finish(spec, inputs, { result: digests, artifacts: [{ sha256, size, description: traits }] }),
  );
  if (analysis) finished.push(builds.finish(claim.builds[0].spec, inputs, { result: analysis }));
  const waiting = planner.replanUsersOf(finished);

  // A success counts from anyone, but a failure only from the holder of the claim.
  const blamed = held.length === 0 ? [] : failure ? held.map(({ spec }) => ({ spec, failure })) : failed;
  const struck = blamed.flatMap(({ spec, failure: cause }) =>
    strike({ store, retryDelays }, builds.find(spec, inputs), cause),
  );
  return struck.length > 0 ? [...new Set([...waiting, ...planner.replanUsersOf(struck)])] : waiting;
}
