import type { ImageFacts, ImportOutcome } from '../../../shared/model.ts';
import type { Role } from '../../../shared/roles.ts';
import { LIST, Table } from './connection.ts';
import { Games } from './games.ts';
import { fold, folderOf, freeExportName, sortKey } from './names.ts';

/** A source file whose bytes are in the blob store. */
export interface Arrival {
  path: string;
  name: string;
  signature: string;
  sha256: string;
  size: number;
}

export interface KnownSource {
  id: number;
  name: string;
  signature: string;
  /** What the source last held. The asset may since have been restored or replaced. */
  sourceHash: string;
  sha256: string;
  trashed: number;
  roleOverride: Role | null;
}

export interface Recorded {
  id: number;
  outcome: ImportOutcome;
}

/** Every change to what an asset is, or is owed. */
export class Assets extends Table {
  bySource(path: string): KnownSource | undefined {
    return this.db.get(
      `SELECT id, name, source_signature AS signature, source_sha256 AS sourceHash, sha256, trashed, role_override AS roleOverride
       FROM assets WHERE source_path = ?`,
      path,
    );
  }

  /** An asset is its source path: a new path adds one, and new bytes at a known path are a revision. */
  record(arrival: Arrival, role?: Role, { staysTrashed = false } = {}): Recorded {
    return this.db.write(() => {
      const known = this.bySource(arrival.path);
      if (!known) return { id: this.#add(arrival, role), outcome: 'added' };
      const { id } = known;
      const isRevised = ![known.sourceHash, known.sha256].includes(arrival.sha256);
      const isRecast = !!role && role !== known.roleOverride;
      const isRestored = !!known.trashed && !staysTrashed;
      this.db.run(
        'UPDATE assets SET source_signature = ?, source_sha256 = ? WHERE id = ?',
        arrival.signature,
        arrival.sha256,
        id,
      );
      if (isRestored) this.setTrashed([id], false);
      if (showsMoreOfTheTree(arrival.name, known.name)) this.#rename(id, arrival.name);
      if (isRevised) this.revise(id, arrival);
      if (isRecast) this.setRole([id], role ?? null);
      if (isRevised && known.trashed && !isRestored) return { id, outcome: 'inTrash' };
      return { id, outcome: isRevised || isRecast || isRestored ? 'updated' : 'unchanged' };
    });
  }

  #nameColumns(name: string): Record<string, string> {
    const exportName = freeExportName(name, (key) => !!this.db.value('SELECT 1 FROM assets WHERE export_key = ?', key));
    return {
      name,
      folder: folderOf(name),
      sortName: sortKey(name),
      searchName: fold(name),
      exportName,
      exportKey: fold(exportName),
    };
  }

  #add(arrival: Arrival, role?: Role): number {
    this.#addOriginal(arrival);
    const id = this.db.value<number>(
      `INSERT INTO assets (id, source_path, source_signature, source_sha256, name, folder, sort_name, search_name, export_name, export_key,
         sha256, bytes, role_override, role, updated_at, pending_since, due_at)
       VALUES (@id, @path, @signature, @sha256, @name, @folder, @sortName, @searchName, @exportName, @exportKey,
         @sha256, @size, @role, @role, @now, @now, @now) RETURNING id`,
      {
        ...arrival,
        ...this.#nameColumns(arrival.name),
        id: new Games(this.db).reclaimArtId(arrival.sha256),
        role: role ?? null,
        now: Date.now(),
      },
    )!;
    this.#addRevision(id, arrival);
    return id;
  }

  #rename(id: number, name: string): void {
    this.db.run(
      `UPDATE assets SET name = @name, folder = @folder, sort_name = @sortName, search_name = @searchName,
         export_name = @exportName, export_key = @exportKey WHERE id = @id`,
      { id, ...this.#nameColumns(name) },
    );
  }

  #addOriginal({ sha256, size }: Arrival): void {
    this.db.run('INSERT INTO originals VALUES (?, ?) ON CONFLICT DO NOTHING', sha256, size);
  }

  #addRevision(id: number, { sha256, path }: Arrival): void {
    this.db.run(
      `INSERT INTO revisions (asset, sha256, source_path, imported_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET source_path = excluded.source_path, imported_at = excluded.imported_at`,
      id,
      sha256,
      path,
      Date.now(),
    );
  }

  revise(id: number, arrival: Arrival): void {
    this.db.write(() => {
      this.#addOriginal(arrival);
      this.#addRevision(id, arrival);
      this.makeCurrent(id, arrival.sha256);
    });
  }

  /** Does nothing unless the hash is one of the asset's revisions. */
  makeCurrent(id: number, sha256: string): void {
    this.db.write(() => {
      const changed = this.db.run(
        `UPDATE assets SET sha256 = @sha256, bytes = (SELECT bytes FROM originals WHERE sha256 = @sha256), updated_at = @now
         WHERE id = @id AND EXISTS (SELECT 1 FROM revisions WHERE asset = @id AND sha256 = @sha256)`,
        { id, sha256, now: Date.now() },
      );
      if (changed) this.owe([id]);
    });
  }

  /** Makes assets pending afresh. Any claim on them ends, so that a result in flight is refused. */
  owe(ids: number[]): number[] {
    const now = Date.now();
    return this.db.write(() =>
      this.db.column<number>(
        `UPDATE assets SET status = 'pending', error_code = NULL, error_message = NULL, claimed_by = NULL, strikes = 0,
           pending_since = iif(status = 'pending', pending_since, ?), due_at = ?
         WHERE id IN ${LIST} RETURNING id`,
        now,
        now,
        JSON.stringify(ids),
      ),
    );
  }

  /** Null goes back to detection. Returns those that changed. */
  setRole(ids: number[], role: Role | null): number[] {
    return this.db.write(() =>
      this.owe(
        this.db.column<number>(
          `UPDATE assets SET role_override = ? WHERE role_override IS NOT ? AND id IN ${LIST} RETURNING id`,
          role,
          role,
          JSON.stringify(ids),
        ),
      ),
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

  /** Pending assets whose role will only be known once they have been read. */
  countUndecided(role: Role): number {
    return this.db.value<number>(
      `SELECT count(*) FROM assets WHERE status = 'pending' AND trashed = 0 AND coalesce(role_override, ?) = ?`,
      role,
      role,
    )!;
  }

  setTrashed(ids: number[], trashed: boolean): void {
    this.db.write(() =>
      this.db.run(
        `UPDATE assets SET trashed = ?, claimed_by = NULL WHERE trashed <> ? AND id IN ${LIST}`,
        +trashed,
        +trashed,
        JSON.stringify(ids),
      ),
    );
  }

  /** Done assets of one role, grouped by all that their plan depends on. */
  doneByFacts(role: Role): { facts: ImageFacts; ids: number[]; visible: number }[] {
    return this.db
      .all<{ facts: string; ids: string; visible: number }>(
        `SELECT facts, json_group_array(id) AS ids, sum(NOT trashed) AS visible
         FROM assets WHERE role = ? AND status = 'done' GROUP BY facts`,
        role,
      )
      .map(({ facts, ids, visible }) => ({
        facts: JSON.parse(facts) as ImageFacts,
        ids: JSON.parse(ids) as number[],
        visible,
      }));
  }
}

/** A file first dropped alone takes its place in the tree when its folder follows. */
export function showsMoreOfTheTree(name: string, knownName: string): boolean {
  return name.endsWith(`/${knownName}`);
}
