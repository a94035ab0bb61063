import type { VariantTraits } from '../../../shared/model.ts';
import { LIST, Table } from './connection.ts';

/** A finished page. */
export interface StoredPage {
  build: number;
  sha256: string;
  size: number;
  traits: VariantTraits;
}

/** Where an atlas is built to. */
export interface AtlasHome {
  root: number;
  target: string;
}

/** Which builds the pages of a project's atlases come from. These are in use, so no clean-up takes them. */
export class AtlasPages extends Table {
  made(build: number): StoredPage | undefined {
    const row = this.db.get<{ sha256: string; size: number; description: string }>(
      'SELECT sha256, bytes AS size, description FROM artifacts WHERE build = ?',
      build,
    );
    return row && { build, sha256: row.sha256, size: row.size, traits: JSON.parse(row.description) as VariantTraits };
  }

  /** The spec and the result are JSON. */
  recipeOf(build: number): { spec: string; result: string | null; inputs: string[] } {
    const inputs = this.db.column<string>('SELECT sha256 FROM build_inputs WHERE build = ? ORDER BY position', build);
    const sql = 'SELECT spec, result FROM builds WHERE id = ?';
    return { ...this.db.get<{ spec: string; result: string | null }>(sql, build)!, inputs };
  }

  /** The builds in use, by page. */
  inUse({ root, target }: AtlasHome): Map<string, { atlas: string; build: number }> {
    const sql = 'SELECT page, atlas, build FROM atlas_pages WHERE root = ? AND target = ?';
    const rows = this.db.all<{ page: string; atlas: string; build: number }>(sql, root, target);
    return new Map(rows.map(({ page, ...row }) => [page, row]));
  }

  use({ root, target }: AtlasHome, pages: Map<string, { atlas: string; build: number }>): void {
    this.db.run('DELETE FROM atlas_pages WHERE root = ? AND target = ?', root, target);
    const sql = 'INSERT INTO atlas_pages SELECT ?, ?, ?, ?, id FROM builds WHERE id = ?';
    for (const [page, { atlas, build }] of pages) this.db.run(sql, root, target, page, atlas, build);
  }

  keepOnly(root: number, targets: string[]): void {
    this.db.run(`DELETE FROM atlas_pages WHERE root = ? AND target NOT IN ${LIST}`, root, JSON.stringify(targets));
  }

  /** Forgets what was learnt of these originals. Returns the assets that must read one again. */
  forgetReadingsOf(originals: string[]): number[] {
    const readings = `SELECT id FROM build_inputs JOIN builds ON id = build WHERE sha256 IN ${LIST} AND kind = 'analysis'`;
    const hashes = JSON.stringify(originals);
    const assets = this.db.column<number>(`SELECT DISTINCT asset FROM wants WHERE build IN (${readings})`, hashes);
    this.db.run(`DELETE FROM builds WHERE id IN (${readings})`, hashes);
    return assets;
  }
}
