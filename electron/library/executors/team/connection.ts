import * as v from 'valibot';
import type { TeamStatus } from '../../../../shared/team/model.ts';
import type { TeamAddress } from './address.ts';
import { TeamBlobs } from './blobs.ts';
import { TeamCache } from './cache.ts';
import { TeamDatabase } from './database.ts';
import { BYTES_HELD, evict } from './eviction.ts';
import { TeamFault } from './faults.ts';
import type { TeamQueue } from './queue.ts';
import { Roster } from './roster.ts';
import { accessTo, JOBS, migrate } from './schema.ts';

const totalsSchema = v.object({
  waiting: v.number(),
  running: v.number(),
  results: v.number(),
  bytes: v.number(),
  capBytes: v.number(),
  hits: v.number(),
});

/** One spell of being connected to a team. After any fault it is closed, and another takes its place. */
export class TeamConnection {
  readonly blobs: TeamBlobs;
  readonly cache: TeamCache;
  readonly roster: Roster;
  teamId = '';
  canWrite = false;
  readonly #label: string;
  readonly #db: TeamDatabase;
  readonly #queues: TeamQueue[] = [];
  #queue: Promise<TeamQueue> | undefined;
  #isClosed = false;

  constructor(address: TeamAddress, onFault: (error: unknown) => void) {
    this.#label = address.label;
    this.#db = new TeamDatabase(address, onFault);
    this.blobs = new TeamBlobs(this.#db);
    this.cache = new TeamCache(this.#db, this.blobs);
    this.roster = new Roster(this.#db);
  }

  async open({ onlyToRead, onSetUp }: { onlyToRead?: boolean; onSetUp?(): void } = {}): Promise<void> {
    await migrate(this.#db, () => {
      onSetUp?.();
      return this.queue();
    });
    const { id, canWrite } = await accessTo(this.#db);
    this.teamId = id;
    this.canWrite = canWrite && !onlyToRead;
  }

  /** Started on first use: a build that the cache answers in full never loads pg-boss. */
  queue(): Promise<TeamQueue> {
    return (this.#queue ??= this.startQueue());
  }

  async startQueue(options?: { isForWorker: boolean }): Promise<TeamQueue> {
    const queue = new (await import('./queue.ts')).TeamQueue(this.#db, options);
    if (this.#isClosed) throw new TeamFault('The connection was terminated.');
    this.#queues.push(queue);
    return queue.start();
  }

  async status(): Promise<TeamStatus> {
    const [totals] = await this.#db.rows(
      `SELECT (SELECT count(*)::int FROM ${JOBS} WHERE state < 'active') AS waiting,
         (SELECT count(*)::int FROM ${JOBS} WHERE state = 'active') AS running,
         (SELECT cap_bytes::float8 FROM artkiln.team) AS "capBytes",
         count(*)::int AS results, coalesce(sum(hits), 0)::float8 AS hits,
         ${BYTES_HELD}::float8 AS bytes
       FROM artkiln.results`,
    );
    const { waiting, running, ...cache } = v.parse(totalsSchema, totals);
    const workers = await this.roster.present();
    return { address: this.#label, canWrite: this.canWrite, queue: { waiting, running }, workers, cache };
  }

  /** Returns the bytes freed. A cap that is given becomes the team's. */
  async prune(capBytes?: number): Promise<number> {
    if (capBytes !== undefined) await this.#db.rows('UPDATE artkiln.team SET cap_bytes = $1', capBytes);
    return evict(this.#db);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#db.close();
    for (const queue of this.#queues) void queue.stop();
  }
}
