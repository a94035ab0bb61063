import pMap from 'p-map';
import type { Damage, VerifyReport } from '../../../shared/model.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import type { Ledger } from '../builds/ledger.ts';
import { readSource, SourceError } from '../sources/read-source.ts';
import type { Roots } from '../sources/roots.ts';
import { assertDatabaseIntact } from '../store/integrity.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';

export interface VerifyParts {
  store: Pick<Store, 'db' | 'holdings'>;
  session: Session;
  vault: Vault;
  ledger: Ledger;
  roots: Roots;
}

/** Returns the assets made pending, or null where no source still has these bytes. */
async function restoreOriginal(
  { store, vault, session, ledger, roots }: VerifyParts,
  sha256: string,
): Promise<number[] | null> {
  await roots.followLibrary();
  for (const path of store.holdings.sourcesOf(sha256)) {
    const read = await readSource({ path }, () => session.scratchFile()).catch((error: unknown) => {
      if (!(error instanceof SourceError)) throw error;
    });
    if (!read) continue;
    try {
      if (read.content.sha256 !== sha256) continue;
      const ids = await vault.put([read.content], () => ledger.retryMended(sha256));
      ledger.wake(ids, 'next');
      return ids;
    } finally {
      await discardFiles([read.content]);
    }
  }
  return null;
}

/** Checks every stored byte. `rebuilding` are the assets that a repair has made pending. */
export async function verify(parts: VerifyParts, repair: boolean): Promise<VerifyReport & { rebuilding: number[] }> {
  const { db, holdings } = parts.store;
  await assertDatabaseIntact(db.path);
  const all = holdings.all();
  const faults = await pMap(all, ({ sha256 }) => parts.vault.faultOf(sha256), { concurrency: 8 });
  const damage: Damage[] = [];
  const rebuilding = new Set<number>();
  // Originals come first in the list, so each is whole again before its variants are rebuilt from it.
  for (const [index, holding] of all.entries()) {
    const fault = faults[index];
    // Without an owner, it was cleaned up while the check ran.
    const name = fault && holdings.ownerOf(holding);
    if (!name) continue;
    const { kind, sha256 } = holding;
    const ids = !repair
      ? null
      : await (kind === 'original' ? restoreOriginal(parts, sha256) : parts.ledger.rebuild(sha256));
    for (const id of ids ?? []) rebuilding.add(id);
    damage.push({ kind, name, fault, repaired: ids !== null });
  }
  return { checked: all.length, damage, rebuilding: [...rebuilding] };
}
