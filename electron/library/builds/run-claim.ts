import { sum } from '../../../shared/numbers.ts';
import { isSlow, type VariantSpec } from '../../../shared/plan/specs.ts';
import type { BuildOrder, Built, EarlierBuild } from '../../../shared/tasks.ts';
import type { Vault } from '../blobs/vault.ts';
import { loadOf, type JobOptions, type WorkerPool } from '../executors/worker-pool.ts';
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
/** Slow builds of fewer pixels than this go several to a worker. */
const PIXELS_TO_FILL_WORKER = 256 * 256;

export const isSlowClaim = ({ builds }: Claim): boolean => isSlow(builds[0].spec);

/** The share of a worker that it takes. A flat picture is a small file, and may still be long to encode. */
export function loadOfClaim(claim: Claim): number {
  const pixels = isSlowClaim(claim) ? sum(specsOf(claim).map(({ width, height }) => width * height)) : 0;
  return Math.max(loadOf(claim.size), Math.min(1, pixels / PIXELS_TO_FILL_WORKER));
}

const specsOf = ({ builds }: Claim): VariantSpec[] => builds.map(({ spec }) => spec as VariantSpec);

/** Lends the textures that these specs gave for an earlier save, whose unchanged parts need no encoding. */
function lendEarlier<Result>(
  parts: Pick<RunParts, 'store' | 'vault'>,
  asset: number,
  [spec, ...rest]: VariantSpec[],
  borrower: (earlier: EarlierBuild[]) => Promise<Result>,
): Promise<Result> {
  if (!spec) return borrower([]);
  const found = spec.codec && parts.store.builds.earlierTexture(asset, spec);
  if (!found) return lendEarlier(parts, asset, rest, borrower);
  return parts.vault.lend(found, (content) =>
    lendEarlier(parts, asset, rest, (others) => borrower([{ spec, content, digests: found.digests }, ...others])),
  );
}

function orderFor({ builds, outputs, settings }: RunParts['store'], claim: Claim): BuildOrder {
  const [{ spec }] = claim.builds;
  if (spec.kind !== 'analysis') return { specs: specsOf(claim) };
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
  options: Pick<JobOptions, 'urgent' | 'signal' | 'onProgress'>,
): Promise<Built> {
  const { name, extension, size: fileSize, builds } = claim;
  const order = { ...orderFor(store, claim), scratch: await session.scratchFolder() };
  const slow = isSlowClaim(claim);
  const sizing = { fileSize, load: loadOfClaim(claim), isSlow: slow, patience: slow ? SLOW_PATIENCE : 1 };
  const alone = builds.some(({ strikes }) => strikes > 0);
  return lendEarlier({ store, vault }, claim.asset, slow ? specsOf(claim) : [], (earlier) =>
    vault.lend(claim, (content) =>
      pool.run(
        'build',
        { ...order, earlier, source: { name, extension, content } },
        { ...options, ...sizing, alone, subject: claim.sha256 },
      ),
    ),
  );
}
