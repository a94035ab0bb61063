import pMap from 'p-map';
import type { Damage, VerifyReport } from '../../../shared/model.ts';
import { discardFiles } from '../blobs/vault.ts';
import { readSource, SourceError } from '../ingest/read-source.ts';
import type { Parts } from '../parts.ts';

/** Forgets a damaged variant and makes its assets pending, in one step. Returns those assets. */
export function rebuildVariant({ store, pipeline }: Parts, sha256: string): number[] {
  const ids = store.db.write(() => store.assets.owe(store.variants.discard(sha256)));
  pipeline.dispatcher.wake(ids);
  return ids;
}

/** Returns the assets made pending, or null where no source still has these bytes. */
async function restoreOriginal({ store, vault, session }: Parts, sha256: string): Promise<number[] | null> {
  for (const path of store.holdings.sourcesOf(sha256)) {
    try {
      const { content } = await readSource({ path }, () => session.scratchFile());
      if (content.sha256 === sha256)
        return await vault.put([content], () => store.assets.owe(store.holdings.failedOver(sha256)));
      await discardFiles([content]);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
    }
  }
  return null;
}

/** Checks every stored byte. `owed` are the assets that a repair has made pending. */
export async function verify(parts: Parts, repair: boolean): Promise<VerifyReport & { owed: number[] }> {
  const { db, holdings } = parts.store;
  const problem = db.integrityProblem();
  if (problem) throw Object.assign(new Error(problem), { code: 'SQLITE_CORRUPT' });
  const all = holdings.all();
  const faults = await pMap(all, ({ sha256 }) => parts.vault.faultOf(sha256), { concurrency: 8 });
  const damage: Damage[] = [];
  const owed = new Set<number>();
  // Originals come first in the list, so each is whole again before its variants are rebuilt from it.
  for (const [index, holding] of all.entries()) {
    const fault = faults[index];
    // Without an owner, it was cleaned up while the check ran.
    const name = fault && holdings.ownerOf(holding);
    if (!name) continue;
    const { kind, sha256 } = holding;
    const ids = !repair
      ? null
      : kind === 'original'
        ? await restoreOriginal(parts, sha256)
        : rebuildVariant(parts, sha256);
    for (const id of ids ?? []) owed.add(id);
    damage.push({ kind, name, fault, repaired: ids !== null });
  }
  return { checked: all.length, damage, owed: [...owed] };
}
