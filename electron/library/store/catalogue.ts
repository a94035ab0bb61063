import { join } from 'node:path';
import type { AssetFailure, ErrorCode } from '../../../shared/errors.ts';
import type {
  Asset,
  AssetDetail,
  AssetQuery,
  Attempt,
  FolderCount,
  ImageFacts,
  ListPlace,
  Revision,
  Status,
  Totals,
  Variant,
  VariantTraits,
} from '../../../shared/model.ts';
import { assetsInFolder, filterFor } from './asset-filter.ts';
import { atOrBelow, LIST, Table } from './connection.ts';

type Tallies = Record<
  Status | 'trash' | 'missing' | 'queueDrops' | 'originalBytes' | 'variantBytes' | 'thumbnailBytes',
  number
>;

export interface ListedAsset extends Asset {
  exportName: string;
  /** The last good ones, which are out of date unless it is done. */
  variants: Variant[];
  /** The revision that they were made from or, with none, the current one. */
  original: { sha256: string; extension: string };
}

interface AssetRow extends Pick<
  AssetDetail,
  'id' | 'name' | 'folder' | 'variantBytes' | 'status' | 'role' | 'sha256' | 'bytes' | 'roleReason' | 'roleOverride'
> {
  running: number;
  trashed: number;
  missing: number;
  facts: string | null;
  code: ErrorCode | null;
  message: string;
  thumbnail: string | null;
  exportName: string;
  builtFrom: string | null;
}

const VARIANTS = `results JOIN artifacts t USING (build) WHERE kind = 'variant' AND asset`;
const VARIANT_BYTES = `(SELECT total(t.bytes) FROM ${VARIANTS} = a.id)`;
const ROWS = `
  SELECT a.id, name, folder, status, trashed, missing, role, facts, sha256, bytes, ${VARIANT_BYTES} AS variantBytes,
    status = 'pending' AND EXISTS (SELECT 1 FROM wants JOIN builds b ON b.id = build WHERE asset = a.id AND claimed_by IS NOT NULL) AS running,
    (SELECT sha256 FROM artifacts WHERE build = thumbnail) AS thumbnail, error_code AS code, error_message AS message,
    role_reason AS roleReason, role_override AS roleOverride, export_name AS exportName, built_from AS builtFrom
  FROM json_each(?) wanted CROSS JOIN assets a ON a.id = wanted.value`;
const ORDERS = {
  name: { column: 'sort_name', direction: 'ASC', before: '<' },
  newest: { column: 'updated_at', direction: 'DESC', before: '>' },
  largest: { column: 'bytes', direction: 'DESC', before: '>' },
};

function toAsset(row: AssetRow): Asset {
  const { id, name, folder, variantBytes, status, role, sha256, bytes, code, message } = row;
  return {
    id,
    name,
    folder,
    variantBytes,
    status,
    role,
    sha256,
    bytes,
    running: !!row.running,
    trashed: !!row.trashed,
    sourceMissing: !!row.missing,
    facts: row.facts ? (JSON.parse(row.facts) as ImageFacts) : null,
    error: code && { code, message },
    thumbnail: row.thumbnail ? { sha256: row.thumbnail } : null,
  };
}

/** Everything that only reads assets. */
export class Catalogue extends Table {
  tallies(): Tallies {
    return JSON.parse(
      this.db.value<string>(`SELECT json_group_object(name, total) FROM tallies WHERE name <> 'outputChanges'`)!,
    ) as Tallies;
  }

  oldestPendingSince(): number | null {
    return this.db.value<number | null>(
      `SELECT min(pending_since) FROM assets INDEXED BY assets_waiting WHERE status = 'pending' AND trashed = 0`,
    )!;
  }

  count(query: AssetQuery): number {
    const { shelf, role, folder, cause, search } = query;
    const isUnfiltered = !role && !cause && !search;
    if (isUnfiltered && folder && !shelf) return assetsInFolder(this.db, folder);
    if (isUnfiltered && !folder) {
      const tallies = this.tallies();
      return shelf ? tallies[shelf] : tallies.pending + tallies.done + tallies.error;
    }
    const { where, values } = filterFor(this.db, query);
    return this.db.value<number>(`SELECT count(*) FROM assets WHERE ${where}`, ...values)!;
  }

