import { failureOf } from '../../../shared/errors.ts';
import { sum } from '../../../shared/numbers.ts';
import { driveProblemOf } from '../disk/faults.ts';
import { WorkersUnavailable } from '../executors/worker-pool.ts';
import type { Claim, Pace } from '../store/claims.ts';
import type { Store } from '../store/store.ts';
import { Committer, type CommitterParts } from './committer.ts';
import { failedOutcome } from './outcome.ts';
import { isSlowClaim, loadOfClaim, runClaim, type RunParts } from './run-claim.ts';
import type { Membership } from './team/membership.ts';
import { QUEUE_SLOTS, WakeQueue } from './wake-queue.ts';

export type SchedulerParts = Omit<RunParts & CommitterParts, 'store' | 'onDriveFault'> & {
  store: Pick<Store, 'db' | 'builds' | 'claims' | 'holdings' | 'outputs' | 'plans' | 'settings'>;
  state(): 'off' | 'paused' | 'working';
  /** Something failed that is no asset's fault. */
  onFault(error: unknown): void;
  onProgress(): void;
};

/** A younger job will most likely end by itself before it could be cancelled. If not, a later poll finds it. */
const YOUNGEST_CANCELLED_MS = 200;

interface Job {
  claim: Claim;
  isExpress: boolean;
  cancellation: AbortController;
  startedAt: number;
  /** From 0 to 1, where it has said. */
  progress?: number;
}

/**
 * Claims builds for free workers, for woken assets first and then for the backlog, and cancels those that nothing wants.
 * Slow builds start only when no quick one is waiting, and quick ones start as if no slow one were running.
 */
