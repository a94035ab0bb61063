import type { Failure } from '../../../shared/errors.ts';
import type { BuildSpec } from '../../../shared/plan/specs.ts';
import { Table } from './connection.ts';

export interface ClaimedBuild {
  id: number;
  /** A later claim of the same build has a later number. */
  attempt: number;
  /** Failures since it last became pending. */
  strikes: number;
  spec: BuildSpec;
}

/** The builds of one original that go to a worker together, and the asset on whose behalf they were claimed. */
export interface Claim {
  asset: number;
  name: string;
  extension: string;
  sha256: string;
  size: number;
  builds: [ClaimedBuild, ...ClaimedBuild[]];
}

export type Pace = 'quick' | 'slow';

const ATTEMPTS_KEPT = 20;

/** A retry never waits long, so that a clock that is set back cannot hold work up. */
export const IS_DUE = 'retry_at NOT BETWEEN @now + 1 AND @now + 60000';

// One job at a time reads an input, since it may make just what the next would.
const CLAIMABLE = `
  b.status = 'pending' AND b.claimed_by IS NULL AND ${IS_DUE}
  AND NOT is_held_back(b.id)
  AND NOT EXISTS (
    SELECT 1 FROM build_inputs own CROSS JOIN build_inputs other USING (sha256) CROSS JOIN builds running ON running.id = other.build
    WHERE own.build = b.id AND running.claimed_by IS NOT NULL)`;

/** An analysis goes alone, since it makes the quick builds too. The rest go one role at a time. */
function firstJobAmong(builds: ClaimedBuild[]): ClaimedBuild[] {
  const analysis = builds.find(({ spec }) => spec.kind === 'analysis');
  return analysis ? [analysis] : builds.filter(({ spec }) => spec.role === builds[0]!.spec.role);
}

/** Who is working on what. */
export class Claims extends Table {
  /** Takes what the asset wants, can start now, and can share one decoding. Call inside a transaction. */
  claim(session: string, asset: number, pace: Pace): Claim | undefined {
    const claimable = this.db
      .all<Omit<ClaimedBuild, 'spec'> & { spec: string }>(
        `SELECT b.id, attempt + 1 AS attempt, strikes, spec FROM wants CROSS JOIN builds b ON b.id = build
         WHERE asset = @asset AND slow = @slow AND ${CLAIMABLE}`,
        { asset, slow: Number(pace === 'slow'), now: Date.now() },
      )
      .map((row) => ({ ...row, spec: JSON.parse(row.spec) as BuildSpec }));
    const [first, ...rest] = firstJobAmong(claimable);
    if (!first) return undefined;
    for (const { id, attempt } of [first, ...rest])
      this.db.run('UPDATE builds SET claimed_by = ?, attempt = ? WHERE id = ?', session, attempt, id);
    this.#beginAttempts(first.id);
    const source = this.db.get<Omit<Claim, 'builds'>>(
      `SELECT a.id AS asset, name, extension, i.sha256, o.bytes AS size FROM build_inputs i JOIN originals o USING (sha256)
       JOIN assets a ON a.id = ? JOIN revisions r ON r.asset = a.id AND r.sha256 = i.sha256 WHERE build = ?`,
      asset,
      first.id,
    )!;
    return { ...source, builds: [first, ...rest] };
  }

  /** Each asset that waits for the job has it in its history. */
  #beginAttempts(build: number): void {
    const begun = this.db.all<{ asset: number; number: number }>(
      `INSERT INTO attempts (asset, number, started_at, build)
       SELECT asset, coalesce((SELECT max(number) FROM attempts WHERE asset = wants.asset), 0) + 1, ?, build FROM wants WHERE build = ?
       RETURNING asset, number`,
      Date.now(),
      build,
    );
    for (const { asset, number } of begun.filter((each) => each.number > ATTEMPTS_KEPT))
      this.db.run('DELETE FROM attempts WHERE asset = ? AND number <= ?', asset, number - ATTEMPTS_KEPT);
  }

  /** An asset that wants the build that has waited longest, of those due since a time. */
  nextInLine(pace: Pace, since = 0): number | undefined {
    return this.db.value(
      `SELECT (SELECT asset FROM wants WHERE build = b.id) FROM builds b INDEXED BY builds_due
       WHERE slow = @slow AND due_at >= @since AND ${CLAIMABLE} ORDER BY due_at, id LIMIT 1`,
      { since, slow: Number(pace === 'slow'), now: Date.now() },
    );
  }

  /** Those of a claim's builds that are still its own. The rest were unwanted, or were taken over. */
  stillHeld({ builds }: Claim): ClaimedBuild[] {
    const sql = 'SELECT 1 FROM builds WHERE id = ? AND attempt = ? AND claimed_by IS NOT NULL';
    return builds.filter(({ id, attempt }) => this.db.value(sql, id, attempt));
  }

  anyHeld(): boolean {
    return !!this.db.value('SELECT 1 FROM builds WHERE claimed_by IS NOT NULL');
  }

  release(builds: number[]): void {
    for (const build of builds)
      this.db.run('UPDATE builds SET claimed_by = NULL WHERE id = ? AND claimed_by IS NOT NULL', build);
  }

  releaseHeldBy(session: string): void {
    this.db.run('UPDATE builds SET claimed_by = NULL WHERE claimed_by = ?', session);
  }

  /** With a time to retry at, the build stays pending. */
  fail(build: number, { code, message }: Failure, retryAt: number | null): void {
    if (retryAt === null)
      this.db.run(
        `UPDATE builds SET status = 'error', claimed_by = NULL, error_code = ?, error_message = ? WHERE id = ?`,
        code,
        message,
        build,
      );
    else
      this.db.run(
        'UPDATE builds SET claimed_by = NULL, strikes = strikes + 1, retry_at = ? WHERE id = ?',
        retryAt,
        build,
      );
  }

  /** Call while the claim is still held: ending one otherwise counts as an interruption. */
  endAttempts({ builds: [first] }: Claim, failure: Failure | undefined): void {
    const sql = 'UPDATE attempts SET outcome = ?, message = ? WHERE build = ? AND outcome IS NULL';
    this.db.run(sql, failure ? 'failed' : 'done', failure?.message ?? null, first.id);
  }

  countDrops(drops: number): void {
    this.db.run(`UPDATE tallies SET total = total + ? WHERE name = 'queueDrops'`, drops);
  }
}
