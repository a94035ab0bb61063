import { UNUSED } from './builds.ts';
import { Table } from './connection.ts';

// An original is spare once no asset is made from it, unless it is an earlier revision of something outside a project.
const SPARE = `
  SELECT id AS build, NULL AS original, due_at AS usedAt FROM builds WHERE ${UNUSED}
  UNION ALL
  SELECT NULL, sha256, (SELECT max(due_at) FROM build_inputs i JOIN builds ON id = build WHERE i.sha256 = o.sha256)
  FROM originals o
  WHERE NOT EXISTS (SELECT 1 FROM assets WHERE sha256 = o.sha256)
    AND NOT EXISTS (SELECT 1 FROM build_inputs i JOIN results USING (build) WHERE i.sha256 = o.sha256)
    AND NOT EXISTS (SELECT 1 FROM revisions r JOIN assets a ON a.id = r.asset JOIN roots ON roots.id = root
      WHERE r.sha256 = o.sha256 AND project IS NULL)
  ORDER BY usedAt, original`;

/** What a project's library keeps only in case it is wanted again, as on going back to a branch. */
export class Cache extends Table {
  libraryBytes(): number {
    return this.db.value<number>(`SELECT total(total) FROM tallies WHERE name GLOB '*Bytes'`)!;
  }

  /** Forgets what was used longest ago until the library fits, or holds only what is in use. False if nothing went. */
  trimTo(bytes: number): boolean {
    let hasTrimmed = false;
    for (const { build, original } of this.db.all<{ build: number | null; original: string | null }>(SPARE)) {
      if (this.libraryBytes() <= bytes) break;
      this.db.run('DELETE FROM builds WHERE id = ?', build);
      this.db.run('DELETE FROM revisions WHERE sha256 = ?', original);
      this.db.run('DELETE FROM originals WHERE sha256 = ?', original);
      hasTrimmed = true;
    }
    return hasTrimmed;
  }
}
