import type { BuildSpec } from '../../../shared/plan/specs.ts';
import type { CacheEntry } from '../../../shared/team/messages.ts';
import { IS_DUE } from './claims.ts';
import { LIST, Table } from './connection.ts';

export interface KeyedBuild {
  id: number;
  key: string;
  spec: BuildSpec;
  /** Their hashes, in order. */
  inputs: string[];
}

export interface BuildInput {
  sha256: string;
  size: number;
  /** Null once no asset has these bytes. */
  extension: string | null;
}

type Row = Omit<KeyedBuild, 'spec' | 'inputs'> & { spec: string; inputs: string };

const COLUMNS = `id, key, spec,
  (SELECT json_group_array(sha256 ORDER BY position) FROM build_inputs WHERE build = builds.id) AS inputs`;

const parsed = (row: Row): KeyedBuild => ({
  ...row,
  spec: JSON.parse(row.spec) as BuildSpec,
  inputs: JSON.parse(row.inputs) as string[],
});

/** What a library has to ask of its team, and what it has to give. */
export class TeamBuilds extends Table {
  /** Builds are numbered in the order that they were first wanted. */
  pendingAfter(id: number, limit: number): KeyedBuild[] {
    const sql = `SELECT ${COLUMNS} FROM builds WHERE id > ? AND +status = 'pending' ORDER BY id LIMIT ?`;
    return this.db.all<Row>(sql, id, limit).map(parsed);
  }

  hasPending(): boolean {
    return (
      !!this.db.value(`SELECT 1 FROM builds WHERE status = 'pending' AND claimed_by IS NULL`) ||
      !!this.db.value('SELECT 1 FROM builds WHERE claimed_by IS NOT NULL')
    );
  }

  lastId(): number {
    return this.db.value<number | null>('SELECT max(id) FROM builds') ?? 0;
  }

  pendingAmong(ids: number[]): (KeyedBuild & { isClaimed: boolean })[] {
    return this.db
      .all<Row & { owner: string | null }>(
        `SELECT ${COLUMNS}, claimed_by AS owner FROM builds WHERE id IN ${LIST} AND +status = 'pending'`,
        JSON.stringify(ids),
      )
      .map(({ owner, ...row }) => ({ ...parsed(row), isClaimed: owner !== null }));
  }

  /** From the far end of the line, which this machine would reach last. */
  lastInLine(isSlow: boolean, except: number[], limit: number): KeyedBuild[] {
    return this.db
      .all<Row>(
        `SELECT ${COLUMNS} FROM builds INDEXED BY builds_due WHERE slow = @slow AND status = 'pending' AND claimed_by IS NULL
         AND ${IS_DUE} AND id NOT IN (SELECT value FROM json_each(@except))
         ORDER BY due_at DESC, id DESC LIMIT @limit`,
        { slow: Number(isSlow), now: Date.now(), except: JSON.stringify(except), limit },
      )
      .map(parsed);
  }

  /** Of a build that has one input. */
  inputOf(build: number): BuildInput | undefined {
    return this.db.get(
      `SELECT i.sha256, o.bytes AS size,
         (SELECT extension FROM wants w CROSS JOIN revisions r ON r.asset = w.asset WHERE w.build = i.build AND r.sha256 = i.sha256) AS extension
       FROM build_inputs i JOIN originals o USING (sha256) WHERE i.build = ?`,
      build,
    );
  }

  /** Done and in use. Analyses come last, so that a teammate who finds one also finds what was made with it. */
  ungiven(limit: number): (KeyedBuild & { entry: CacheEntry })[] {
    return this.db
      .all<Row & { result: string | null }>(
        `SELECT ${COLUMNS}, result FROM builds INDEXED BY builds_unshared WHERE status = 'done' AND shared_with IS NULL
         AND (EXISTS (SELECT 1 FROM wants WHERE build = builds.id) OR EXISTS (SELECT 1 FROM atlas_pages WHERE build = builds.id))
         ORDER BY kind = 'analysis' LIMIT ?`,
        limit,
      )
      .map(({ result, ...row }) => ({
        ...parsed(row),
        entry: { result: result === null ? undefined : JSON.parse(result), artifacts: this.#artifactsOf(row.id) },
      }));
  }

  #artifactsOf(build: number): CacheEntry['artifacts'] {
    return this.db
      .all<{ sha256: string; size: number; description: string }>(
        'SELECT sha256, bytes AS size, description FROM artifacts WHERE build = ? ORDER BY position',
        build,
      )
      .map((row) => ({ ...row, description: JSON.parse(row.description) }));
  }

  /** Those that a worker here is making, or has made and the team has yet to be given. */
  inHandAmong(ids: number[]): number[] {
    return this.db.column(
      `SELECT id FROM builds WHERE id IN ${LIST} AND (claimed_by IS NOT NULL OR status = 'done' AND shared_with IS NULL)
       AND EXISTS (SELECT 1 FROM wants WHERE build = builds.id)`,
      JSON.stringify(ids),
    );
  }

  markGiven(ids: number[], team: string): void {
    this.db.run(`UPDATE builds SET shared_with = ? WHERE id IN ${LIST}`, team, JSON.stringify(ids));
  }

  markTaken(build: number, team: string, builtOn: string): void {
    this.db.run('UPDATE builds SET shared_with = ?, built_on = ? WHERE id = ?', team, builtOn, build);
  }

  hasGivenToOthersThan(team: string): boolean {
    return !!this.db.value('SELECT 1 FROM builds WHERE shared_with <> ?', team);
  }

  forgetOthersThan(team: string): void {
    this.db.run('UPDATE builds SET shared_with = NULL WHERE shared_with <> ?', team);
  }

  /** Null for this machine, and undefined where no team has had to do with it. */
  builtOn(build: number): string | null | undefined {
    return this.db.value(
      'SELECT built_on FROM builds WHERE id = ? AND coalesce(built_on, shared_with) IS NOT NULL',
      build,
    );
  }
}
