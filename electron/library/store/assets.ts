import type { ErrorCode } from '../../../shared/errors.ts';
import { extensionOf } from '../../../shared/formats.ts';
import type { Role } from '../../../shared/roles.ts';
import { baseName, folderOf } from '../../../shared/words.ts';
import { exportGroupOf, fold, freeExportName, sortKey } from '../disk/names.ts';
import { atOrBelow, LIST, Table } from './connection.ts';
import type { Root } from './roots.ts';

/** A source file whose bytes are in the blob store. */
export interface Arrival {
  /** Absolute. */
  file: string;
  signature: string;
  sha256: string;
  size: number;
}

/** Where an asset's source is: a root, and a path from it with forward slashes. */
export interface Place {
  root: Root;
  path: string;
}

export interface KnownSource {
  id: number;
  root: number;
  path: string;
  signature: string;
  /** What the source last held. The asset may since have been restored or replaced. */
  sourceHash: string;
  sha256: string;
  trashed: number;
  missing: number;
  roleOverride: Role | null;
  errorCode: ErrorCode | null;
}

const KNOWN = `
  SELECT id, root, path, source_signature AS signature, source_sha256 AS sourceHash, sha256, trashed, missing,
    role_override AS roleOverride, error_code AS errorCode FROM assets`;

const under = (...parts: string[]): string => parts.filter(Boolean).join('/').normalize();

function namesOf({ root, path }: Place): Record<'name' | 'folder' | 'sortName' | 'searchName', string> {
  const inTree = under(root.folder, path);
  return {
    name: under(root.name, path),
    folder: folderOf(inTree),
    sortName: sortKey(inTree),
    searchName: fold(inTree),
  };
}

/** Every change to what an asset is. The planner then works out what it is owed. */
export class Assets extends Table {
  at({ root, path }: Place): KnownSource | undefined {
    return this.db.get(`${KNOWN} WHERE root = ? AND path = ?`, root.id, path);
  }

  /** With an empty path, all of the root's. */
  atOrBelow({ root, path }: Place): KnownSource[] {
    const [sql, ...values] = path ? atOrBelow('path', path) : ['1'];
    return this.db.all(`${KNOWN} WHERE root = ? AND ${sql}`, root.id, ...values);
  }

  /** Those that have had these bytes, in any revision. */
  everHolding(sha256: string): KnownSource[] {
    return this.db.all(`${KNOWN} WHERE id IN (SELECT asset FROM revisions WHERE sha256 = ?) ORDER BY id`, sha256);
  }

  /** Whether its current revision came by Replace Source, or the one that its file holds is still there to go back to. */
  isSetApart({ id, sha256, sourceHash }: KnownSource): boolean {
    const sql = 'SELECT 1 FROM revisions WHERE asset = ? AND (sha256 = ? OR (sha256 = ? AND is_replacement))';
    return !!this.db.value(sql, id, sourceHash, sha256);
  }

  /** `id` is that of a deleted asset whose place this one takes. */
  add(place: Place, arrival: Arrival, role: Role | null, id: number | null): number {
    const names = namesOf(place);
    const exportName = this.#freeExportName(names.name);
    const exportGroup = exportGroupOf(names.name);
    this.#addOriginal(arrival);
    const added = this.db.insert(
      `INSERT INTO assets (id, root, path, source_signature, source_sha256, name, folder, sort_name, search_name, export_name,
         export_key, export_group, sha256, bytes, role_override, role, updated_at, pending_since)
       VALUES (@id, @root, @path, @signature, @sha256, @name, @folder, @sortName, @searchName, @exportName,
         @exportKey, @exportGroup, @sha256, @size, @role, @role, @now, @now)`,
      {
        ...arrival,
        ...names,
        id,
        root: place.root.id,
        path: place.path,
        exportName,
        exportKey: fold(exportName),
        exportGroup,
        role,
        now: Date.now(),
      },
    );
    this.#addRevision(added, arrival);
    if (fold(exportName) !== exportGroup) this.#renumber(place.root.id, exportGroup);
    return added;
  }

  /** Its names follow its place. Its export name changes only if its name does. */
  move(id: number, place: Place): void {
    const before = this.#groupOf(id);
    const names = namesOf(place);
    const exportGroup = exportGroupOf(names.name);
    this.db.run(
      `UPDATE assets SET root = @root, path = @path, name = @name, folder = @folder, sort_name = @sortName,
         search_name = @searchName, export_group = @exportGroup WHERE id = @id`,
      { ...names, id, root: place.root.id, path: place.path, exportGroup },
    );
    if (before.name === names.name) return;
    this.#renumber(place.root.id, exportGroup);
    this.#renumber(before.root, before.exportGroup);
  }

