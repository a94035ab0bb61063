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
} from '../../../shared/model.ts';
import { assetsInFolder, filterFor } from './asset-filter.ts';
import { LIST, Table } from './connection.ts';

type Tallies = Record<Status | 'trash' | 'queueDrops' | 'originalBytes' | 'variantBytes' | 'thumbnailBytes', number>;

export interface ListedAsset extends Asset {
  exportName: string;
  /** Empty unless done. */
  variants: Variant[];
}

interface AssetRow extends Pick<
  AssetDetail,
  | 'id'
  | 'name'
  | 'folder'
  | 'variantBytes'
  | 'status'
  | 'role'
  | 'sha256'
  | 'bytes'
  | 'sourcePath'
  | 'roleReason'
  | 'roleOverride'
> {
  running: number;
  trashed: number;
  facts: string | null;
  code: ErrorCode | null;
  message: string;
  thumbnail: number | null;
  thumbnailHash: string;
  exportName: string;
}

const VARIANT_BYTES = `(SELECT total(bytes) FROM asset_variants JOIN variants v ON v.id = variant WHERE asset = a.id AND kind = 'variant')`;
const ROWS = `
  SELECT a.id, name, folder, ${VARIANT_BYTES} AS variantBytes, status, claimed_by IS NOT NULL AS running, trashed, role, facts, a.sha256, a.bytes,
    error_code AS code, error_message AS message, thumbnail, t.sha256 AS thumbnailHash, source_path AS sourcePath,
    role_reason AS roleReason, role_override AS roleOverride, export_name AS exportName
  FROM json_each(?) wanted CROSS JOIN assets a ON a.id = wanted.value LEFT JOIN variants t ON t.id = a.thumbnail`;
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
    facts: row.facts ? (JSON.parse(row.facts) as ImageFacts) : null,
    error: code && { code, message },
    thumbnail: row.thumbnail ? { sha256: row.thumbnailHash } : null,
  };
}

/** Everything that only reads assets. */
export class Catalogue extends Table {
  tallies(): Tallies {
    return JSON.parse(this.db.value<string>('SELECT json_group_object(name, total) FROM tallies')!) as Tallies;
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
        variants: row.status === 'done' ? this.#variantsOf(row.id) : [],
      })),
    );
  }

  #variantsOf(id: number): Variant[] {
    return this.db
      .all<Variant>(
        `SELECT v.id, format, width, height, depth, lossless, tone_mapped AS toneMapped, bytes, sha256
         FROM asset_variants JOIN variants v ON v.id = variant WHERE asset = ? AND kind = 'variant' ORDER BY width DESC, depth`,
        id,
      )
      .map((variant) => ({ ...variant, lossless: !!variant.lossless, toneMapped: !!variant.toneMapped }));
  }

  detail(id: number): AssetDetail | null {
    return this.db.read(() => {
      const [row] = this.#rows([id]);
      if (!row) return null;
      const { sourcePath, roleReason, roleOverride } = row;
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
        sourcePath,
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
