import { hash } from 'node:crypto';
import type { ErrorCode } from '../../../shared/errors.ts';
import type { Status, VariantTraits } from '../../../shared/model.ts';
import { canonical, isSlow, keyText, type BuildSpec, type VariantSpec } from '../../../shared/plan/specs.ts';
import type { TileDigests } from '../../../shared/tasks.ts';
import { LIST, Table } from './connection.ts';

export interface Build {
  id: number;
  status: Status;
  /** JSON, for a build that learns something. */
  result: string | null;
  code: ErrorCode | null;
  message: string;
  strikes: number;
  isClaimed: number;
}

export interface Artifact {
  sha256: string;
  size: number;
  description: VariantTraits;
}

const COLUMNS =
  'id, status, result, error_code AS code, error_message AS message, strikes, claimed_by IS NOT NULL AS isClaimed';
// An analysis takes no room, and spares a decode if its original is wanted again.
export const UNUSED = `kind <> 'analysis' AND status = 'done'
  AND NOT EXISTS (SELECT 1 FROM wants WHERE build = builds.id) AND NOT EXISTS (SELECT 1 FROM results WHERE build = builds.id)
  AND NOT EXISTS (SELECT 1 FROM atlas_pages WHERE build = builds.id)`;

export const keyOf = (spec: BuildSpec, inputs: string[]): string => hash('sha256', keyText(spec, inputs));

/** Builds by their keys, and the artifacts of those that are done. */
export class Builds extends Table {
  withKey(key: string): Build | undefined {
    return this.db.get(`SELECT ${COLUMNS} FROM builds WHERE key = ?`, key);
  }

  find(spec: BuildSpec, inputs: string[]): Build | undefined {
    return this.withKey(keyOf(spec, inputs));
  }

  /** A new one is pending, and stands in line from `dueAt`. */
  findOrAdd(spec: BuildSpec, inputs: string[], dueAt = 0): Build {
    const key = keyOf(spec, inputs);
    const found = this.withKey(key);
    if (found) return found;
    const sql = `INSERT INTO builds (key, kind, spec, status, slow, due_at) VALUES (?, ?, ?, 'pending', ?, ?)`;
    const id = this.db.insert(sql, key, spec.kind, canonical(spec), Number(isSlow(spec)), dueAt);
    inputs.forEach((sha256, position) =>
      this.db.run('INSERT INTO build_inputs VALUES (?, ?, ?)', id, position, sha256),
    );
    return { id, status: 'pending', result: null, code: null, message: '', strikes: 0, isClaimed: 0 };
  }

  /** A key always gives the same bytes, so a result is good whoever made it, and whether or not it is still wanted. */
  finish(
    spec: BuildSpec,
    inputs: string[],
    { result, artifacts = [] }: { result?: unknown; artifacts?: Artifact[] },
  ): number {
    const { id, status } = this.findOrAdd(spec, inputs);
    if (status === 'done') return id;
    this.db.run(
      `UPDATE builds SET status = 'done', result = ?, claimed_by = NULL, error_code = NULL, error_message = NULL WHERE id = ?`,
      result === undefined ? null : JSON.stringify(result),
      id,
    );
    for (const [position, { sha256, size, description }] of artifacts.entries())
      this.db.run(
        'INSERT INTO artifacts VALUES (?, ?, ?, ?, ?, ?)',
        id,
        position,
        spec.kind === 'page' ? 'variant' : spec.kind,
        sha256,
        size,
        JSON.stringify(description),
      );
    return id;
  }

  /** The canonical specs of what today's encoders have made of an input. */
  doneFor(input: string): string[] {
    return this.db
      .all<{ key: string; spec: string }>(
        `SELECT key, spec FROM build_inputs JOIN builds ON id = build WHERE sha256 = ? AND status = 'done' AND kind NOT IN ('analysis', 'page')`,
        input,
      )
      .flatMap(({ key, spec }) => (key === keyOf(JSON.parse(spec) as BuildSpec, [input]) ? spec : []));
  }

  /** The newest texture that this spec has given for any of an asset's saves. */
  earlierTexture(asset: number, spec: BuildSpec): { sha256: string; size: number; digests: TileDigests } | undefined {
    const found = this.db.get<{ sha256: string; size: number; result: string }>(
      `SELECT made.sha256, made.bytes AS size, result FROM revisions r CROSS JOIN build_inputs i USING (sha256)
       CROSS JOIN builds b ON b.id = i.build CROSS JOIN artifacts made ON made.build = b.id
       WHERE r.asset = ? AND spec = ? AND result IS NOT NULL ORDER BY b.id DESC LIMIT 1`,
      asset,
      canonical(spec),
    );
    return found && { sha256: found.sha256, size: found.size, digests: JSON.parse(found.result) as TileDigests };
  }

  /** A spec that gave these bytes. Those of the first library format are not known. */
  specOfArtifact(sha256: string): VariantSpec | undefined {
    const spec = this.db.value<string>(
      `SELECT spec FROM artifacts JOIN builds ON id = build WHERE sha256 = ? AND spec <> '{}'`,
      sha256,
    );
    return spec ? (JSON.parse(spec) as VariantSpec) : undefined;
  }

  /** Gives the failed builds of these assets a fresh set of tries. Returns those builds. */
  retryFor(assets: number[]): number[] {
    return this.db.column(
      `UPDATE builds SET status = 'pending', error_code = NULL, error_message = NULL, strikes = 0, retry_at = 0, due_at = ?
       WHERE status = 'error' AND id IN (SELECT build FROM wants WHERE asset IN ${LIST}) RETURNING id`,
      Date.now(),
      JSON.stringify(assets),
    );
  }

  traitsOf(build: number): VariantTraits {
    return JSON.parse(
      this.db.value<string>('SELECT description FROM artifacts WHERE build = ?', build)!,
    ) as VariantTraits;
  }

  artifactWithHash(sha256: string): VariantTraits | undefined {
    const description = this.db.value<string>('SELECT description FROM artifacts WHERE sha256 = ?', sha256);
    return description ? (JSON.parse(description) as VariantTraits) : undefined;
  }

  /** Forgets the builds that gave these bytes. Returns the assets that wanted or used one. */
  discard(sha256: string): number[] {
    const builds = JSON.stringify(this.db.column('SELECT build FROM artifacts WHERE sha256 = ?', sha256));
    const users = this.db.column<number>(
      `SELECT asset FROM wants WHERE build IN ${LIST} UNION SELECT asset FROM results WHERE build IN ${LIST}`,
      builds,
      builds,
    );
    this.db.run(`DELETE FROM builds WHERE id IN ${LIST}`, builds);
    return users;
  }

  unusedBytes(): number {
    return this.db.value<number>(
      `SELECT total(bytes) FROM (SELECT bytes FROM artifacts GROUP BY sha256
         HAVING min(build IN (SELECT id FROM builds WHERE ${UNUSED})) AND sha256 NOT IN (SELECT sha256 FROM originals))`,
    )!;
  }

  deleteUnused(): void {
    this.db.run(`DELETE FROM builds WHERE ${UNUSED}`);
  }
}
