import type { Store } from '../store/store.ts';
import type { Planner } from './planner.ts';
import type { Scheduler } from './scheduler.ts';

interface LedgerParts {
  store: Pick<Store, 'db' | 'builds' | 'catalogue' | 'holdings'>;
  planner: Planner;
  scheduler: Scheduler;
}

/** The one way to change what is owed: commit first, and wake the workers after. */
export class Ledger {
  readonly planner: Planner;
  readonly #store: LedgerParts['store'];
  readonly #scheduler: Scheduler;

  constructor({ store, planner, scheduler }: LedgerParts) {
    this.planner = planner;
    this.#store = store;
    this.#scheduler = scheduler;
  }

  /** `edit` returns the assets that it changed, which are planned again. So does this. */
  async change(edit: () => number[], turn: Turn = 'first'): Promise<number[]> {
    const ids = await this.#store.db.write(() => {
      const changed = edit();
      this.planner.replan(changed);
      return changed;
    });
    this.wake(ids, turn);
    return ids;
  }

  /** Hints that assets may be pending. Never blocks or throws. */
  wake(ids: number[], turn: Turn): void {
    if (turn === 'backlog') return this.#scheduler.poll();
    if (turn === 'next') return this.#scheduler.wake(ids);
    this.#scheduler.wakeFirst(ids, turn === 'first' ? undefined : turn.firstSince);
  }

  /** Puts those that are pending ahead of the backlog. They were woken already, so this drops nothing. */
  hurry(ids: number[]): void {
    this.#scheduler.favour(ids.filter((id) => this.#store.catalogue.isPending(id)));
  }

  /** Forgets a damaged variant and makes its assets pending, in one step. */
  rebuild(sha256: string): Promise<number[]> {
    return this.change(() => this.#store.builds.discard(sha256), 'next');
  }

  /** Call in the transaction that stores an original again. Returns the assets that had failed for the lack of it. */
  retryMended(sha256: string): number[] {
    const failed = this.#store.holdings.failedOver(sha256);
    return failed.length > 0 ? this.planner.retry(failed) : [];
  }
}

/** A place in line. With `firstSince`, all that became pending from then on goes before the backlog too. */
export type Turn = 'first' | 'next' | 'backlog' | { firstSince: number };
