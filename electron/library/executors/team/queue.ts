import { randomInt } from 'node:crypto';
import { PgBoss, type Job, type JobAttempt } from 'pg-boss';
import * as v from 'valibot';
import type { Failure } from '../../../../shared/errors.ts';
import { failureSchema, type TeamJob } from '../../../../shared/team/messages.ts';
import type { TeamDatabase } from './database.ts';
import { HEARTBEAT_MS, LONGEST_JOB_SECONDS, QUEUE } from './roster.ts';
import { JOBS, JOBS_SCHEMA } from './schema.ts';

export type Lease = JobAttempt;
export type JobOutcome = { failure?: Failure };
/** One that has ended with no failure has left its result in the cache, or was given up. */
export type JobState = JobOutcome & { phase: 'waiting' | 'running' | 'ended' };

const QUEUE_SETTINGS = {
  // One job a key, however many people want it.
  policy: 'exclusive',
  notify: true,
  heartbeatSeconds: 10,
  // Only for a lease that was lost. A file that fails is retried by its sender's ledger.
  retryLimit: 3,
  expireInSeconds: LONGEST_JOB_SECONDS,
  retentionSeconds: 3600,
  deleteAfterSeconds: 120,
};

const LOST: Failure = { code: 'worker-crashed', message: "Each of the team's workers that took this file was lost." };

/** pg-boss keeps a job as jsonb, which reorders fields, and a page's key depends on their order. */
const packed = (job: TeamJob): object => ({ ...job, spec: JSON.stringify(job.spec) });
const packedSchema = v.looseObject({ spec: v.pipe(v.string(), v.parseJson()) });

function unpacked(data: unknown): unknown {
  const { success, output } = v.safeParse(packedSchema, data);
  return success ? output : data;
}

/** The team's jobs. pg-boss leases them, notices a silent holder, and hands them on. */
export class TeamQueue {
  readonly #db: TeamDatabase;
  readonly #boss: PgBoss;

  constructor(db: TeamDatabase, { isForWorker = false } = {}) {
    this.#db = db;
    this.#boss = new PgBoss({
      db,
      schema: JOBS_SCHEMA,
      useListenNotify: isForWorker,
      superviseIntervalSeconds: 2,
      monitorIntervalSeconds: 2,
      maintenanceIntervalSeconds: 60,
      schedule: false,
      reindex: false,
      monitorVacuum: false,
      registerInstance: false,
      openTelemetry: { enabled: false },
    }).on('error', db.onFault);
  }

  async start(): Promise<this> {
    await this.#boss.start();
    await this.#boss.createQueue(QUEUE, QUEUE_SETTINGS);
    return this;
  }

  /** Does nothing if the key has a job already. */
  async send(job: TeamJob): Promise<void> {
    await this.#boss.send(QUEUE, packed(job), { singletonKey: job.key });
  }

  /** Takes the key's job, to build it here. Undefined if someone else is building it. */
  lease(job: TeamJob): Promise<Lease | undefined> {
    // pg-boss fetches by priority and not by key, so the job is given a priority that no other has.
    const priority = randomInt(1, 2 ** 31);
    return this.#db.transaction(async (db) => {
      const options = { singletonKey: job.key, priority, db };
      if (!(await this.#boss.send(QUEUE, packed(job), options))) await this.#boss.update(QUEUE, undefined, options);
      const [taken] = await this.#boss.fetch(QUEUE, { minPriority: priority, maxPriority: priority, db });
      return taken && { id: taken.id, retryCount: taken.retryCount };
    });
  }

  async renew(leases: Lease[]): Promise<void> {
    await this.#boss.touch(QUEUE, leases);
  }

  async release(leases: Lease[]): Promise<void> {
    await this.#boss.deleteJob(QUEUE, leases);
  }

  /** Of each key's latest job. */
  async statesOf(keys: string[]): Promise<Map<string, JobState>> {
    const rows = await this.#db.rows<{ key: string; state: string; failure: unknown }>(
      `SELECT DISTINCT ON (singleton_key) singleton_key AS key, state, output->'failure' AS failure FROM ${JOBS}
       WHERE name = $1 AND singleton_key = ANY($2) ORDER BY singleton_key, state > 'active', created_on DESC`,
      QUEUE,
      keys,
    );
    return new Map(
      rows.map(({ key, state, failure }): [string, JobState] => {
        if (state === 'created' || state === 'retry') return [key, { phase: 'waiting' }];
        if (state === 'active') return [key, { phase: 'running' }];
        if (state === 'failed') return [key, { phase: 'ended', failure: LOST }];
        return [key, { phase: 'ended', failure: v.is(failureSchema, failure) ? failure : undefined }];
      }),
    );
  }

  /** Takes one job at a time. The job's signal fires if its lease is lost. */
  async work(handle: (job: Job<unknown>) => Promise<JobOutcome>): Promise<void> {
    const pace = {
      pollingIntervalSeconds: 2,
      notifyPollingIntervalSeconds: 2,
      heartbeatRefreshSeconds: HEARTBEAT_MS / 1000,
    };
    const id: string = await this.#boss.work<unknown>(QUEUE, pace, ([job]) =>
      // Otherwise a quick job would be followed by the rest of the polling interval.
      handle({ ...job!, data: unpacked(job!.data) }).finally(() => this.#boss.notifyWorker(id)),
    );
  }

  /** Jobs in hand go back to the queue, if the server is there to hear it. */
  async stop(): Promise<void> {
    await this.#boss.stop({ graceful: false, close: false }).catch(() => {});
  }
}