export class Scheduler {
  team: Pick<Membership, 'lookUp' | 'shareOf'> | undefined;
  readonly #parts: SchedulerParts;
  readonly #queue = new WakeQueue();
  readonly #committer: Committer;
  readonly #jobs = new Set<Job>();
  #pumping: 'no' | 'due' | 'running' | 'again' = 'no';
  #unsavedDrops = 0;
  /** What the user is looking at. It takes no slot of the queue. */
  #favoured: number[] = [];
  /** What the user last dropped, changed or looked at, whose slow builds go before the backlog's. */
  #awaited: number[] = [];
  /** A wake-up that may start at once, although every worker is busy. */
  #express: number | undefined;
  /** The backlog from this time on was just dropped by the user, and goes before the rest. */
  #favouredSince: number | undefined;
  /** A result was too large for the disk. Its claim is kept, and work pauses only once smaller ones are through. */
  #outOfRoom: unknown;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
    this.#committer = new Committer({
      ...parts,
      onDriveFault: (error) => this.#handleFault(error),
      onCommitted: (outcome, assets) => {
        parts.onCommitted(outcome, assets);
        this.poll();
      },
    });
  }

  get isIdle(): boolean {
    return this.#jobs.size === 0 && this.#committer.isIdle;
  }

  get unsavedDrops(): number {
    return this.#unsavedDrops;
  }

  /** How far the long encodes have come, by asset. */
  get progress(): Record<number, number> {
    return Object.fromEntries(
      [...this.#jobs].flatMap(({ claim, progress }) => (progress ? [[claim.asset, progress]] : [])),
    );
  }

  wake(ids: number[]): void {
    for (const id of ids) this.#queue.wake(id);
    this.#unsavedDrops += this.#queue.takeDrops();
    this.poll();
  }

  /** For what the user has just dropped or changed. */
  wakeFirst(ids: number[], favouredSince?: number): void {
    for (const id of ids.slice(0, QUEUE_SLOTS).reverse()) this.#queue.wake(id, true);
    this.#putFirst(ids);
    this.#favouredSince = favouredSince ?? this.#favouredSince;
    this.wake(ids.slice(QUEUE_SLOTS));
  }

  favour(ids: number[]): void {
    this.#favoured = ids;
    this.#putFirst(ids);
    this.poll();
  }

  #putFirst(ids: number[]): void {
    this.#express = ids[0] ?? this.#express;
    this.#awaited = [...new Set([...ids.slice(0, QUEUE_SLOTS), ...this.#awaited])].slice(0, QUEUE_SLOTS);
  }

  /** Sees whether there is anything to plan, start or cancel. Cheap, and safe to call at any time. */
  poll(): void {
    if (this.#pumping === 'running') this.#pumping = 'again';
    if (this.#pumping !== 'no') return;
    this.#pumping = 'due';
    setImmediate(async () => {
      this.#pumping = 'running';
      await this.#pump().catch(this.#parts.onFault);
      const isAskedAgain = (this.#pumping as string) === 'again';
      this.#pumping = 'no';
      if (isAskedAgain) this.poll();
    });
  }

  async #pump(): Promise<void> {
    const { store, planner, state } = this.#parts;
    await this.saveDrops();
    if (state() === 'off') return;
    const latestStart = performance.now() - YOUNGEST_CANCELLED_MS;
    for (const { claim, cancellation, startedAt } of this.#jobs)
      if (startedAt < latestStart && store.claims.stillHeld(claim).length === 0) cancellation.abort();
    if (store.plans.unplanned(1).length > 0) {
      await store.db.write(() => planner.planBacklog());
      this.poll();
    }
    if (this.team) await this.team.lookUp(!!this.#express);
    if (state() === 'working') await this.#fillWorkers();
  }

  /** Apart from waking, which must not wait for the write lock. */
  async saveDrops(patienceMs?: number): Promise<void> {
    const { db, claims } = this.#parts.store;
    if (this.#unsavedDrops === 0) return;
    await db.write(() => {
      claims.countDrops(this.#unsavedDrops);
      this.#unsavedDrops = 0;
    }, patienceMs);
  }

  /** In workers. */
  #roomFor(pace: Pace): number {
    const counted = [...this.#jobs].filter(
      ({ claim, isExpress }) => !isExpress && (pace === 'slow' || !isSlowClaim(claim)),
    );
    return this.#parts.pool.size - sum(counted.map(({ claim }) => loadOfClaim(claim)));
  }

  async #fillWorkers(): Promise<void> {
    const { store, session, state, onFault } = this.#parts;
    // Waiting for half a worker's room lets small files be claimed several to a commit.
    const hasRoom = !this.#committer.isBackedUp && this.#roomFor('quick') >= 0.5;
    const express = hasRoom || this.#jobs.values().some((job) => job.isExpress) ? undefined : this.#express;
    this.#express = undefined;
    if (!hasRoom && !express) return;
    const isDue = (pace: Pace): boolean => this.#roomFor(pace) >= 0.5 && !!store.claims.nextInLine(pace);
    if (!express && this.#queue.length === 0 && !isDue('quick') && !isDue('slow')) {
      if (!this.#outOfRoom || !this.isIdle) return;
      onFault(this.#outOfRoom);
      return void (this.#outOfRoom = undefined);
    }

    const owner = await session.id();
    const claims = await store.db.writeUnflushed(() => {
      if (state() !== 'working') return [];
      return express ? [this.#claim(owner, express, 'quick') ?? []].flat() : this.#claimForRoom(owner);
    });
    for (const claim of claims)
      void this.#run({
        claim,
        isExpress: !!express,
        cancellation: new AbortController(),
        startedAt: performance.now(),
      });
  }

  #claim(owner: string, asset: number, pace: Pace): Claim | undefined {
    this.#parts.planner.planIfOwed(asset);
    return this.#parts.store.claims.claim(owner, asset, pace);
  }

  #claimForRoom(owner: string): Claim[] {
    const taken: Claim[] = [];
    let load = 0;
    for (const pace of ['quick', 'slow'] as const) {
      const room = this.#roomFor(pace);
      const next = (): Claim | undefined => (pace === 'quick' ? this.#claimQuick(owner) : this.#claimSlow(owner));
      for (let claim; load < room && (claim = next()); load += loadOfClaim(claim)) taken.push(claim);
    }
    return taken;
  }

  #nextInBacklog(pace: Pace): number | undefined {
    const { claims } = this.#parts.store;
    return (this.#favouredSince && claims.nextInLine(pace, this.#favouredSince)) || claims.nextInLine(pace);
  }

  #claimSlow(owner: string): Claim | undefined {
    const next = this.#nextInBacklog('slow');
    for (const asset of next ? [...this.#awaited, next] : []) {
      const claim = this.#claim(owner, asset, 'slow');
      if (claim) return claim;
    }
    return undefined;
  }

  #claimQuick(owner: string): Claim | undefined {
    for (;;) {
      const woken = this.#favoured.shift() ?? this.#queue.take();
      const asset = woken ?? this.#nextInBacklog('quick');
      const claim = asset ? this.#claim(owner, asset, 'quick') : undefined;
      if (claim || !woken) return claim;
    }
  }

  async #run(job: Job): Promise<void> {
    const { isExpress, cancellation } = job;
    this.#jobs.add(job);
    try {
      const claim = this.team ? await this.team.shareOf(job.claim) : job.claim;
      if (!claim) return this.#end(job);
      job.claim = claim;
      const built = await runClaim(this.#parts, claim, {
        urgent: isExpress,
        signal: cancellation.signal,
        onProgress: (fraction) => {
          job.progress = fraction;
          this.#parts.onProgress();
        },
      });
      this.#committer.add({ claim, ...built });
    } catch (error) {
      if (driveProblemOf(error) || error instanceof WorkersUnavailable) this.#handleFault(error);
      else if (!cancellation.signal.aborted)
        this.#committer.add(failedOutcome(job.claim, failureOf(error, 'internal')));
    }
    this.#end(job);
  }

  #end(job: Job): void {
    this.#jobs.delete(job);
    this.poll();
    // Neither a user who is watching nor the last of a run has anything to gain from batching.
    if (job.isExpress || this.#roomFor('quick') === this.#parts.pool.size) this.#committer.flush();
  }

  #handleFault(error: unknown): void {
    if (driveProblemOf(error) === 'full' && this.#parts.vault.hasRoomForSmallFiles()) this.#outOfRoom = error;
    else this.#parts.onFault(error);
  }

  stop(): void {
    this.#queue.stop();
    this.#committer.stop();
  }
}
