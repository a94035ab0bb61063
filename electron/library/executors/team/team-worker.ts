import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pMap from 'p-map';
import * as v from 'valibot';
import { AssetError, type Failure } from '../../../../shared/errors.ts';
import type { Content } from '../../../../shared/tasks.ts';
import { jobSchema, type TeamJob } from '../../../../shared/team/messages.ts';
import { DamagedBlob, type BlobRef } from '../../blobs/blob-store.ts';
import { keyOf } from '../../store/builds.ts';
import { WorkerPool, type PoolOptions } from '../worker-pool.ts';
import type { TeamConnection } from './connection.ts';
import { CONNECTIONS } from './database.ts';
import { TeamFault } from './faults.ts';
import type { TeamLink } from './link.ts';
import type { JobOutcome, TeamQueue } from './queue.ts';
import { HEARTBEAT_MS } from './roster.ts';
import { runJob, type JobResult } from './run-job.ts';
import { Scratch } from './scratch.ts';

const NOT_A_JOB: Failure = { code: 'internal', message: "The team's worker was sent a job that it cannot read." };
const FAREWELL_MS = 1000;
/** With no server for this long, a result is dropped. Its sender's ledger still has the build pending. */
const MOST_WAIT_TO_PUBLISH_MS = 60_000;

function isSoundJob(job: unknown): job is TeamJob {
  if (!v.is(jobSchema, job)) return false;
  const inputs = job.inputs.map(({ sha256 }) => sha256);
  return job.key === keyOf(job.spec, inputs);
}

interface WorkerEvents {
  ready: [];
  ended: [job: TeamJob, outcome: JobOutcome, ms: number];
  /** This machine cannot work: its disk is full, say. */
  fault: [error: unknown];
}

/** Builds the team's jobs in a pool of its own, which isolates and limits them as a library's does. */
export class TeamWorker extends EventEmitter<WorkerEvents> {
  readonly slots: number;
  readonly #id = randomUUID();
  readonly #link: TeamLink;
  readonly #pool: WorkerPool;
  readonly #clock: NodeJS.Timeout;
  readonly #stopping = new AbortController();
  /** By key. An encode outlasts a restart of the server, and may then be handed out again. */
  readonly #running = new Map<string, Promise<JobOutcome>>();
  readonly #scratch = new Scratch();
  #queue: TeamQueue | undefined;

  constructor(link: TeamLink, options: PoolOptions) {
    super();
    this.#link = link;
    this.#pool = new WorkerPool(options);
    this.slots = this.#pool.size;
    this.#clock = setInterval(() => void this.#announce(), HEARTBEAT_MS);
    // Each slot may be waiting for the server.
    link.setMaxListeners(0).on('change', this.#takeJobs);
    void this.#takeJobs();
    void this.#scratch.removeAbandoned();
  }

  async #use(work: (connection: TeamConnection) => Promise<unknown>): Promise<void> {
    const { connection } = this.#link;
    if (connection?.canWrite) await work(connection).catch((error: unknown) => this.#link.drop(connection, error));
  }

  #announce(): Promise<void> {
    return this.#use(async ({ roster, cache }) => {
      if (!this.#stopping.signal.aborted) await roster.announce(this.#id, this.slots, this.#running.size);
      if (this.#running.size === 0) await cache.keepToCap();
    });
  }

  readonly #takeJobs = (): Promise<void> =>
    this.#use(async (connection) => {
      const queue = (this.#queue = await connection.startQueue({ isForWorker: true }));
      if (this.#stopping.signal.aborted) return queue.stop();
      for (let slot = 0; slot < this.slots; slot++)
        await queue.work(({ data, signal }) => this.#handle(connection, data, signal));
      await this.#announce();
      this.emit('ready');
    });

  async #handle(connection: TeamConnection, job: unknown, leaseLost: AbortSignal): Promise<JobOutcome> {
    if (!isSoundJob(job)) return { failure: NOT_A_JOB };
    const earlier = this.#running.get(job.key);
    if (earlier) return earlier;
    const cancellation = new AbortController();
    // A lease that went with the connection is no reason to stop: the result will still be wanted.
    leaseLost.addEventListener('abort', () => this.#link.connection === connection && cancellation.abort());
    const run = this.#run(connection, job, cancellation.signal)
      .catch((error: unknown) => {
        if (error instanceof TeamFault) this.#link.drop(connection, error);
        else if (!cancellation.signal.aborted && !this.#stopping.signal.aborted) this.emit('fault', error);
        // pg-boss stores what is thrown, and the error may name this machine's folders.
        return Promise.reject({ message: 'The worker gave the job up.' });
      })
      .finally(() => this.#running.delete(job.key));
    this.#running.set(job.key, run);
    return run;
  }

  async #run(connection: TeamConnection, job: TeamJob, signal: AbortSignal): Promise<JobOutcome> {
    if ((await connection.cache.holds([job.key])).size > 0) return {};
    const startedAt = performance.now();
    const scratch = await this.#scratch.make();
    let failure: Failure | undefined;
    try {
      const originals = await pMap(job.inputs, (input) => this.#download(connection, input, scratch), {
        concurrency: CONNECTIONS - 1,
      });
      await this.#publish(job.key, await runJob(this.#pool, job, originals, { scratch, signal }));
    } catch (error) {
      // Whoever still wants the build sends its input again.
      if (error instanceof DamagedBlob) return {};
      if (!(error instanceof AssetError)) throw error;
      failure = { code: error.code, message: error.message };
    } finally {
      await this.#scratch.remove(scratch);
    }
    this.emit('ended', job, { failure }, performance.now() - startedAt);
    return { failure };
  }

  async #download({ blobs }: TeamConnection, input: BlobRef, scratch: string): Promise<Content> {
    return blobs
      .download(input, async () => join(scratch, randomUUID()))
      .catch(async (error: unknown) => {
        if (error instanceof DamagedBlob) await blobs.remove([input.sha256]);
        throw error;
      });
  }

  async #publish(key: string, { entry, content }: JobResult): Promise<void> {
    const signal = AbortSignal.any([this.#stopping.signal, AbortSignal.timeout(MOST_WAIT_TO_PUBLISH_MS)]);
    for (let isPublished = false; ;) {
      await this.#use(async ({ cache }) => {
        await cache.publish([{ key, entry }], () =>
          'bytes' in content! ? [content.bytes] : createReadStream(content!.path),
        );
        isPublished = true;
      });
      if (isPublished) return;
      await once(this.#link, 'change', { signal }).catch(() => Promise.reject(new TeamFault('timeout')));
    }
  }

  /** Prompt: jobs in hand go back to the queue. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    clearInterval(this.#clock);
    this.#link.off('change', this.#takeJobs);
    const farewell = Promise.all([this.#queue?.stop(), this.#use(({ roster }) => roster.withdraw(this.#id))]);
    await Promise.all([this.#pool.close(), Promise.race([farewell, setTimeout(FAREWELL_MS, null, { ref: false })])]);
    await this.#scratch.removeAll();
  }
}
