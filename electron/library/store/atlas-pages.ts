import type { VariantTraits } from '../../../shared/model.ts';
import type { PageSpec } from '../../../shared/plan/specs.ts';
import type { TileDigests } from '../../../shared/tasks.ts';
import { LIST, Table } from './connection.ts';

/** A finished page. */
export interface StoredPage {
  build: number;
  sha256: string;
  size: number;
  traits: VariantTraits;
}

/** How a finished page was made. */
export interface PageOrigin {
  key: string;
  spec: PageSpec;
  inputs: string[];
  digests?: TileDigests;
}

/** By each page's path in its target, without extension. */
export type PagesInUse = Map<string, { atlas: string; build: number }>;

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

  /** Nothing once it has been cleaned up. */
  originOf(build: number): PageOrigin | undefined {
    const inputs = this.db.column<string>('SELECT sha256 FROM build_inputs WHERE build = ? ORDER BY position', build);
    const sql = 'SELECT key, spec, result FROM builds WHERE id = ?';
    const row = this.db.get<{ key: string; spec: string; result: string | null }>(sql, build);
    const digests = row?.result ? (JSON.parse(row.result) as TileDigests) : undefined;
    return row && { key: row.key, spec: JSON.parse(row.spec) as PageSpec, inputs, digests };
  }

  inUse({ root, target }: AtlasHome): PagesInUse {
    const sql = 'SELECT page, atlas, build FROM atlas_pages WHERE root = ? AND target = ?';
    const rows = this.db.all<{ page: string; atlas: string; build: number }>(sql, root, target);
    return new Map(rows.map(({ page, ...row }) => [page, row]));
  }

  use({ root, target }: AtlasHome, pages: PagesInUse): void {
    const sql = 'DELETE FROM atlas_pages WHERE root = ? AND target = ? RETURNING build';
    // For a finished build, this is when it was last in use.
    this.db.run(
      `UPDATE builds SET due_at = ? WHERE id IN ${LIST}`,
      Date.now(),
      JSON.stringify(this.db.column(sql, root, target)),
    );
    const insert = 'INSERT INTO atlas_pages SELECT ?, ?, ?, ?, id FROM builds WHERE id = ?';
    for (const [page, { atlas, build }] of pages) this.db.run(insert, root, target, page, atlas, build);
  }

  keepOnly(root: number, targets: string[]): void {
    this.db.run(`DELETE FROM atlas_pages WHERE root = ? AND target NOT IN ${LIST}`, root, JSON.stringify(targets));
  }

  /** Forgets what was learnt of these originals. Returns the assets that must read one again. */
  forgetAnalysesOf(originals: string[]): number[] {
    const analyses = `SELECT id FROM build_inputs JOIN builds ON id = build WHERE sha256 IN ${LIST} AND kind = 'analysis'`;
    const hashes = JSON.stringify(originals);
    const assets = this.db.column<number>(`SELECT DISTINCT asset FROM wants WHERE build IN (${analyses})`, hashes);
    this.db.run(`DELETE FROM builds WHERE id IN (${analyses})`, hashes);
    return assets;
  }
}
