import type { Failure } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import type { Role } from '../../../shared/roles.ts';
import { Table } from './connection.ts';

export interface Claim {
  id: number;
  attempt: number;
  /** Failures since the asset last became pending. */
  strikes: number;
  name: string;
  sha256: string;
  size: number;
  role: Role | null;
}

// Of identical files, one goes first and the rest wait for its variants. Once any has finished, none need wait.
const CLAIMABLE = `
  status = 'pending' AND trashed = 0 AND claimed_by IS NULL
  AND (NOT EXISTS (SELECT 1 FROM assets twin WHERE twin.sha256 = a.sha256 AND twin.status = 'pending' AND twin.claimed_by IS NOT NULL)
    OR EXISTS (SELECT 1 FROM assets twin WHERE twin.sha256 = a.sha256 AND twin.status IN ('done', 'error')))`;
const claiming = (candidate: string): string => `
  UPDATE assets SET claimed_by = @session, attempt = attempt + 1 WHERE id = (${candidate})
  RETURNING id, attempt, strikes, name, sha256, bytes AS size, role_override AS role`;
// Only a retry waits for its time, and never for long: a clock that is set back must not hold work up.
const DUE = '(strikes = 0 OR due_at NOT BETWEEN @now + 1 AND @now + 60000)';
const oldestSince = (columns: string): string =>
  `SELECT ${columns} FROM assets a INDEXED BY assets_due WHERE due_at >= @since AND ${DUE} AND ${CLAIMABLE} ORDER BY due_at, id LIMIT 1`;
const BY_ID = claiming(`SELECT id FROM assets a WHERE id = @id AND ${DUE} AND ${CLAIMABLE}`);
const OLDEST = claiming(oldestSince('id'));
const ANY = oldestSince('1');

/** Who is working on what. Call the changing methods inside a transaction. */
export class Claims extends Table {
  claim(session: string, id: number): Claim | undefined {
    return this.db.get(BY_ID, { session, id, now: Date.now() });
  }

  claimOldest(session: string, since = 0): Claim | undefined {
    return this.db.get(OLDEST, { session, since, now: Date.now() });
  }

  anyClaimable(): boolean {
    return !!this.db.value(ANY, { since: 0, now: Date.now() });
  }

  /** A new revision, role or recipe ends the claim, and a later claim has a later attempt number. */
  isCurrent({ id, attempt }: Claim): boolean {
    return !!this.db.value('SELECT 1 FROM assets WHERE id = ? AND attempt = ? AND claimed_by IS NOT NULL', id, attempt);
  }

  release({ id, attempt }: Claim): void {
    this.db.run('UPDATE assets SET claimed_by = NULL WHERE id = ? AND attempt = ?', id, attempt);
  }

  releaseHeldBy(session: string): void {
    this.db.run('UPDATE assets SET claimed_by = NULL WHERE claimed_by = ?', session);
  }

  releaseAll(): void {
    this.db.run('UPDATE assets SET claimed_by = NULL WHERE claimed_by IS NOT NULL');
  }

  finish(claim: Claim, { facts, role, reason }: Analysis, variants: number[], thumbnail: number): void {
    this.#endAttempt(claim, 'done', null);
    this.db.run('DELETE FROM asset_variants WHERE asset = ?', claim.id);
    for (const variant of variants) this.db.run('INSERT INTO asset_variants VALUES (?, ?)', claim.id, variant);
    this.db.run(
      `UPDATE assets SET status = 'done', claimed_by = NULL, strikes = 0, facts = ?, role = ?, role_reason = ?, thumbnail = ? WHERE id = ?`,
      JSON.stringify(facts),
      role,
      reason,
      thumbnail,
      claim.id,
    );
  }

  /** With a time to retry at, the asset stays pending. */
  fail(claim: Claim, { code, message }: Failure, retryAt: number | null): void {
    this.#endAttempt(claim, 'failed', message);
    if (retryAt === null) {
      this.db.run(
        `UPDATE assets SET status = 'error', claimed_by = NULL, error_code = ?, error_message = ? WHERE id = ?`,
        code,
        message,
        claim.id,
      );
    } else {
      this.db.run(
        'UPDATE assets SET claimed_by = NULL, strikes = strikes + 1, due_at = ? WHERE id = ?',
        retryAt,
        claim.id,
      );
    }
  }

  #endAttempt({ id, attempt }: Claim, outcome: 'done' | 'failed', message: string | null): void {
    this.db.run(
      'UPDATE attempts SET outcome = ?, message = ? WHERE asset = ? AND number = ?',
      outcome,
      message,
      id,
      attempt,
    );
  }

  countDrops(drops: number): void {
    this.db.run(`UPDATE tallies SET total = total + ? WHERE name = 'queueDrops'`, drops);
  }
}
