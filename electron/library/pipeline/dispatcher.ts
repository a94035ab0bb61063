import { AssetError, failureOf } from '../../../shared/errors.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Recipes } from '../../../shared/recipe.ts';
import type { Vault } from '../blobs/vault.ts';
import type { Session } from '../session.ts';
import type { Claim } from '../store/claims.ts';
import type { Store } from '../store/store.ts';
import { recordOutcome, type Outcome, type Verdict } from './outcome.ts';
import { QUEUE_SLOTS, WakeQueue } from './wake-queue.ts';
import { loadOf, type WorkerPool } from './worker-pool.ts';

export interface DispatcherParts {
  store: Store;
  session: Session;
  vault: Vault;
  pool: WorkerPool;
  retryDelays: number[];
  mayWork(): boolean;
  onVerdict(outcome: Outcome, verdict: Verdict): void;
  /** Something failed that is no asset's fault. */
  onFault(error: unknown): void;
}

/** Results wait this long for company, since a commit costs much the same for one as for a hundred. */
const COMMIT_GATHER_MS = 100;
const MOST_UNCOMMITTED = 256;
const MOST_UNCOMMITTED_BYTES = 128 * MiB;
const AVIF_PATIENCE = 6;

const bytesIn = (outcomes: Outcome[]): number =>
  sum(outcomes.flatMap(({ made }) => made.map(({ content }) => content.size)));

/** Turns pending rows into done ones: claims for free workers, wake-ups first and then the backlog, and commits results. */
export class Dispatcher {
  readonly #parts: DispatcherParts;
  readonly #queue = new WakeQueue();
  #favoured: number[] = [];
  #finished: Outcome[] = [];
  #isCommitting = false;
  #stopGathering = (): void => {};
  #isPumpDue = false;
  #unsavedDrops = 0;
  #load = 0;
  /** A wake-up that may start at once, although every worker is busy. */
  #express: number | undefined;
  #isExpressBusy = false;
  /** The backlog from this time on was just dropped by the user, and goes before the rest. */
  #favouredSince: number | undefined;

  constructor(parts: DispatcherParts) {
    this.#parts = parts;
  }

  wake(ids: number[]): void {
    for (const id of ids) this.#queue.wake(id);
    this.#unsavedDrops += this.#queue.takeDrops();
    this.look();
  }

  /** For what the user has just dropped or selected. */
  wakeFirst(ids: number[], favouredSince?: number): void {
    for (const id of ids.slice(0, QUEUE_SLOTS).reverse()) this.#queue.wake(id, true);
    this.#express = ids[0] ?? this.#express;
    this.#favouredSince = favouredSince ?? this.#favouredSince;
    this.wake(ids.slice(QUEUE_SLOTS));
  }

  /** For what the user is looking at. It takes no slot of the queue. */
  favour(ids: number[]): void {
    this.#favoured = ids;
    this.#express = ids[0] ?? this.#express;
    this.look();
  }

  get unsavedDrops(): number {
    return this.#unsavedDrops;
  }

