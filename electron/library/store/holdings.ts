import { LIST, Table } from './connection.ts';

export interface Holding {
  kind: 'original' | 'variant';
  sha256: string;
  size: number;
}

const OLD_REVISIONS = 'revisions WHERE sha256 <> (SELECT sha256 FROM assets WHERE id = asset)';

/** Which bytes the library refers to, and the two ways in which a user gives up originals. */
export class Holdings extends Table {
  all(): Holding[] {
    return this.db.all(
      `SELECT 'original' AS kind, sha256, bytes AS size FROM originals
       UNION ALL SELECT DISTINCT 'variant', sha256, bytes FROM variants`,
    );
  }

  isHeld(sha256: string): boolean {
    return !!this.db.value(
      'SELECT EXISTS (SELECT 1 FROM originals WHERE sha256 = @sha256) OR EXISTS (SELECT 1 FROM variants WHERE sha256 = @sha256)',
      { sha256 },
    );
  }

  /** The name of an asset that these bytes belong to. */
  ownerOf({ kind, sha256 }: Holding): string | undefined {
    const original = kind === 'original' ? '= ?' : 'IN (SELECT original FROM variants WHERE sha256 = ?)';
    return this.db.value(
      `SELECT name FROM revisions r JOIN assets a ON a.id = r.asset WHERE r.sha256 ${original}`,
      sha256,
    );
  }

  original(sha256: string): { size: number; path: string } | undefined {
    return this.db.get(
      'SELECT bytes AS size, source_path AS path FROM originals JOIN revisions USING (sha256) WHERE sha256 = ?',
      sha256,
    );
  }

  sourcesOf(original: string): string[] {
    return this.db.column('SELECT DISTINCT source_path FROM revisions WHERE sha256 = ?', original);
  }

  /** Assets that failed because this original was damaged. */
  failedOver(original: string): number[] {
    return this.db.column(`SELECT id FROM assets WHERE sha256 = ? AND error_code = 'original-damaged'`, original);
  }

  oldRevisions(): { count: number; bytes: number } {
    return this.db.get(
      `SELECT (SELECT count(*) FROM ${OLD_REVISIONS}) AS count, total(bytes) AS bytes
       FROM originals WHERE sha256 NOT IN (SELECT sha256 FROM assets)`,
    )!;
  }

  deleteOldRevisions(): void {
    this.#giveUp(`DELETE FROM ${OLD_REVISIONS}`);
  }

  deleteTrashed(ids: number[]): void {
    this.#giveUp(`DELETE FROM assets WHERE trashed = 1 AND id IN ${LIST}`, JSON.stringify(ids));
  }

  #giveUp(deletion: string, ...values: unknown[]): void {
    this.db.write(() => {
      this.db.run(deletion, ...values);
      this.db.run('DELETE FROM originals WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE sha256 = originals.sha256)');
    });
  }
}
