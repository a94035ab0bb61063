import type { Failure } from '../../../shared/errors.ts';
import { planVariants, specsOf } from '../../../shared/planner.ts';
import { holdsNumbers } from '../../../shared/roles.ts';
import type { Derived } from '../../../shared/tasks.ts';
import type { Claim } from '../store/claims.ts';
import type { Store } from '../store/store.ts';
import { retryDelay } from './retry-policy.ts';

export type Outcome = { claim: Claim } & (Derived | { failure: Failure; made: []; analysis?: undefined });
export type Verdict = 'done' | 'error' | 'retrying' | 'overtaken';

/** Enters a worker's result in the ledger. Its bytes are stored already, and the caller holds the transaction. */
export function recordOutcome(
  store: Store,
  { claim, analysis, made, failure }: Outcome,
  retryDelays: number[],
): Verdict {
  const { claims, variants, settings } = store;
  if (!claims.isCurrent(claim)) return 'overtaken';
  if (analysis) {
    const { facts, role } = analysis;
    for (const { spec, content } of made) variants.add(claim.sha256, spec, content, facts.hdr && !holdsNumbers(role));
    // What the recipe expects is worked out here, not taken from the worker.
    const plan = planVariants(facts, role, settings.recipes()[role]);
    const stored = variants.of(claim.sha256);
    const ids = specsOf(plan).map(({ key }) => stored.get(key));
    if (ids.every((id) => id !== undefined)) {
      claims.finish(claim, analysis, ids, stored.get(plan.thumbnail.key)!);
      return 'done';
    }
  }
  if (!failure) {
    // A variant that the job counted on was discarded meanwhile.
    claims.release(claim);
    return 'overtaken';
  }
  const delay = retryDelay(failure, claim.strikes, retryDelays);
  claims.fail(claim, failure, delay === null ? null : Date.now() + delay);
  return delay === null ? 'error' : 'retrying';
}