  #groupOf(id: number): { root: number; name: string; exportGroup: string } {
    return this.db.get('SELECT root, name, export_group AS exportGroup FROM assets WHERE id = ?', id)!;
  }

  #freeExportName(name: string): string {
    return freeExportName(name, (key) => !!this.db.value('SELECT 1 FROM assets WHERE export_key = ?', key));
  }

  /** Files of one root that would share an export name are numbered in path order, whichever came first. */
  #renumber(root: number, exportGroup: string): void {
    const group = this.db.all<{ id: number; name: string }>(
      'SELECT id, name FROM assets INDEXED BY assets_by_export_group WHERE export_group = ? AND root = ? ORDER BY missing, path',
      exportGroup,
      root,
    );
    for (const { id } of group) this.db.run(`UPDATE assets SET export_key = '/' || id WHERE id = ?`, id);
    for (const { id, name } of group) {
      const exportName = this.#freeExportName(name);
      this.db.run('UPDATE assets SET export_name = ?, export_key = ? WHERE id = ?', exportName, fold(exportName), id);
    }
  }

  noteSource(id: number, { signature, sha256 }: Arrival): void {
    this.db.run('UPDATE assets SET source_signature = ?, source_sha256 = ? WHERE id = ?', signature, sha256, id);
  }

  setMissing(id: number, isMissing: boolean): void {
    if (
      !this.db.run('UPDATE assets SET missing = @missing WHERE id = @id AND missing <> @missing', {
        id,
        missing: +isMissing,
      })
    )
      return;
    const { root, exportGroup } = this.#groupOf(id);
    const sql = 'SELECT count(*) FROM assets INDEXED BY assets_by_export_group WHERE export_group = ? AND root = ?';
    if (this.db.value<number>(sql, exportGroup, root)! > 1) this.#renumber(root, exportGroup);
  }

  #addOriginal({ sha256, size }: Arrival): void {
    this.db.run('INSERT INTO originals VALUES (?, ?) ON CONFLICT DO NOTHING', sha256, size);
  }

  #addRevision(id: number, { sha256, file }: Arrival, isReplacement = false): void {
    this.db.run(
      `INSERT INTO revisions (asset, sha256, source_path, extension, imported_at, is_replacement) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET source_path = excluded.source_path, extension = excluded.extension, imported_at = excluded.imported_at,
         is_replacement = excluded.is_replacement`,
      id,
      sha256,
      file,
      extensionOf(baseName(file)),
      Date.now(),
      +isReplacement,
    );
  }

  /** The same bytes are now at another path, perhaps under a truer extension. */
  noteRename(id: number, { sha256, file }: Pick<Arrival, 'sha256' | 'file'>): void {
    const sql = 'UPDATE revisions SET source_path = ?, extension = ? WHERE asset = ? AND sha256 = ?';
    this.db.run(sql, file, extensionOf(baseName(file)), id, sha256);
  }

  revise(id: number, arrival: Arrival, { isReplacement = false } = {}): void {
    this.#addOriginal(arrival);
    this.#addRevision(id, arrival, isReplacement);
    this.makeCurrent(id, arrival.sha256);
  }

  /** False unless the hash is one of the asset's revisions. */
  makeCurrent(id: number, sha256: string): boolean {
    return !!this.db.run(
      `UPDATE assets SET sha256 = @sha256, bytes = (SELECT bytes FROM originals WHERE sha256 = @sha256), updated_at = @now
       WHERE id = @id AND EXISTS (SELECT 1 FROM revisions WHERE asset = @id AND sha256 = @sha256)`,
      { id, sha256, now: Date.now() },
    );
  }

  /** The roles that these were given by hand, null among them. */
  overridesOf(ids: number[]): { ids: number[]; role: Role | null }[] {
    return this.db
      .all<{ ids: string; role: Role | null }>(
        `SELECT json_group_array(id) AS ids, role_override AS role FROM assets WHERE id IN ${LIST} GROUP BY role_override`,
        JSON.stringify(ids),
      )
      .map((group) => ({ ...group, ids: JSON.parse(group.ids) as number[] }));
  }

  /** Null goes back to detection. Returns those that changed. */
  setRole(ids: number[], role: Role | null): number[] {
    const sql = `UPDATE assets SET role_override = ? WHERE role_override IS NOT ? AND id IN ${LIST} RETURNING id`;
    return this.db.column(sql, role, role, JSON.stringify(ids));
  }

  /** Returns those that changed. */
  setTrashed(ids: number[], trashed: boolean): number[] {
    const sql = `UPDATE assets SET trashed = ? WHERE trashed <> ? AND id IN ${LIST} RETURNING id`;
    return this.db.column(sql, +trashed, +trashed, JSON.stringify(ids));
  }

  /** Of these, deletes for good those that are in the trash. */
  deleteTrashed(ids: number[]): void {
    const deleted = this.db.all<{ root: number; exportGroup: string }>(
      `DELETE FROM assets WHERE trashed = 1 AND id IN ${LIST} RETURNING root, export_group AS exportGroup`,
      JSON.stringify(ids),
    );
    for (const { root, exportGroup } of deleted) this.#renumber(root, exportGroup);
  }
}
