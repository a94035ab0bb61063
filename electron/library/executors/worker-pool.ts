import { availableParallelism, totalmem } from 'node:os';
import { AssetError, type ErrorCode } from '../../../shared/errors.ts';
import { clamp, MiB, sum } from '../../../shared/numbers.ts';
import type { JobProgress, JobReply, TaskInput, TaskKind, TaskOutput } from '../../../shared/tasks.ts';
import { DriveFault, driveProblemOf, LibraryError } from '../disk/faults.ts';
import { WorkerProcess, type Death } from './worker-process.ts';

export interface PoolOptions {
  workers?: number;
  workerScript?: string;
  memoryBudget?: number;
  /** What the smallest job may take. Larger ones get more. */
  watchdogSeconds?: number;
  log?(text: string): void;
}

export interface JobOptions {
  fileSize: number;
  /** Someone is waiting to see it, so it starts beside the work in hand. */
  urgent?: boolean;
  /** It has a worker to itself, so that a crash can only be its own. */
  alone?: boolean;
  /** Slow jobs have workers of their own, so that quick ones neither wait for them nor end them by being cancelled. */
  isSlow?: boolean;
  /** It goes to the worker that last had this subject, if that is idle, since it may still hold it decoded. */
  subject?: string;
  /** The share of a worker that it takes, where the file's size would mislead. */
  load?: number;
  /** The watchdog starts afresh each time that a job reports progress. */
  onProgress?(fraction: number): void;
  /** Multiplies the watchdog's time, for slow encoders. */
  patience?: number;
  /** Memory to set aside from the start, where being sent back for more would waste work. */
  allowance?: number;
  /** Ends it within a second, unless it finishes first. It then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export class WorkersUnavailable extends LibraryError {}

interface Job extends JobOptions {
  id: number;
  kind: TaskKind;
  input: unknown;
  allowance: number;
  load: number;
  seconds: number;
  resolve(output: unknown): void;
  reject(error: Error): void;
}

interface Lane {
  process: WorkerProcess;
  jobs: Map<number, Job>;
  idleSeconds: number;
  startSeconds: number;
  spareCores: number;
  lastSubject?: string;
}

/** Multiplies the watchdog's time, for a slow build. */
export const SLOW_PATIENCE = 6;
const CORES = availableParallelism();
const FIRST_ALLOWANCE = 32 * MiB;
const RETIRE_AFTER_IDLE_SECONDS = 10;
const RETIRE_AFTER_ALLOWANCE = 1024 * MiB;
const FAILED_STARTS_ALLOWED = 5;
const SECONDS_TO_START = 60;
const SECONDS_SHARING = 5;
const URGENT_LOAD = 3;
/** Past this, one texture's encoders would wait for the thread that feeds them. */
const MOST_SPARE_CORES = 15;
/** However much memory slow jobs hold, quick ones may use this share of the budget. */
const QUICK_SHARE = 1 / 4;

export const defaultWorkerCount = (): number => Math.max(2, CORES);

/** The share of a worker that a file takes. Small files go several at a time, or workers would mostly wait for messages. */
export const loadOf = (fileSize: number): number => clamp(Math.ceil(fileSize / (8 * 1024)) / 32, 1 / 32, 1);

const loadOn = (lane: Lane): number => sum([...lane.jobs.values()].map((job) => (job.alone ? Infinity : job.load)));

const isSlowLane = (lane: Lane): boolean => lane.jobs.values().some((job) => job.isSlow);

/** Runs jobs in worker processes: started when needed, admitted by memory, replaced when they die, retired when idle. */
export class WorkerPool {
  size: number;
  readonly #options: PoolOptions;
  readonly #budget: number;
  readonly #lanes = new Set<Lane>();
  #waiting: Job[] = [];
  #clock: NodeJS.Timeout | undefined;
  #nextId = 1;
  #failedStarts = 0;
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.size = options.workers ?? defaultWorkerCount();
    this.#budget = options.memoryBudget ?? Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
  }

