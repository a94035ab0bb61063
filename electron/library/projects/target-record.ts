import type { RecordKeeper, Written } from '../outputs/mirror-record.ts';
import { routeFrom } from '../sources/root-map.ts';
import type { Store } from '../store/store.ts';
import { STAMPS } from './stamp.ts';

/** A target's record is kept in the library, so that its folder holds the same bytes on every machine. */
export function recordInLibrary({ db, knownFiles, folder }: Store, out: string): RecordKeeper {
  const scope = `written ${routeFrom(folder, out)}`;
  const record = new Map<string, Written>();
  for (const [file, { signature, value }] of knownFiles.all<string[]>(scope))
    record.set(file, { hashes: value, signature });
  let saved = new Map(record);
  return {
    record,
    async save() {
      const changed = [
        ...record.keys().filter((file) => record.get(file) !== saved.get(file)),
        ...saved.keys().filter((file) => !record.has(file)),
      ];
      if (changed.length === 0) return;
      await db.write(() => {
        knownFiles.clear(STAMPS);
        for (const file of changed) {
          const written = record.get(file);
          knownFiles.set(scope, file, written && { signature: written.signature ?? '', value: written.hashes });
        }
      });
      saved = new Map(record);
    },
  };
}
