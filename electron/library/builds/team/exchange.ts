import { setTimeout } from 'node:timers/promises';
import { AssetError } from '../../../../shared/errors.ts';
import type { TeamJob } from '../../../../shared/team/messages.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import { TeamFault } from '../../executors/team/faults.ts';
import type { JobState } from '../../executors/team/queue.ts';
import { HEARTBEAT_MS } from '../../executors/team/roster.ts';
import { Dispatcher } from './dispatcher.ts';
import { giveResults } from './give-results.ts';
import { isWorthLeasing, jobFor } from './jobs.ts';
import { Leases } from './leases.ts';
import type { TeamParts } from './parts.ts';
import { MOST_EMPTY_ENDINGS, NO_RESULT, uploadInputs } from './sending.ts';
import { takeResults, type Sought } from './take-results.ts';

const LOOKED_UP_AT_ONCE = 500;
const ROUND_MS = 100;
/** Long encodes are asked after less often. */
const QUIET_ROUND_MS = 300;
const IDLE_ROUND_MS = 1000;
/** A server that takes this long over an empty question, twice running, slows a build more than it helps. */
const SLOW_ANSWER_MS = 1500;

export interface Tally {
  taken: number;
  given: number;
}

/** All that passes between a library and its team over one connection. None of it need outlive that. */
export class Exchange {
  readonly connection: TeamConnection;
  readonly dispatcher: Dispatcher;
  readonly #parts: TeamParts;
  readonly #tally: Tally;
  readonly #onFault: (error: unknown) => void;
  readonly #leases: Leases;
  readonly #ending = new AbortController();
  #lookedUpTo = 0;
  #lookingUp: Promise<void> | undefined;
  #giving: Promise<void> | undefined;
  /** The last two, so that one slow answer changes nothing. */
  #roundTripsMs: [number, number] = [0, 0];
  #hasForgottenOthers = false;

  constructor(parts: TeamParts, connection: TeamConnection, tally: Tally, onFault: (error: unknown) => void) {
    this.connection = connection;
    this.dispatcher = new Dispatcher(parts, connection);
    this.#leases = new Leases(parts.store.teamBuilds, connection);
    this.#parts = parts;
    this.#tally = tally;
    this.#onFault = (error) => this.#isEnded || onFault(error);
    // Apart from one another, so that a long transfer holds up nothing else.
    const roundMs = (): number => (parts.store.teamBuilds.hasPending() ? ROUND_MS : IDLE_ROUND_MS);
    const followingMs = (): number => Math.max(roundMs(), Math.min(this.dispatcher.quietMs / 4, QUIET_ROUND_MS));
    void this.#repeat(() => this.#showLife());
    if (connection.canWrite) {
      void this.#repeat(() => this.#give(), roundMs);
      void this.#repeat(() => this.#dispatch(), followingMs);
    } else void this.#repeat(() => this.#lookUpAgain());
  }

