import { isSlow, type VariantSpec } from '../../../shared/plan/specs.ts';
import type { BuildOrder, Built } from '../../../shared/tasks.ts';
import type { Vault } from '../blobs/vault.ts';
import type { WorkerPool } from '../executors/worker-pool.ts';
import type { Claim } from '../store/claims.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';

export interface RunParts {
  store: Pick<Store, 'builds' | 'outputs' | 'settings'>;
  session: Session;
  vault: Vault;
  pool: WorkerPool;
}

/** Multiplies the watchdog's time. */
const SLOW_PATIENCE = 6;

function orderFor({ builds, outputs, settings }: RunParts['store'], claim: Claim): BuildOrder {
  const [{ spec }] = claim.builds;
  if (spec.kind !== 'analysis') return { specs: claim.builds.map((build) => build.spec as VariantSpec) };
  const targets = outputs.demandsOn(claim.asset);
  const demands =
    targets.length > 0
      ? { targets: targets.filter((demand) => (demand.settings.role ?? null) === spec.role) }
      : { recipes: settings.recipes() };
  return { analyse: spec, demands, have: builds.doneFor(claim.sha256) };
}

/** Has a worker make what was claimed. */
export async function runClaim(
  { store, session, vault, pool }: RunParts,
  claim: Claim,
  { urgent, signal }: { urgent: boolean; signal: AbortSignal },
): Promise<Built> {
  const { name, extension, size: fileSize, builds } = claim;
  const order = { ...orderFor(store, claim), scratch: await session.scratchFolder() };
  const patience = builds.some(({ spec }) => isSlow(spec)) ? SLOW_PATIENCE : 1;
  const alone = builds.some(({ strikes }) => strikes > 0);
  return vault.lend(claim, (content) =>
    pool.run(
      'build',
      { ...order, source: { name, extension, content } },
      { fileSize, urgent, patience, alone, signal },
    ),
  );
}
