import { existsSync, lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../disk/files.ts';
import type { Store } from '../store/store.ts';
import { isAway, isGone, isUnplugged } from './presence.ts';
import type { RootMap } from './root-map.ts';

export interface Scan {
  /** The watched folder, and the paths in it that were looked at. */
  folder: string;
  paths: string[];
  seen: Set<number>;
  unread: string[];
}

/** A link whose drive is away leads nowhere, as a deleted folder does. */
function isBehindDeadLink(file: string, folder: string): boolean {
  for (let path = dirname(file); path.length > folder.length; path = dirname(path))
    if (!existsSync(path) && lstatSync(path, { throwIfNoEntry: false })) return true;
  return false;
}

/** Marks the assets whose files a finished scan shows to be gone. Returns the names of those outside the trash. */
export async function markMissing(
  { db, assets, catalogue }: Pick<Store, 'db' | 'assets' | 'catalogue'>,
  map: RootMap,
  { folder, paths, seen, unread }: Scan,
): Promise<string[]> {
  const unseen = paths
    .flatMap((path) => map.placesUnder(path).flatMap((place) => assets.atOrBelow(place)))
    .filter(({ id, missing }) => !missing && !seen.has(id));
  if (unseen.length === 0) return [];
  const ids = await db.write(() => {
    const root = map.around(folder);
    if (!root || isAway(root) || !existsSync(folder)) return [];
    const unplugged = map.all.filter((inner) => isWithin(folder, inner.path) && isUnplugged(inner));
    const unknowable = [...unread, ...unplugged.map(({ path }) => path)];
    const gone = unseen.filter((known) => {
      const file = map.fileOf(known);
      const isStillThere = assets.at({ root: map.get(known.root), path: known.path })?.id === known.id;
      return (
        isStillThere &&
        !unknowable.some((path) => isWithin(path, file)) &&
        isGone(file) &&
        !isBehindDeadLink(file, folder)
      );
    });
    for (const { id } of gone) assets.setMissing(id, true);
    return [...new Set(gone.filter(({ trashed }) => !trashed).map(({ id }) => id))];
  });
  return catalogue.byIds(ids).map(({ name }) => name);
}