  /** Apart from waking, which must not wait for the write lock. */
  #saveDrops(): void {
    if (this.#unsavedDrops === 0) return;
    const { store, onFault } = this.#parts;
    try {
      store.db.write(() => store.claims.countDrops(this.#unsavedDrops));
      this.#unsavedDrops = 0;
    } catch (error) {
      onFault(error);
    }
  }

  /** Sees whether there is work for a free worker. Cheap, and safe to call at any time. */
  look(): void {
    if (this.#isPumpDue) return;
    this.#isPumpDue = true;
    setImmediate(() => {
      this.#isPumpDue = false;
      this.#saveDrops();
      try {
        if (this.#parts.mayWork()) this.#pump();
      } catch (error) {
        this.#parts.onFault(error);
      }
    });
  }

  #pump(): void {
    const { store, session, pool } = this.#parts;
    const isBackedUp = this.#finished.length >= MOST_UNCOMMITTED || bytesIn(this.#finished) >= MOST_UNCOMMITTED_BYTES;
    // Waiting for half a worker's room lets small files be claimed several to a commit.
    const hasRoom = !isBackedUp && pool.size - this.#load >= 0.5;
    const express = hasRoom || this.#isExpressBusy ? undefined : this.#express;
    this.#express = undefined;
    if (!hasRoom && !express) return;
    if (this.#queue.length === 0 && !store.claims.anyClaimable()) return;

    const owner = session.id();
    const [claims, recipes] = store.db.write((): [Claim[], Recipes] => {
      const taken = express
        ? [store.claims.claim(owner, express)].filter((claim) => !!claim)
        : this.#claimFor(owner, pool.size - this.#load);
      return [taken, store.settings.recipes()];
    });
    for (const claim of claims) void this.#derive(claim, recipes, !!express);
  }

  #claimFor(owner: string, room: number): Claim[] {
    const taken: Claim[] = [];
    for (let claim; room > 0 && (claim = this.#claimNext(owner)); room -= loadOf(claim.size)) taken.push(claim);
    return taken;
  }

  #claimNext(owner: string): Claim | undefined {
    const { claims } = this.#parts.store;
    for (let id; (id = this.#favoured.shift() ?? this.#queue.take());) {
      const claim = claims.claim(owner, id);
      if (claim) return claim;
    }
    return (
      (this.#favouredSince !== undefined && claims.claimOldest(owner, this.#favouredSince)) || claims.claimOldest(owner)
    );
  }

  async #derive(claim: Claim, recipes: Recipes, urgent: boolean): Promise<void> {
    const { store, session, vault, pool, onFault } = this.#parts;
    const load = urgent ? 0 : loadOf(claim.size);
    this.#load += load;
    this.#isExpressBusy ||= urgent;
    try {
      const order = {
        role: claim.role,
        recipes,
        have: [...store.variants.of(claim.sha256).keys()],
        scratch: session.scratchFolder(),
      };
      const patience = Object.values(recipes).some(({ format }) => format === 'avif') ? AVIF_PATIENCE : 1;
      const options = { fileSize: claim.size, urgent, patience, alone: claim.strikes > 0 };
      const derived = await vault.lend(claim, (content) =>
        pool.run('derive', { ...order, source: { name: claim.name, content } }, options),
      );
      this.#finished.push({ claim, ...derived });
    } catch (error) {
      if (error instanceof AssetError) this.#finished.push({ claim, made: [], failure: failureOf(error, error.code) });
      else onFault(error);
    }
    this.#load -= load;
    if (urgent) this.#isExpressBusy = false;
    this.look();
    if (!this.#isCommitting) void this.#commit();
    // Nobody should wait for company: not the user, and not the last of a batch.
    if (urgent || this.#load === 0) this.#stopGathering();
  }

  #gather(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, COMMIT_GATHER_MS);
      this.#stopGathering = () => resolve(clearTimeout(timer));
    });
  }

  async #commit(): Promise<void> {
    const { store, vault, retryDelays, onVerdict, onFault } = this.#parts;
    this.#isCommitting = true;
    while (this.#finished.length > 0) {
      if (this.#load > 0) await this.#gather();
      const outcomes = this.#finished.splice(0);
      const contents = outcomes.flatMap(({ made }) => made.map(({ content }) => content));
      try {
        const verdicts = await vault.put(contents, () =>
          outcomes.map((outcome) => recordOutcome(store, outcome, retryDelays)),
        );
        outcomes.forEach((outcome, index) => onVerdict(outcome, verdicts[index]!));
      } catch (error) {
        onFault(error);
      }
      this.look();
    }
    this.#isCommitting = false;
  }

  stop(): void {
    this.#queue.stop();
    this.#saveDrops();
    this.#finished = [];
  }
}
