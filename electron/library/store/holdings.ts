import { Table } from './connection.ts';

export interface Holding {
  kind: 'original' | 'variant';
  sha256: string;
  size: number;
}

// The revision behind the last good result is not old, whatever has been saved over it.
const OLD_REVISIONS = `revisions WHERE NOT EXISTS (SELECT 1 FROM assets a WHERE a.id = asset AND revisions.sha256 IN (a.sha256, a.built_from))`;

/** Which bytes the library refers to. */
export class Holdings extends Table {
  all(): Holding[] {
    return this.db.all(
      `SELECT 'original' AS kind, sha256, bytes AS size FROM originals
       UNION ALL SELECT DISTINCT 'variant', sha256, bytes FROM artifacts`,
    );
  }

  hasOriginal(sha256: string): boolean {
    return !!this.db.value('SELECT 1 FROM originals WHERE sha256 = ?', sha256);
  }

  isHeld(sha256: string): boolean {
    return this.hasOriginal(sha256) || !!this.db.value('SELECT 1 FROM artifacts WHERE sha256 = ?', sha256);
  }

  /** The name of an asset that these bytes belong to. */
  ownerOf({ kind, sha256 }: Holding): string | undefined {
    const original =
      kind === 'original'
        ? '= ?'
        : 'IN (SELECT i.sha256 FROM artifacts t JOIN build_inputs i USING (build) WHERE t.sha256 = ?)';
    return this.db.value(
      `SELECT name FROM revisions r JOIN assets a ON a.id = r.asset WHERE r.sha256 ${original}`,
      sha256,
    );
  }

  original(sha256: string): { size: number; extension: string } | undefined {
    return this.db.get(
      'SELECT bytes AS size, extension FROM originals JOIN revisions USING (sha256) WHERE sha256 = ? ORDER BY imported_at DESC',
      sha256,
    );
  }

  /** Where an original was imported from, and where the sources of its assets are now. */
  sourcesOf(sha256: string): string[] {
    return this.db.column(
      `SELECT source_path FROM revisions WHERE sha256 = @sha256 UNION SELECT roots.path || '/' || a.path
       FROM revisions r JOIN assets a ON a.id = r.asset JOIN roots ON roots.id = a.root WHERE r.sha256 = @sha256`,
      { sha256 },
    );
  }

  /** Assets that failed because this original was damaged. */
  failedOver(original: string): number[] {
    return this.db.column(`SELECT id FROM assets WHERE sha256 = ? AND error_code = 'original-damaged'`, original);
  }

  oldRevisions(): { count: number; bytes: number } {
    return this.db.get(
      `SELECT (SELECT count(*) FROM ${OLD_REVISIONS}) AS count, total(bytes) AS bytes FROM originals
       WHERE sha256 NOT IN (SELECT sha256 FROM assets UNION SELECT built_from FROM assets WHERE built_from IS NOT NULL)`,
    )!;
  }

  deleteOldRevisions(): void {
    this.db.run(`DELETE FROM ${OLD_REVISIONS}`);
  }

  /** With all that was built from them. */
  deleteOriginalsOfNoRevision(): void {
    this.db.run('DELETE FROM originals WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE sha256 = originals.sha256)');
  }
}
