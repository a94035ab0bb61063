import type { ErrorCode } from '../../../shared/errors.ts';
import type {
  Asset,
  AssetDetail,
  AssetQuery,
  Attempt,
  FolderCount,
  ImageFacts,
  Revision,
  Status,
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
  'id' | 'name' | 'status' | 'role' | 'sha256' | 'bytes' | 'sourcePath' | 'roleReason' | 'roleOverride'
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

const ROWS = `
  SELECT a.id, name, status, claimed_by IS NOT NULL AS running, trashed, role, facts, a.sha256, a.bytes,
    error_code AS code, error_message AS message, thumbnail, t.sha256 AS thumbnailHash, source_path AS sourcePath,
    role_reason AS roleReason, role_override AS roleOverride, export_name AS exportName
  FROM json_each(?) wanted CROSS JOIN assets a ON a.id = wanted.value LEFT JOIN variants t ON t.id = a.thumbnail`;
const ORDERS = { name: 'sort_name, id', newest: 'updated_at DESC, id DESC', largest: 'bytes DESC, id DESC' };

function toAsset(row: AssetRow): Asset {
  const { id, name, status, role, sha256, bytes, code, message } = row;
  return {
    id,
    name,
    status,
    role,
    sha256,
    bytes,
    running: !!row.running,
    trashed: !!row.trashed,
    facts: row.facts ? (JSON.parse(row.facts) as ImageFacts) : null,
    error: code && { code, message },
    thumbnail: row.thumbnail ? { id: row.thumbnail, sha256: row.thumbnailHash } : null,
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
    const order = ORDERS[query.sort ?? 'name'];
    return this.db.column(
      `SELECT id FROM assets WHERE ${where} ORDER BY ${order} LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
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

  errorsAmong(ids: number[]): Asset[] {
    return this.byIds(
      this.db.column(`SELECT id FROM assets WHERE id IN ${LIST} AND shelf = 'error'`, JSON.stringify(ids)),
    );
  }

  causes(): { code: ErrorCode; assets: number }[] {
    return this.db.all(
      `SELECT error_code AS code, count(*) AS assets FROM assets WHERE status = 'error' AND trashed = 0 GROUP BY 1 ORDER BY 2 DESC, 1`,
    );
  }

  folders(): FolderCount[] {
    return this.db.all(`SELECT path, assets FROM folders WHERE assets > 0 AND path <> ''`);
  }
}
