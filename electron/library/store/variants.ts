import type { Variant } from '../../../shared/model.ts';
import type { VariantSpec } from '../../../shared/planner.ts';
import type { Content } from '../../../shared/tasks.ts';
import { Table } from './connection.ts';

export type StoredVariant = Pick<Variant, 'format' | 'sha256' | 'width' | 'height'>;

// An unfinished asset may be about to use any variant of its original.
const STALE = `
  NOT EXISTS (SELECT 1 FROM asset_variants WHERE variant = variants.id)
  AND NOT EXISTS (SELECT 1 FROM assets WHERE assets.sha256 = original AND status IN ('pending', 'error'))`;

export class Variants extends Table {
  /** Ids by key. */
  of(original: string): Map<string, number> {
    const rows = this.db.all<{ key: string; id: number }>('SELECT key, id FROM variants WHERE original = ?', original);
    return new Map(rows.map(({ key, id }) => [key, id]));
  }

  get(id: number): StoredVariant | undefined {
    return this.db.get('SELECT format, sha256, width, height FROM variants WHERE id = ?', id);
  }

  withHash(sha256: string): StoredVariant | undefined {
    return this.db.get('SELECT format, sha256, width, height FROM variants WHERE sha256 = ?', sha256);
  }

  add(original: string, spec: VariantSpec, { sha256, size }: Content, toneMapped: boolean): void {
    this.db.run(
      `INSERT INTO variants (original, key, kind, format, width, height, depth, lossless, tone_mapped, sha256, bytes)
       VALUES (@original, @key, @kind, @format, @width, @height, @depth, @lossless, @toneMapped, @sha256, @size)
       ON CONFLICT DO NOTHING`,
      { ...spec, original, sha256, size, lossless: +(spec.quality === 'lossless'), toneMapped: +toneMapped },
    );
  }

  /** Forgets the variants with these bytes. Returns the done assets that now lack one. */
  discard(sha256: string): number[] {
    const users = this.db.column<number>(
      `SELECT DISTINCT a.id FROM variants v JOIN asset_variants ON variant = v.id JOIN assets a ON a.id = asset
       WHERE v.sha256 = ? AND a.status = 'done'`,
      sha256,
    );
    this.db.run('DELETE FROM variants WHERE sha256 = ?', sha256);
    return users;
  }

  staleBytes(): number {
    return this.db.value<number>(
      `SELECT total(bytes) FROM (SELECT bytes FROM variants GROUP BY sha256 HAVING min(${STALE})
       AND sha256 NOT IN (SELECT sha256 FROM originals))`,
    )!;
  }

  deleteStale(): void {
    this.db.write(() => this.db.run(`DELETE FROM variants WHERE ${STALE}`));
  }
}