  get #isEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  async #repeat(round: () => Promise<void>, intervalMs = (): number => HEARTBEAT_MS): Promise<void> {
    for (let wait = ROUND_MS; !this.#isEnded;) {
      try {
        await setTimeout(wait, null, { signal: this.#ending.signal });
        await round();
        wait = intervalMs();
      } catch (error) {
        wait = IDLE_ROUND_MS;
        this.#onFault(error);
      }
    }
  }

  get isCaughtUp(): boolean {
    return this.#parts.store.teamBuilds.pendingAfter(this.#lookedUpTo, 1).length === 0;
  }

  /** This machine must not start on it: it may be in the cache, or a teammate is making it. */
  holdsBack(build: number): boolean {
    return build > this.#lookedUpTo || this.dispatcher.isRunningElsewhere(build);
  }

  async #take(builds: Sought[]): Promise<void> {
    const taken = builds.length > 0 ? await takeResults(this.#parts, this.connection, builds) : 0;
    this.#tally.taken += taken;
  }

  /** Takes from the cache whatever has become pending since the last time. Never rejects. */
  lookUp(): Promise<void> {
    return (this.#lookingUp ??= this.#lookUpNew()
      .catch(this.#onFault)
      .finally(() => (this.#lookingUp = undefined)));
  }

  async #lookUpNew(): Promise<void> {
    const { store, isWorking, onFreed } = this.#parts;
    while (!this.#isEnded && isWorking()) {
      const [lastId, builds] = store.db.read(
        () => [store.teamBuilds.lastId(), store.teamBuilds.pendingAfter(this.#lookedUpTo, LOOKED_UP_AT_ONCE)] as const,
      );
      if (builds.length === 0) return void (this.#lookedUpTo = Math.max(this.#lookedUpTo, lastId));
      await this.#take(builds);
      this.#lookedUpTo = builds.at(-1)!.id;
      onFreed();
    }
  }

  /** A reader has no job to follow, so this is how it learns what teammates have built since. */
  async #lookUpAgain(): Promise<void> {
    const { store, isWorking, onFreed } = this.#parts;
    for (let after = 0; !this.#isEnded && isWorking();) {
      const builds = store.teamBuilds.pendingAfter(after, LOOKED_UP_AT_ONCE).filter(({ id }) => id <= this.#lookedUpTo);
      if (builds.length === 0) return;
      await this.#take(builds);
      after = builds.at(-1)!.id;
      onFreed();
    }
  }

  async #dispatch(): Promise<void> {
    if (!this.#parts.isWorking()) return;
    await this.dispatcher.follow((builds) => this.#take(builds));
    await this.dispatcher.send(this.#lookedUpTo);
    this.#parts.onWaitingChanged();
  }

  /** Whether this machine should make a build that it has claimed. If not, a teammate's result is on its way. */
  async mayBuild(id: number): Promise<boolean> {
    const { teamBuilds } = this.#parts.store;
    const [build] = teamBuilds.pendingAmong([id]);
    const job = build && jobFor(teamBuilds, build);
    if (!job || !this.connection.canWrite || !isWorthLeasing(job, Math.min(...this.#roundTripsMs))) return true;
    if (!(await this.#leases.take(id, job))) return !this.dispatcher.awaitTeammate(id);
    this.dispatcher.forget(id);
    return true;
  }

  /** For a build that is no row of the ledger until it is done. Returns whether it is now. */
  async takeOne(build: Sought): Promise<boolean> {
    await this.#take([build]);
    return this.#parts.store.builds.withKey(build.key)?.status === 'done';
  }

  /** Has the team's workers make such a build. Rejects with an AssetError if they cannot. */
  async delegate(build: Sought, job: TeamJob, signal: AbortSignal): Promise<void> {
    const queue = await this.connection.queue();
    for (let endings = 0; endings < MOST_EMPTY_ENDINGS; endings++) {
      await uploadInputs(this.#parts.vault, this.connection, job);
      await queue.send(job);
      let state: JobState | undefined;
      do {
        await this.dispatcher.countWorkers();
        this.#parts.onWaitingChanged();
        await setTimeout(ROUND_MS, null, { signal });
        state = (await queue.statesOf([job.key])).get(job.key);
      } while (state && state.phase !== 'ended');
      if (await this.takeOne(build)) return;
      if (state?.failure) throw new AssetError(state.failure.code, state.failure.message);
    }
    throw new AssetError(NO_RESULT.code, NO_RESULT.message);
  }

  async #showLife(): Promise<void> {
    await this.#leases.renew();
    if (!this.#parts.store.teamBuilds.hasPending()) return;
    const askedAt = performance.now();
    await this.connection.cache.holds([]);
    this.#roundTripsMs = [this.#roundTripsMs[1], performance.now() - askedAt];
    if (Math.min(...this.#roundTripsMs) > SLOW_ANSWER_MS) throw new TeamFault('timeout');
  }

  #give(): Promise<void> {
    return (this.#giving ??= this.#giveAll().finally(() => (this.#giving = undefined)));
  }

  async #giveAll(): Promise<void> {
    const { db, teamBuilds } = this.#parts.store;
    const { teamId } = this.connection;
    if (!this.#hasForgottenOthers && teamBuilds.hasGivenToOthersThan(teamId))
      await db.write(() => teamBuilds.forgetOthersThan(teamId));
    this.#hasForgottenOthers = true;
    for (let given: number | null = 0; given !== null && !this.#isEnded;) {
      given = await giveResults(this.#parts, this.connection);
      this.#tally.given += given ?? 0;
      await this.#leases.releaseSpent();
    }
    if (!teamBuilds.hasPending()) await this.connection.cache.keepToCap();
  }

  /** Resolves once the team has all that there is to give, or has failed. */
  async finish(): Promise<void> {
    await this.#lookingUp;
    await this.#giving?.catch(() => {});
    if (this.connection.canWrite && !this.#isEnded) await this.#give().catch(this.#onFault);
  }

  /** Never rejects. */
  end(): Promise<void> {
    this.#ending.abort();
    return this.#leases.releaseAll();
  }
}
