import { AssetError, type Failure } from '../../../../shared/errors.ts';
import { sum } from '../../../../shared/numbers.ts';
import type { TeamJob } from '../../../../shared/team/messages.ts';
import type { TeamWorkerStatus } from '../../../../shared/team/model.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import type { JobState } from '../../executors/team/queue.ts';
import type { KeyedBuild } from '../../store/team-builds.ts';
import { strike } from '../outcome.ts';
import { isWorthSending, jobFor } from './jobs.ts';
import type { TeamParts } from './parts.ts';
import { MOST_EMPTY_ENDINGS, NO_RESULT, uploadInputs } from './sending.ts';

/** Jobs kept ready for each of the team's slots. More would only send art that this machine may reach first. */
const JOBS_A_SLOT = 2;
const JOBS_A_SLOT_WITH_NO_WORKERS_HERE = 8;
const RECOUNT_MS = 1000;
/** In one round, so that a backlog of small builds never freezes the program. */
const CONSIDERED_AT_ONCE = 200;

/** Sends a library's builds to the team's workers, and follows them. They stay pending, and unclaimed, meanwhile. */
export class Dispatcher {
  /** Unknown until there has been something to send. */
  workers: TeamWorkerStatus[] | undefined;
  readonly #parts: TeamParts;
  readonly #connection: TeamConnection;
  /** By build: whether someone is at work on it. One that only waits can still be taken back. */
  readonly #followed = new Map<number, 'waiting' | 'running'>();
  /** Not worth sending, or no job that a worker would take. A teammate may still be making one. */
  readonly #unsent = new Set<number>();
  /** The team has failed at these, so this machine makes them whatever the team does. */
  readonly #givenUp = new Set<number>();
  readonly #emptyEndings = new Map<number, number>();
  #countedAt = 0;
  #movedAt = 0;

  constructor(parts: TeamParts, connection: TeamConnection) {
    this.#parts = parts;
    this.#connection = connection;
  }

  isRunningElsewhere(build: number): boolean {
    return this.#followed.get(build) === 'running';
  }

  /** For a build that a teammate turns out to be making, or to have made. False if that has led nowhere before. */
  awaitTeammate(build: number): boolean {
    if (this.#givenUp.has(build)) return false;
    this.#followed.set(build, 'running');
    return true;
  }

  /** How long its jobs have stood as they are. */
  get quietMs(): number {
    return this.#followed.size > 0 ? performance.now() - this.#movedAt : 0;
  }

  isLeftToThisMachine(build: number): boolean {
    return this.#unsent.has(build) || this.#givenUp.has(build);
  }

  forget(build: number): void {
    this.#followed.delete(build);
  }

  /** `take` enters the results that have arrived. */
  async follow(take: (builds: KeyedBuild[]) => Promise<void>): Promise<void> {
    const { store, onFreed } = this.#parts;
    const ids = [...this.#followed.keys()];
    if (ids.length === 0) return;
    const builds = store.teamBuilds.pendingAmong(ids);
    const states = await (await this.#connection.queue()).statesOf(builds.map(({ key }) => key));
    const phaseOf = ({ key }: KeyedBuild): JobState['phase'] => states.get(key)?.phase ?? 'ended';
    // A job publishes its result before it ends.
    const ended = builds.filter((build) => phaseOf(build) === 'ended');
    await take(ended);
    for (const build of store.teamBuilds.pendingAmong(ended.map(({ id }) => id)))
      if (this.#followed.has(build.id)) await this.#handleEmptyEnding(build, states.get(build.key)?.failure);

    const phases = new Map(builds.map((build) => [build.id, phaseOf(build)]));
    for (const id of ids) {
      const [before, phase = 'ended'] = [this.#followed.get(id), phases.get(id)];
      if (!before || before === phase) continue;
      if (phase === 'ended') this.#followed.delete(id);
      else this.#followed.set(id, phase);
      this.#movedAt = performance.now();
      onFreed();
    }
  }

  async #handleEmptyEnding(build: KeyedBuild, failure: Failure | undefined): Promise<void> {
    const endings = (this.#emptyEndings.get(build.id) ?? 0) + 1;
    this.#emptyEndings.set(build.id, endings);
    if (failure || endings >= MOST_EMPTY_ENDINGS) await this.#giveUp(build, failure ?? NO_RESULT);
  }

  /** Another machine's verdict on a file counts only where this one will not reach its own. */
  async #giveUp({ id, spec, inputs }: KeyedBuild, failure: Failure): Promise<void> {
    const { store, planner, leavesAllToTeam, onFailed } = this.#parts;
    if (!leavesAllToTeam) return void this.#givenUp.add(id);
    const assets = await store.db.write(() =>
      planner.replanUsersOf(strike(this.#parts, store.builds.find(spec, inputs), failure)),
    );
    onFailed(assets);
  }

  #lastInLine(limit: number): KeyedBuild[] {
    const { store, leavesAllToTeam } = this.#parts;
    const except = [...this.#followed.keys(), ...this.#unsent, ...this.#givenUp];
    const quick = leavesAllToTeam ? store.teamBuilds.lastInLine(false, except, limit) : [];
    return [...quick, ...store.teamBuilds.lastInLine(true, except, limit - quick.length)];
  }

  /** Returns how many jobs of ours they can run at once. */
  async countWorkers(): Promise<number> {
    if (!this.workers || performance.now() - this.#countedAt > RECOUNT_MS) {
      this.workers = await this.#connection.roster.present();
      this.#countedAt = performance.now();
    }
    return sum(this.workers.map((worker) => (worker.isCompatible ? worker.slots : 0)));
  }

  /** Keeps the team's workers supplied, with builds up to the last that has been looked up. */
  async send(lookedUpTo: number): Promise<void> {
    const { store, leavesAllToTeam, isWorking, onFreed } = this.#parts;
    if (this.#followed.size === 0 && this.#lastInLine(1).length === 0) return;
    const slots = await this.countWorkers();
    const most = leavesAllToTeam ? Math.max(1, slots) * JOBS_A_SLOT_WITH_NO_WORKERS_HERE : slots * JOBS_A_SLOT;
    if (this.#followed.size >= most) return;
    for (const build of this.#lastInLine(CONSIDERED_AT_ONCE)) {
      if (this.#followed.size >= most || !isWorking() || build.id > lookedUpTo) return;
      if (!this.#isFree(build)) continue;
      const job = jobFor(store.teamBuilds, build);
      if (job && (leavesAllToTeam || isWorthSending(job))) await this.#sendOne(build, job);
      else {
        this.#unsent.add(build.id);
        onFreed();
      }
    }
  }

  /** This machine may start on a build, or finish it, during any transfer. */
  #isFree({ id }: KeyedBuild): boolean {
    return !this.#followed.has(id) && this.#parts.store.teamBuilds.pendingAmong([id])[0]?.isClaimed === false;
  }

  async #sendOne(build: KeyedBuild, job: TeamJob): Promise<void> {
    const { cache } = this.#connection;
    try {
      if ((await cache.holds([job.key])).size > 0) return void this.awaitTeammate(build.id);
      await uploadInputs(this.#parts.vault, this.#connection, job);
    } catch (error) {
      if (error instanceof AssetError) return this.#giveUp(build, error);
      throw error;
    }
    if (!this.#isFree(build)) return;
    await (await this.#connection.queue()).send(job);
    this.#followed.set(build.id, 'waiting');
  }
}
