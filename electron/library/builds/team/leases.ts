import { setTimeout } from 'node:timers/promises';
import type { TeamJob } from '../../../../shared/team/messages.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import type { Lease } from '../../executors/team/queue.ts';
import type { TeamBuilds } from '../../store/team-builds.ts';

const FAREWELL_MS = 500;

/** The team's jobs that this machine is doing itself, so that no teammate does them too. */
export class Leases {
  readonly #builds: TeamBuilds;
  readonly #connection: TeamConnection;
  readonly #byBuild = new Map<number, Lease>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(builds: TeamBuilds, connection: TeamConnection) {
    this.#builds = builds;
    this.#connection = connection;
  }

  /** False if a teammate is making the build, or has made it. */
  async take(build: number, job: TeamJob): Promise<boolean> {
    if (this.#byBuild.has(build)) return true;
    // One at a time: many at once would take every connection, and make a healthy server seem slow.
    const asked = this.#turn.then(async () => (await this.#connection.queue()).lease(job));
    this.#turn = asked.catch(() => {});
    const lease = await asked;
    if (!lease) return false;
    this.#byBuild.set(build, lease);
    // Asked after leasing, since a result is published before its job ends.
    if ((await this.#connection.cache.holds([job.key])).size === 0) return true;
    await this.#release([build]);
    return false;
  }

  async renew(): Promise<void> {
    if (this.#byBuild.size > 0) await (await this.#connection.queue()).renew([...this.#byBuild.values()]);
  }

  /** Gives back those whose results the team has, and those that this machine has stopped building. */
  async releaseSpent(): Promise<void> {
    const leased = [...this.#byBuild.keys()];
    const inHand = new Set(this.#builds.inHandAmong(leased));
    await this.#release(leased.filter((build) => !inHand.has(build)));
  }

  /** Never rejects. A lease that cannot be given back promptly runs out by itself. */
  async releaseAll(): Promise<void> {
    const released = this.#release([...this.#byBuild.keys()]).catch(() => {});
    await Promise.race([released, setTimeout(FAREWELL_MS, null, { ref: false })]);
  }

  async #release(builds: number[]): Promise<void> {
    const leases = builds.flatMap((build) => this.#byBuild.get(build) ?? []);
    for (const build of builds) this.#byBuild.delete(build);
    if (leases.length > 0) await (await this.#connection.queue()).release(leases);
  }
}
