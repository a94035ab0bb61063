import { failureOf } from '../../../shared/errors.ts';
import { sum } from '../../../shared/numbers.ts';
import { driveProblemOf } from '../disk/faults.ts';
import { loadOf, WorkersUnavailable } from '../executors/worker-pool.ts';
import type { Claim } from '../store/claims.ts';
import type { Store } from '../store/store.ts';
import { Committer, type CommitterParts } from './committer.ts';
import { failedOutcome } from './outcome.ts';
import { runClaim, type RunParts } from './run-claim.ts';
import { QUEUE_SLOTS, WakeQueue } from './wake-queue.ts';

export type SchedulerParts = Omit<RunParts & CommitterParts, 'store' | 'onDriveFault'> & {
  store: Pick<Store, 'db' | 'builds' | 'claims' | 'holdings' | 'outputs' | 'plans' | 'settings'>;
  state(): 'off' | 'paused' | 'working';
  /** Something failed that is no asset's fault. */
  onFault(error: unknown): void;
};

interface Job {
  claim: Claim;
  isExpress: boolean;
  cancellation: AbortController;
}

/** Claims builds for free workers, for woken assets first and then for the backlog, and cancels those that nothing wants. */
export class Scheduler {
  readonly #parts: SchedulerParts;
  readonly #queue = new WakeQueue();
  readonly #committer: Committer;
  readonly #jobs = new Set<Job>();
  #pumping: 'no' | 'due' | 'running' | 'again' = 'no';
  #unsavedDrops = 0;
  /** What the user is looking at. It takes no slot of the queue. */
  #favoured: number[] = [];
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

  wake(ids: number[]): void {
    for (const id of ids) this.#queue.wake(id);
    this.#unsavedDrops += this.#queue.takeDrops();
    this.poll();
  }

  /** For what the user has just dropped or changed. */
  wakeFirst(ids: number[], favouredSince?: number): void {
    for (const id of ids.slice(0, QUEUE_SLOTS).reverse()) this.#queue.wake(id, true);
    this.#express = ids[0] ?? this.#express;
    this.#favouredSince = favouredSince ?? this.#favouredSince;
    this.wake(ids.slice(QUEUE_SLOTS));
  }

  favour(ids: number[]): void {
    this.#favoured = ids;
    this.#express = ids[0] ?? this.#express;
    this.poll();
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
    for (const { claim, cancellation } of this.#jobs)
      if (store.claims.stillHeld(claim).length === 0) cancellation.abort();
    if (store.plans.unplanned(1).length > 0) {
      await store.db.write(() => planner.planBacklog());
      this.poll();
    }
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

  get #load(): number {
    return sum([...this.#jobs].map(({ claim, isExpress }) => (isExpress ? 0 : loadOf(claim.size))));
  }

  async #fillWorkers(): Promise<void> {
    const { store, session, pool, state, onFault } = this.#parts;
    // Waiting for half a worker's room lets small files be claimed several to a commit.
    const hasRoom = !this.#committer.isBackedUp && pool.size - this.#load >= 0.5;
    const express = hasRoom || this.#jobs.values().some((job) => job.isExpress) ? undefined : this.#express;
    this.#express = undefined;
    if (!hasRoom && !express) return;
    if (!express && this.#queue.length === 0 && !store.claims.nextInLine()) {
      if (!this.#outOfRoom || !this.isIdle) return;
      onFault(this.#outOfRoom);
      return void (this.#outOfRoom = undefined);
    }

    const owner = await session.id();
    const claims = await store.db.write(() => {
      if (state() !== 'working') return [];
      return express ? [this.#claim(owner, express) ?? []].flat() : this.#claimFor(owner, pool.size - this.#load);
    });
    for (const claim of claims) void this.#run({ claim, isExpress: !!express, cancellation: new AbortController() });
  }

  #claim(owner: string, asset: number): Claim | undefined {
    this.#parts.planner.planIfOwed(asset);
    return this.#parts.store.claims.claim(owner, asset);
  }

  #claimFor(owner: string, room: number): Claim[] {
    const taken: Claim[] = [];
    for (let claim; room > 0 && (claim = this.#claimNext(owner)); room -= loadOf(claim.size)) taken.push(claim);
    return taken;
  }

  #claimNext(owner: string): Claim | undefined {
    const { claims } = this.#parts.store;
    for (;;) {
      const woken = this.#favoured.shift() ?? this.#queue.take();
      const asset = woken ?? ((this.#favouredSince && claims.nextInLine(this.#favouredSince)) || claims.nextInLine());
      const claim = asset ? this.#claim(owner, asset) : undefined;
      if (claim || !woken) return claim;
    }
  }

  async #run(job: Job): Promise<void> {
    const { claim, isExpress, cancellation } = job;
    this.#jobs.add(job);
    try {
      const built = await runClaim(this.#parts, claim, { urgent: isExpress, signal: cancellation.signal });
      this.#committer.add({ claim, ...built });
    } catch (error) {
      if (driveProblemOf(error) || error instanceof WorkersUnavailable) this.#handleFault(error);
      else if (!cancellation.signal.aborted) this.#committer.add(failedOutcome(claim, failureOf(error, 'internal')));
    }
    this.#jobs.delete(job);
    this.poll();
    // Neither a user who is watching nor the last of a run has anything to gain from batching.
    if (isExpress || this.#load === 0) this.#committer.flush();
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
