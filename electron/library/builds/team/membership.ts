import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { PageOrder } from '../../../../shared/atlas/pages.ts';
import { AssetError } from '../../../../shared/errors.ts';
import { driveProblemOf } from '../../disk/faults.ts';
import { TeamFault } from '../../executors/team/faults.ts';
import type { TeamLink } from '../../executors/team/link.ts';
import type { Claim } from '../../store/claims.ts';
import { Exchange, type Tally } from './exchange.ts';
import { checkedJob } from './jobs.ts';
import type { TeamParts } from './parts.ts';

/** Long enough for a look-up, so that what the user has just dropped keeps its place in line. */
const LOOK_UP_GRACE_MS = 100;
const PAGE_RETRY_MS = 250;

/** A library's place in a team. Whenever the team is out of reach, the library works as if it had none. */
export class Membership {
  readonly tally: Tally = { taken: 0, given: 0 };
  readonly #parts: TeamParts;
  readonly #link: TeamLink;
  #exchange: Exchange | undefined;
  #pagesAwaited = 0;
  #hasEnded = false;
  #lastWaitingFor: string | null = null;

  constructor(link: TeamLink, parts: TeamParts) {
    this.#link = link;
    this.#parts = { ...parts, onWaitingChanged: () => this.#noteWaiting(parts.onWaitingChanged) };
    link.on('change', this.#followLink);
    this.#followLink();
  }

  readonly #followLink = (): void => {
    const { connection } = this.#link;
    void this.#exchange?.end();
    this.#exchange =
      connection && new Exchange(this.#parts, connection, this.tally, (error) => this.#handleFault(error));
    this.#parts.onFreed();
    this.#parts.onWaitingChanged();
  };

  #handleFault(error: unknown): void {
    if (!(error instanceof TeamFault) && driveProblemOf(error)) this.#parts.onDriveFault(error);
    else if (this.#exchange) this.#link.drop(this.#exchange.connection, error);
  }

  #noteWaiting(tell: () => void): void {
    const reason = this.waitingFor;
    if (reason !== this.#lastWaitingFor) tell();
    this.#lastWaitingFor = reason;
  }

  get #obstacle(): string | null {
    const { connection, problem } = this.#link;
    if (!this.#parts.leavesAllToTeam || this.#hasEnded) return null;
    if (problem) return this.#link.untoldProblem;
    if (connection && !connection.canWrite)
      return this.#exchange?.isCaughtUp
        ? "The team's cache lacks some results, and this user may not send jobs."
        : null;
    const workers = this.#exchange?.dispatcher.workers;
    if (!workers || workers.some(({ isCompatible }) => isCompatible)) return null;
    return workers.length > 0
      ? "None of the team's workers has this version of Artkiln."
      : 'The team has no worker: "artkiln worker" starts one.';
  }

  /** Why nothing is being built, where this machine leaves that to others. */
  get waitingFor(): string | null {
    const reason = this.#obstacle;
    return reason && (this.#pagesAwaited > 0 || this.#parts.store.teamBuilds.hasPending()) ? reason : null;
  }

  /** `build` is pending, and this machine is not to claim it. */
  holdsBack(build: number): boolean {
    if (this.#link.isJoining || this.#exchange?.holdsBack(build)) return true;
    return this.#parts.leavesAllToTeam && !this.#exchange?.dispatcher.isLeftToThisMachine(build);
  }

  /** Call before claiming. */
  async lookUp(isAwaited: boolean): Promise<void> {
    const lookingUp = this.#exchange?.lookUp().then(this.#parts.onWaitingChanged);
    if (lookingUp && isAwaited) await Promise.race([lookingUp, setTimeout(LOOK_UP_GRACE_MS, null, { ref: false })]);
  }

  /** The part of a claim that no teammate is making. The rest is given back. */
  async shareOf(claim: Claim): Promise<Claim | undefined> {
    const { db, claims } = this.#parts.store;
    const exchange = this.#exchange;
    if (!exchange) return claim;
    const own: Claim['builds'][number][] = [];
    try {
      for (const build of claim.builds) if (await exchange.mayBuild(build.id)) own.push(build);
    } catch (error) {
      if (exchange === this.#exchange) this.#handleFault(error);
      return claim;
    }
    if (own.length === claim.builds.length) return claim;
    await db.write(() =>
      claims.release(claims.stillHeld(claim).flatMap((build) => (own.includes(build) ? [] : build.id))),
    );
    const [first, ...rest] = own;
    return first && { ...claim, builds: [first, ...rest] };
  }

  /**
   * Gets an atlas's page from the cache or, where this machine encodes nothing, from the team's workers. Returns false
   * if it is for this machine to build.
   */
  async obtainPage(key: string, { spec, inputs: sprites }: PageOrder, signal: AbortSignal): Promise<boolean> {
    const { store, leavesAllToTeam } = this.#parts;
    const page = { key, spec, inputs: sprites.map(({ original }) => original) };
    const inputs = sprites.map(({ original: sha256, extension, pixels }) => ({
      sha256,
      size: store.holdings.original(sha256)?.size,
      extension,
      pixels,
    }));
    const job = leavesAllToTeam && checkedJob({ key, spec, inputs });
    this.#pagesAwaited++;
    try {
      for (;;) {
        const exchange = this.#exchange;
        try {
          if (await exchange?.takeOne(page)) return true;
          if (job && exchange?.connection.canWrite) return await exchange.delegate(page, job, signal).then(() => true);
        } catch (error) {
          if (error instanceof AssetError || signal.aborted) throw error;
          if (exchange === this.#exchange) this.#handleFault(error);
        }
        if (this.#hasEnded || (!job && !this.#link.isJoining)) return false;
        this.#parts.onWaitingChanged();
        await setTimeout(PAGE_RETRY_MS, null, { signal });
      }
    } finally {
      this.#pagesAwaited--;
    }
  }

  /** For a command that is about to end: gives the team what it lacks, if it is within reach. */
  async finish(): Promise<void> {
    if (this.#link.isJoining) await once(this.#link, 'change');
    await this.#exchange?.finish();
  }

  async end(): Promise<void> {
    this.#hasEnded = true;
    this.#link.off('change', this.#followLink);
    const ended = this.#exchange?.end();
    this.#exchange = undefined;
    await ended;
  }
}
