import { hashOfFile } from '../disk/files.ts';
import type { KnownSource } from '../store/assets.ts';
import { sizeIn } from './read-source.ts';
import type { Found } from './walk.ts';

export interface ChangedFile {
  found: Found;
  /** The asset that has its path. */
  known: KnownSource | undefined;
}

export interface Rename {
  asset: KnownSource;
  to: Found;
}

/**
 * Finds files that were renamed each onto the name that the one before gave up, as when frames are renumbered. Each
 * chain starts at a new name, in the order in which it can be applied. A file's bytes under a new name are not enough:
 * that is also a copy kept before an edit.
 */
export async function findRenameChains(
  changed: ChangedFile[],
  departedWith: (sha256: string, file: string) => KnownSource | undefined,
): Promise<Rename[][]> {
  const overwritten = changed.flatMap(({ found, known }) => (known && !known.missing ? { found, known } : []));
  const byHash = Map.groupBy(overwritten, ({ known }) => known.sourceHash);
  const sizes = new Set(overwritten.map(({ known }) => sizeIn(known.signature)));
  const hashOf = async ({ realPath }: Found): Promise<string> => (await hashOfFile(realPath).catch(() => null)) ?? '';
  const chains: Rename[][] = [];
  for (const { found: start, known } of changed) {
    if (known || !sizes.has(start.stats.size)) continue;
    const chain: Rename[] = [];
    let [to, sha256] = [start, await hashOf(start)];
    for (let holder; (holder = byHash.get(sha256)?.pop());) {
      const present = await hashOf(holder.found);
      if (present === sha256) continue;
      chain.push({ asset: holder.known, to });
      [to, sha256] = [holder.found, present];
    }
    const last = chain.length > 0 && departedWith(sha256, to.path);
    if (last) chain.push({ asset: last, to });
    if (chain.length > 1) chains.push(chain);
  }
  return chains;
}
