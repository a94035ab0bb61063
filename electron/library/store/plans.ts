import type { Failure } from '../../../shared/errors.ts';
import type { Analysis, ImageFacts } from '../../../shared/model.ts';
import type { Role } from '../../../shared/roles.ts';
import type { Build } from './builds.ts';
import { LIST, Table } from './connection.ts';

/** All of an asset that its plan depends on. */
export interface Plannable {
  id: number;
  name: string;
  sha256: string;
  extension: string;
  roleOverride: Role | null;
  pendingSince: number;
  isInProject: number;
}

const MAKE_PENDING = `
  UPDATE assets SET planned = 0, status = 'pending', error_code = NULL, error_message = NULL,
    pending_since = iif(status = 'pending', pending_since, ?)`;

// What is known of the current original. A done asset knows it even if it has not been planned since a migration.
const KNOWN = `
  SELECT a.id, status, role_override, iif(status = 'done', json_object('role', role, 'facts', json(facts)),
    (SELECT result FROM wants JOIN builds b ON b.id = build WHERE asset = a.id AND kind = 'analysis')) AS analysis
  FROM assets a WHERE trashed = 0 AND root NOT IN (SELECT id FROM roots WHERE project IS NOT NULL)`;

/** What each asset wants built, what it uses meanwhile, and the status that follows. */
export class Plans extends Table {
  /** Makes assets pending until they have been planned again. */
  invalidate(ids: number[]): void {
    this.db.run(`${MAKE_PENDING} WHERE id IN ${LIST}`, Date.now(), JSON.stringify(ids));
  }

  invalidateAll(): void {
    this.db.run(`${MAKE_PENDING} WHERE trashed = 0`, Date.now());
  }

  /** For the trash, which wants nothing and keeps its results. */
  withdraw(ids: number[]): void {
    this.db.run(`DELETE FROM wants WHERE asset IN ${LIST}`, JSON.stringify(ids));
    this.db.run(`UPDATE assets SET planned = 0 WHERE id IN ${LIST}`, JSON.stringify(ids));
  }

  /** Oldest first. */
  unplanned(limit: number): number[] {
    const sql =
      'SELECT id FROM assets INDEXED BY assets_unplanned WHERE planned = 0 AND trashed = 0 ORDER BY pending_since LIMIT ?';
    return this.db.column(sql, limit);
  }

  isUnplanned(id: number): boolean {
    return !!this.db.value('SELECT 1 FROM assets WHERE id = ? AND planned = 0', id);
  }

  /** Nothing for an asset in the trash. */
  plannable(id: number): Plannable | undefined {
    return this.db.get(
      `SELECT a.id, name, a.sha256, extension, role_override AS roleOverride, pending_since AS pendingSince,
         (SELECT project IS NOT NULL FROM roots WHERE id = root) AS isInProject
       FROM assets a JOIN revisions r ON r.asset = a.id AND r.sha256 = a.sha256 WHERE a.id = ? AND trashed = 0`,
      id,
    );
  }

  wanting(builds: number[]): number[] {
    return this.db.column(`SELECT DISTINCT asset FROM wants WHERE build IN ${LIST}`, JSON.stringify(builds));
  }

  #setBuilds(table: 'wants' | 'results', id: number, builds: number[]): void {
    const before = this.db.column<number>(`SELECT build FROM ${table} WHERE asset = ?`, id);
    for (const build of new Set(builds))
      if (!before.includes(build)) this.db.run(`INSERT INTO ${table} VALUES (?, ?)`, id, build);
    for (const build of before)
      if (!builds.includes(build)) this.db.run(`DELETE FROM ${table} WHERE asset = ? AND build = ?`, id, build);
  }

  setWants(id: number, builds: number[]): void {
    this.#setBuilds('wants', id, builds);
  }

  /** In error with a failure, and pending without. Its last good result stays. */
  setUnfinished(id: number, failure: Failure | null): void {
    this.db.run(
      'UPDATE assets SET planned = 1, status = ?, error_code = ?, error_message = ? WHERE id = ?',
      failure ? 'error' : 'pending',
      failure?.code ?? null,
      failure?.message ?? null,
      id,
    );
  }

  /** So that an asset which has never been done has a picture while its slow builds run. */
  setEarlyThumbnail(id: number, thumbnail: Build | undefined): void {
    if (thumbnail?.status === 'done')
      this.db.run('UPDATE assets SET thumbnail = ? WHERE id = ? AND built_from IS NULL', thumbnail.id, id);
  }

  setResults(id: number, builds: number[]): void {
    this.#setBuilds('results', id, builds);
  }

  /** There is no analysis where nothing is asked of it. */
  setDone(id: number, analysis: Analysis | null, thumbnail: number | null): void {
    this.db.run(
      `UPDATE assets SET planned = 1, status = 'done', error_code = NULL, error_message = NULL, built_from = sha256,
         facts = ?, role = ?, role_reason = ?, thumbnail = ? WHERE id = ?`,
      analysis && JSON.stringify(analysis.facts),
      analysis?.role ?? null,
      analysis?.reason ?? null,
      thumbnail,
      id,
    );
  }

  /** The assets known to have this role, grouped by all that their plan depends on. */
  byFacts(role: Role): { facts: ImageFacts; ids: number[] }[] {
    return this.db
      .all<{ facts: string; ids: string }>(
        `SELECT analysis -> 'facts' AS facts, json_group_array(id) AS ids FROM (${KNOWN}) WHERE analysis ->> 'role' = ? GROUP BY 1`,
        role,
      )
      .map(({ facts, ids }) => ({ facts: JSON.parse(facts) as ImageFacts, ids: JSON.parse(ids) as number[] }));
  }

  /** Pending assets that may turn out to have this role once they have been read. */
  countUndecided(role: Role): number {
    return this.db.value<number>(
      `SELECT count(*) FROM (${KNOWN}) WHERE status = 'pending' AND analysis IS NULL AND coalesce(role_override, @role) = @role`,
      { role },
    )!;
  }
}