  ids(query: AssetQuery, offset = 0, limit = -1): number[] {
    const { where, values } = filterFor(this.db, query);
    const { column, direction } = ORDERS[query.sort ?? 'name'];
    return this.db.column(
      `SELECT id FROM assets WHERE ${where} ORDER BY ${column} ${direction}, id ${direction} LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
  }

  /** By a folder of the tree, or by the one that their names begin with: importing a parent changes only the first. */
  idsUnder(folder: string): number[] {
    const [[inTree, ...treeValues], [named, ...nameValues]] = [atOrBelow('folder', folder), atOrBelow('name', folder)];
    return this.db.column(`SELECT id FROM assets WHERE ${inTree} OR ${named}`, ...treeValues, ...nameValues);
  }

  /** Of every asset, with whether it belongs in an export. */
  exportNames(): { id: number; exportName: string; isLive: number }[] {
    return this.db.all('SELECT id, export_name AS exportName, NOT (trashed OR missing) AS isLive FROM assets');
  }

  /** The assets that have these bytes as a revision, or as a variant of one, in use or not yet cleaned up. */
  idsBehind(sha256: string): number[] {
    return this.db.column(
      `SELECT asset FROM revisions WHERE sha256 = @sha256
       UNION SELECT asset FROM artifacts t JOIN results USING (build) WHERE t.sha256 = @sha256
       UNION SELECT asset FROM artifacts t JOIN build_inputs i USING (build) JOIN revisions r ON r.sha256 = i.sha256
         WHERE t.sha256 = @sha256`,
      { sha256 },
    );
  }

  /** Null for an asset that no longer exists. */
  placeInList(query: AssetQuery, id: number): ListPlace | null {
    const { column, before } = ORDERS[query.sort ?? 'name'];
    return this.db.read(() => {
      const key = this.db.value(`SELECT ${column} FROM assets WHERE id = ?`, id);
      if (key === undefined) return null;
      const { where, values } = filterFor(this.db, query);
      const earlier = `SELECT count(*) FROM assets WHERE ${where} AND (${column}, id) ${before} (?, ?)`;
      const index = this.db.value<number>(earlier, ...values, key, id)!;
      return { index, isListed: this.listedAmong(query, [id]).length > 0 };
    });
  }

  /** In the order given. */
  listedAmong(query: AssetQuery, ids: number[]): number[] {
    const { where, values } = filterFor(this.db, query);
    return this.db.column(
      `SELECT value FROM json_each(?) given WHERE EXISTS (SELECT 1 FROM assets WHERE id = given.value AND ${where})`,
      JSON.stringify(ids),
      ...values,
    );
  }

  totals(ids: number[]): Totals {
    return this.db.get(
      `SELECT total(status = 'pending') AS pending, total(status = 'done') AS done, total(status = 'error') AS error,
         total(bytes) AS bytes, total(${VARIANT_BYTES}) AS variantBytes FROM assets a WHERE id IN ${LIST}`,
      JSON.stringify(ids),
    )!;
  }

  #rows(ids: number[]): AssetRow[] {
    return this.db.all<AssetRow>(ROWS, JSON.stringify(ids));
  }

  /** In the order asked for, without those that do not exist. */
  byIds(ids: number[]): Asset[] {
    return this.#rows(ids).map(toAsset);
  }

  withVariants(ids: number[]): ListedAsset[] {
    return this.db.read(() =>
      this.#rows(ids).map((row) => ({
        ...toAsset(row),
        exportName: row.exportName,
        variants: this.#variantsOf(row.id),
        original: this.revision(row.id, row.builtFrom) ?? this.revision(row.id, row.sha256)!,
      })),
    );
  }

  revision(id: number, sha256: string | null): ListedAsset['original'] | undefined {
    return this.db.get('SELECT sha256, extension FROM revisions WHERE asset = ? AND sha256 = ?', id, sha256);
  }

  /** Widest first. */
  #variantsOf(id: number): Variant[] {
    return this.db
      .all<{ id: number; description: string; bytes: number; sha256: string }>(
        `SELECT build AS id, description, bytes, sha256 FROM ${VARIANTS} = ?`,
        id,
      )
      .map(({ id: build, description, ...stored }) => ({
        id: build,
        ...(JSON.parse(description) as VariantTraits),
        ...stored,
      }))
      .sort((a, b) => b.width - a.width || a.depth - b.depth);
  }

  detail(id: number): AssetDetail | null {
    return this.db.read(() => {
      const [row] = this.#rows([id]);
      if (!row) return null;
      const { roleReason, roleOverride } = row;
      const place = this.db.get<{ root: string; path: string }>(
        'SELECT roots.path AS root, a.path FROM assets a JOIN roots ON roots.id = root WHERE a.id = ?',
        id,
      )!;
      const revisions = this.db.all<Revision>(
        `SELECT id, sha256, bytes, imported_at AS importedAt FROM revisions JOIN originals USING (sha256)
         WHERE asset = ? ORDER BY imported_at DESC, id DESC`,
        id,
      );
      const attempts = this.db.all<Attempt>(
        'SELECT number, started_at AS startedAt, outcome, message FROM attempts WHERE asset = ? ORDER BY number DESC',
        id,
      );
      return {
        ...toAsset(row),
        sourcePath: join(place.root, place.path),
        roleReason,
        roleOverride,
        revisions,
        attempts,
        variants: this.#variantsOf(id),
      };
    });
  }

  hasPending(): boolean {
    return this.db.value<number>(`SELECT total FROM tallies WHERE name = 'pending'`)! > 0;
  }

  isPending(id: number): boolean {
    return !!this.db.value(`SELECT 1 FROM assets WHERE id = ? AND shelf = 'pending'`, id);
  }

  errorsAmong(ids: number[]): AssetFailure[] {
    return this.db.all(
      `SELECT id, name, error_code AS code, error_message AS message FROM assets WHERE id IN ${LIST} AND shelf = 'error'`,
      JSON.stringify(ids),
    );
  }

  /** Of the errors in a list, whichever cause it is narrowed to. */
  causes(query: AssetQuery = {}): { code: ErrorCode; assets: number }[] {
    const { where, values } = filterFor(this.db, { ...query, shelf: 'error', cause: undefined });
    return this.db.all(
      `SELECT error_code AS code, count(*) AS assets FROM assets WHERE ${where} GROUP BY 1 ORDER BY 2 DESC, 1`,
      ...values,
    );
  }

  folders(): FolderCount[] {
    return this.db.all(`SELECT path, assets FROM folders WHERE assets > 0 AND path <> ''`);
  }
}

/** What the window and the command may ask. */
export type CatalogueQueries = Pick<
  Catalogue,
  | 'count'
  | 'ids'
  | 'idsUnder'
  | 'placeInList'
  | 'listedAmong'
  | 'totals'
  | 'byIds'
  | 'withVariants'
  | 'detail'
  | 'errorsAmong'
  | 'causes'
  | 'folders'
>;
