import { hostname } from 'node:os';
import * as v from 'valibot';
import { MAX_WORKERS } from '../../../../shared/limits.ts';
import { PLAN_VERSION } from '../../../../shared/plan/specs.ts';
import { JOB_VERSION, machineNameSchema } from '../../../../shared/team/messages.ts';
import type { TeamWorkerStatus } from '../../../../shared/team/model.ts';
import type { TeamDatabase } from './database.ts';

/** One for each set of encoders, so that a worker never sees a job that it would build differently. */
export const QUEUE = `builds/${JOB_VERSION}/${PLAN_VERSION}`;
export const HEARTBEAT_MS = 3000;
export const LONGEST_JOB_SECONDS = 6 * 3600;

const slotsSchema = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MAX_WORKERS));
const workersSchema = v.array(
  v.object({ name: machineNameSchema, slots: slotsSchema, busy: slotsSchema, isCompatible: v.boolean() }),
);

/** Which workers are about. It decides how much work is sent, never who does it. */
export class Roster {
  readonly #db: TeamDatabase;

  constructor(db: TeamDatabase) {
    this.#db = db;
  }

  async announce(id: string, slots: number, busy: number): Promise<void> {
    await this.#db.rows(
      `INSERT INTO artkiln.workers VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET busy = $5, seen_at = now()`,
      id,
      hostname(),
      QUEUE,
      slots,
      Math.min(busy, slots),
    );
  }

  /** Also forgets those that were killed long ago. */
  async withdraw(id: string): Promise<void> {
    await this.#db.rows(`DELETE FROM artkiln.workers WHERE id = $1 OR seen_at < now() - interval '1 hour'`, id);
  }

  async present(): Promise<TeamWorkerStatus[]> {
    const sql = `SELECT name, slots, busy, queue = $1 AS "isCompatible" FROM artkiln.workers
      WHERE seen_at > now() - $2 * interval '1 ms' AND slots BETWEEN 0 AND $3 AND busy BETWEEN 0 AND slots ORDER BY name, id`;
    return v.parse(workersSchema, await this.#db.rows(sql, QUEUE, 4 * HEARTBEAT_MS, MAX_WORKERS));
  }
}