  /** Rejects with an AssetError where the job is at fault. Once the pool has closed, it never settles. */
  run<Kind extends TaskKind>(kind: Kind, input: TaskInput<Kind>, options: JobOptions): Promise<TaskOutput<Kind>> {
    return new Promise((resolve, reject) => {
      const sizing = {
        allowance: (options.allowance ?? FIRST_ALLOWANCE) + options.fileSize,
        load: options.load ?? loadOf(options.fileSize),
      };
      this.#waiting.push({
        ...options,
        ...sizing,
        id: this.#nextId++,
        kind,
        input,
        seconds: 0,
        resolve: resolve as Job['resolve'],
        reject,
      });
      this.#assign();
    });
  }

  /** Starts workers ahead of work that is on its way. */
  warmUp(jobs: number): void {
    while (!this.#isClosed && this.#lanes.size < Math.min(jobs, this.size)) this.#addLane();
  }

  #assign(): void {
    if (this.#isClosed) return;
    this.#waiting = this.#waiting.filter((job) => !(job.urgent && this.#tryStart(job)));
    // Strictly in turn, so that small jobs cannot starve one that waits for memory or an empty worker.
    for (const isSlow of [false, true]) {
      const line = this.#waiting.filter((job) => !!job.isSlow === isSlow);
      const started = new Set<Job>();
      for (const job of line) {
        if (!this.#tryStart(job)) break;
        started.add(job);
      }
      this.#waiting = this.#waiting.filter((job) => !started.has(job));
    }
    this.#shareIdleCores();
  }

  /** Among the busy workers, slow ones first. A texture's encoder is the only work that takes them up. */
  #shareIdleCores(): void {
    const busy = [...this.#lanes].filter((lane) => lane.jobs.size > 0);
    const takers = busy.some(isSlowLane) ? busy.filter(isSlowLane) : busy;
    const idle = Math.max(0, Math.min(this.size, CORES) - busy.length);
    for (const lane of busy) {
      const place = takers.indexOf(lane);
      const spareCores = place < 0 ? 0 : Math.min(MOST_SPARE_CORES, Math.floor((idle + place) / takers.length));
      if (spareCores !== lane.spareCores) lane.process.send({ spareCores });
      lane.spareCores = spareCores;
    }
  }

  #hasMemoryFor({ isSlow, allowance }: Job): boolean {
    const running = [...this.#lanes].flatMap((lane) => [...lane.jobs.values()]);
    const heldBy = (jobs: Job[]): number => sum(jobs.map((job) => job.allowance));
    if (running.length === 0 || heldBy(running) + allowance <= this.#budget) return true;
    return !isSlow && heldBy(running.filter((job) => !job.isSlow)) + allowance <= QUICK_SHARE * this.#budget;
  }

  #tryStart(job: Job): boolean {
    const lane = this.#hasMemoryFor(job) && this.#laneFor(job);
    if (!lane) return false;
    const { id, kind, input, allowance } = job;
    job.seconds = lane.idleSeconds = 0;
    lane.jobs.set(id, job);
    lane.lastSubject = job.subject;
    lane.process.send({ id, kind, input, allowance });
    return true;
  }

  #laneFor(job: Job): Lane | undefined {
    for (const lane of this.#lanes) if (lane.process.isGone && lane.jobs.size === 0) this.#remove(lane);
    const lanes = [...this.#lanes];
    const alike = lanes.filter((lane) => lane.jobs.size > 0 && isSlowLane(lane) === !!job.isSlow);
    const [freest] = alike.slice(0, this.size).sort((a, b) => loadOn(a) - loadOn(b));
    const idle = lanes.filter((lane) => lane.jobs.size === 0);
    if (!freest || alike.length < this.size)
      return idle.find((lane) => lane.lastSubject === job.subject) ?? idle[0] ?? this.#addLane();
    return !job.alone && loadOn(freest) < (job.urgent ? URGENT_LOAD : 1) ? freest : undefined;
  }

  #addLane(): Lane {
    const script = this.#options.workerScript ?? `${import.meta.dirname}/worker.js`;
    const lane: Lane = {
      jobs: new Map(),
      idleSeconds: 0,
      startSeconds: 0,
      spareCores: 0,
      process: new WorkerProcess(script, {
        reply: (reply) => this.#receive(lane, reply),
        progress: (progress) => this.#noteProgress(lane, progress),
        died: (death) => this.#handleDeath(lane, death),
        log: (text) => this.#options.log?.(`worker: ${text}`),
      }),
    };
    this.#lanes.add(lane);
    this.#clock ??= setInterval(() => this.#tick(), 1000);
    return lane;
  }

  #remove(lane: Lane): Job[] {
    lane.process.kill();
    this.#lanes.delete(lane);
    if (this.#lanes.size === 0) this.#clock = void clearInterval(this.#clock);
    return [...lane.jobs.values()];
  }

  #noteProgress(lane: Lane, { id, fraction }: JobProgress): void {
    const job = lane.jobs.get(id);
    if (job) job.seconds = 0;
    job?.onProgress?.(fraction);
  }

  #receive(lane: Lane, reply: JobReply): void {
    const job = lane.jobs.get(reply.id)!;
    lane.jobs.delete(reply.id);
    this.#failedStarts = 0;
    if ('needs' in reply) this.#waiting.unshift({ ...job, allowance: reply.needs, load: 1 });
    else if ('output' in reply) job.resolve(reply.output);
    else if ('failure' in reply) job.reject(new AssetError(reply.failure.code, reply.failure.message));
    else job.reject(new DriveFault(driveProblemOf(reply.storageFault) ?? 'failing', { cause: reply.storageFault }));
    if (!('needs' in reply) && job.allowance > RETIRE_AFTER_ALLOWANCE && lane.jobs.size === 0) this.#remove(lane);
    this.#assign();
  }

  #handleDeath(lane: Lane, { code, hadStarted, detail }: Death): void {
    this.#options.log?.(`A worker died (${detail}).`);
    if (hadStarted) {
      const sentence =
        code === 'out-of-memory'
          ? 'Processing this file used up its memory.'
          : `Processing this file crashed (${detail}).`;
      return this.#blame(lane, code, sentence);
    }
    this.#waiting.unshift(...this.#remove(lane));
    if (++this.#failedStarts >= FAILED_STARTS_ALLOWED) {
      const error = new WorkersUnavailable(
        `Artkiln's image workers cannot start (${detail}). Reinstalling Artkiln may help.`,
      );
      for (const job of this.#waiting.splice(0)) job.reject(error);
    }
    this.#assign();
  }

  /** A job that had the worker to itself is at fault. Of several, none is blamed: each runs again, alone. */
  #blame(lane: Lane, code: ErrorCode, sentence: string): void {
    if (lane.jobs.size !== 1) return this.#separate(lane);
    this.#remove(lane)[0]!.reject(new AssetError(code, sentence));
    this.#assign();
  }

  #separate(lane: Lane): void {
    this.#waiting.unshift(...this.#remove(lane).map((job) => ({ ...job, alone: true })));
    this.#assign();
  }

  /** Time is counted in ticks, not read from a clock, so hours of a laptop's sleep count as one second. */
  #tick(): void {
    const crowding = Math.max(1, this.size / CORES);
    const base = (this.#options.watchdogSeconds ?? 30) * crowding;
    this.#endCancelled();
    for (const lane of this.#lanes) {
      if (!lane.process.hasStarted) {
        if (++lane.startSeconds > SECONDS_TO_START * crowding)
          this.#handleDeath(lane, { code: 'worker-crashed', hadStarted: false, detail: 'no answer' });
        continue;
      }
      if (lane.jobs.size === 0 && ++lane.idleSeconds >= RETIRE_AFTER_IDLE_SECONDS) this.#remove(lane);
      const overdue = [...lane.jobs.values()].filter(
        (job) => ++job.seconds > base * (job.patience ?? 1) * Math.max(1, job.allowance / (64 * MiB)),
      );
      if (overdue[0])
        this.#blame(lane, 'timed-out', `Processing this file was stopped after ${overdue[0].seconds} seconds.`);
      else this.#separateIfStuck(lane, SECONDS_SHARING * crowding);
    }
  }

  /** An encoder can only be stopped with its process. Whatever shared that starts again, unblamed. */
  #endCancelled(): void {
    const isCancelled = ({ signal }: Job): boolean => !!signal?.aborted;
    for (const lane of this.#lanes)
      if (lane.jobs.values().some(isCancelled)) this.#waiting.unshift(...this.#remove(lane));
    const cancelled = this.#waiting.filter(isCancelled);
    if (cancelled.length === 0) return;
    this.#waiting = this.#waiting.filter((job) => !isCancelled(job));
    for (const job of cancelled) job.reject(job.signal!.reason as Error);
    this.#assign();
  }

  /** Small files take moments. If several have sat in one worker this long, one of them is holding up the rest. */
  #separateIfStuck(lane: Lane, seconds: number): void {
    const jobs = [...lane.jobs.values()];
    const isStuck =
      jobs.every(({ load }) => load < 1) && jobs.some((job) => job.seconds > seconds * (job.patience ?? 1));
    if (isStuck && jobs.length > 1) this.#separate(lane);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const lanes = [...this.#lanes];
    for (const lane of lanes) this.#remove(lane);
    await Promise.all(lanes.map((lane) => lane.process.exited));
  }
}
