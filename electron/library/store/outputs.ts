import type { SpriteEntry } from '../../../shared/atlas/model.ts';
import type { Failure } from '../../../shared/errors.ts';
import type { Status } from '../../../shared/model.ts';
import type { Demand } from '../../../shared/plan/outputs.ts';
import type { PictureEntry } from '../../../shared/project/model.ts';
import type { Settings } from '../../../shared/project/schema.ts';
import { LIST, Table } from './connection.ts';

export interface Output {
  /** Of its source. */
  name: string;
  asset: number;
  target: string;
  /** In JSON. */
  settings: string;
  status: Status;
  code: string | null;
  message: string | null;
  /** The rest is of the last good build, and null where there has been none. `entry` is a `PictureEntry` in JSON or, where the build made no file, a `SpriteEntry`. */
  entry: string | null;
  build: number | null;
  sha256: string | null;
  bytes: number | null;
}

const OUTPUTS = `
  SELECT name, asset, target, settings, iif(planned, o.status, 'pending') AS status, o.error_code AS code, o.error_message AS message,
    entry, o.build, t.sha256, t.bytes
  FROM assets a CROSS JOIN outputs o ON o.asset = a.id LEFT JOIN artifacts t ON t.build = o.build`;

/** What each of a project's targets asks of each asset, and what it has been given. */
export class Outputs extends Table {
  demandsOn(asset: number): Demand[] {
    return this.db
      .all<{ target: string; settings: string }>(
        'SELECT target, settings FROM outputs WHERE asset = ? ORDER BY target',
        asset,
      )
      .map(({ target, settings }) => ({ target, settings: JSON.parse(settings) as Settings }));
  }

  /** The settings, in JSON, by asset. */
  demandsOf(root: number, target: string): Map<number, string> {
    const sql = 'SELECT asset, settings FROM assets a CROSS JOIN outputs ON asset = a.id WHERE root = ? AND target = ?';
    return new Map(
      this.db.all<{ asset: number; settings: string }>(sql, root, target).map((row) => [row.asset, row.settings]),
    );
  }

  /** With no settings, the target no longer wants it. */
  demand(asset: number, target: string, settings: string | undefined): void {
    if (!settings) return void this.db.run('DELETE FROM outputs WHERE asset = ? AND target = ?', asset, target);
    const sql =
      'INSERT INTO outputs (asset, target, settings) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET settings = excluded.settings';
    this.db.run(sql, asset, target, settings);
  }

  /** Of these assets, drops the demands of every other target. Returns those that had one. */
  keepOnly(targets: string[], assets: number[]): number[] {
    const sql = `DELETE FROM outputs WHERE asset IN ${LIST} AND target NOT IN ${LIST} RETURNING asset`;
    return [...new Set(this.db.column<number>(sql, JSON.stringify(assets), JSON.stringify(targets)))];
  }

  /** The root's assets that some other target has a demand on. */
  demandedOutside(root: number, targets: string[]): number[] {
    const sql = `SELECT DISTINCT asset FROM outputs CROSS JOIN assets a ON a.id = asset WHERE target NOT IN ${LIST} AND root = ?`;
    return this.db.column(sql, JSON.stringify(targets), root);
  }

  /** In error with a failure, and pending without. Its last good build stays. */
  setUnfinished(asset: number, target: string, failure: Failure | null): void {
    const sql = 'UPDATE outputs SET status = ?, error_code = ?, error_message = ? WHERE asset = ? AND target = ?';
    this.db.run(sql, failure ? 'error' : 'pending', failure?.code ?? null, failure?.message ?? null, asset, target);
  }

  setDone(asset: number, target: string, build: number, entry: PictureEntry | SpriteEntry): void {
    this.db.run(
      `UPDATE outputs SET status = 'done', error_code = NULL, error_message = NULL, build = ?, entry = ? WHERE asset = ? AND target = ?`,
      build,
      JSON.stringify(entry),
      asset,
      target,
    );
  }

  lastGoodBuilds(asset: number): number[] {
    return this.db.column('SELECT DISTINCT build FROM outputs WHERE asset = ? AND build IS NOT NULL', asset);
  }

  inTarget(root: number, target: string): Output[] {
    return this.db.all(`${OUTPUTS} WHERE root = ? AND target = ?`, root, target);
  }

  /** The sources whose light is brighter than their textures in these targets hold. */
  clippedIn(root: number, targets: string[]): { name: string; clippedAt: number }[] {
    return this.db.all(
      `SELECT DISTINCT name, description ->> 'clippedAt' AS clippedAt
       FROM outputs o CROSS JOIN artifacts t ON t.build = o.build CROSS JOIN assets a ON a.id = o.asset
       WHERE instr(entry, '"codec"') AND instr(description, '"clippedAt"') AND root = ? AND target IN ${LIST} ORDER BY name`,
      root,
      JSON.stringify(targets),
    );
  }

  ofAsset(asset: number): Output[] {
    return this.db.all(`${OUTPUTS} WHERE a.id = ?`, asset);
  }

  /** Grows whenever any output may have changed. */
  version(): number {
    return this.db.value<number>(`SELECT total FROM tallies WHERE name = 'outputChanges'`)!;
  }
}
