import pRetry from 'p-retry';
import type { PageOrder } from '../../../shared/atlas/pages.ts';
import { failureOf, isFaultOfFile, type Failure } from '../../../shared/errors.ts';
import { isSlow } from '../../../shared/plan/specs.ts';
import { driveProblemOf, explainStorageFault } from '../disk/faults.ts';
import type { StoredPage } from '../store/atlas-pages.ts';
import { keyOf } from '../store/builds.ts';
import { buildPage } from './page-job.ts';
import type { ProjectParts } from './parts.ts';

export interface PageListener {
  onMade(sha256: string): void;
  /** A page's job has ended, in whatever way. */
  onEnded?(): void;
}

interface Job {
  cancellation: AbortController;
  ended: Promise<void>;
  failure?: Failure;
}

/**
 * The pages that one target is waiting for. None is recorded as pending: which pages there are follows from the sprites
 * and the settings, so the next scan of those finds whatever a kill has left unmade.
 */
export class PageBuilds {
  readonly #parts: ProjectParts;
  readonly #listener: PageListener;
  readonly #jobs = new Map<string, Job>();
  readonly #running = { quick: 0, slow: 0 };
  readonly #waiting: (() => void)[] = [];
  #asked = new Set<string>();

  constructor(parts: ProjectParts, listener: PageListener) {
    this.#parts = parts;
    this.#listener = listener;
  }

  /** The page, or why it cannot be made, or nothing while it is being made. `previous` is the build that it replaces. */
  ask(order: PageOrder, previous: number | undefined): StoredPage | Failure | undefined {
    const { builds, atlasPages } = this.#parts.store;
    const key = keyOf(
      order.spec,
      order.inputs.map(({ original }) => original),
    );
    const build = builds.withKey(key);
    if (build) return atlasPages.made(build.id);
    this.#asked.add(key);
    if (!this.#jobs.has(key)) {
      const cancellation = new AbortController();
      const ended = this.#run(key, order, previous ? atlasPages.made(previous) : undefined, cancellation.signal);
      this.#jobs.set(key, { cancellation, ended });
    }
    return this.#jobs.get(key)!.failure;
  }

  /** Ends the jobs that nothing has asked for since the last time. */
  dropUnasked(): void {
    for (const [key, { cancellation }] of this.#jobs) {
      if (this.#asked.has(key)) continue;
      cancellation.abort();
      this.#jobs.delete(key);
    }
    this.#asked = new Set();
  }

  /** Waits for the jobs in hand. */
  async finish(): Promise<void> {
    await Promise.all(this.#jobs.values().map(({ ended }) => ended));
  }

  /** So that the pages that failed are tried again. */
  forgetFailures(): void {
    for (const [key, { failure }] of this.#jobs) if (failure) this.#jobs.delete(key);
  }

  /** Returns the page's hash if it was built here, and not by the team. */
  async #obtain(
    key: string,
    order: PageOrder,
    previous: StoredPage | undefined,
    signal: AbortSignal,
  ): Promise<string | null> {
    const { library, pool } = this.#parts;
    const nextChange = async (): Promise<void> => {
      await new Promise<void>((resolve) =>
        library.isPaused ? library.once('change', resolve) : this.#waiting.push(resolve),
      );
      signal.throwIfAborted();
    };
    while (library.isPaused) await nextChange();
    if (await library.team?.obtainPage(key, order, signal)) return null;
    // In the pool's own queue, pages would be out of Pause's reach, and would all go before a fresh drop.
    const pace = isSlow(order.spec) ? 'slow' : 'quick';
    while (library.isPaused || this.#running[pace] >= pool.size) await nextChange();
    this.#running[pace]++;
    try {
      return await buildPage(this.#parts, order, previous, signal);
    } finally {
      this.#running[pace]--;
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  async #run(key: string, order: PageOrder, previous: StoredPage | undefined, signal: AbortSignal): Promise<void> {
    let failure: Failure | undefined;
    try {
      // A second try does without the previous page, which may be what is damaged.
      const made = await pRetry((attempt) => this.#obtain(key, order, attempt === 1 ? previous : undefined, signal), {
        retries: 2,
        minTimeout: 100,
        shouldRetry: ({ error, attemptNumber }) =>
          !signal.aborted && (attemptNumber === 1 || !isFaultOfFile(failureOf(error, 'internal'))),
      });
      if (made) this.#listener.onMade(made);
    } catch (error) {
      if (signal.aborted) return;
      if (driveProblemOf(error)) failure = { code: 'encode-failed', message: explainStorageFault(error) };
      else if (!(await this.#rereadDamaged(order).catch(() => false))) failure = failureOf(error, 'internal');
    }
    if (signal.aborted) return;
    if (failure) this.#jobs.get(key)!.failure = failure;
    else this.#jobs.delete(key);
    this.#listener.onEnded?.();
  }

  /** A damaged original then fails as its own sprite's error, and is mended from its source like any other. */
  async #rereadDamaged({ inputs }: PageOrder): Promise<boolean> {
    const { store, vault, ledger } = this.#parts;
    const damaged: string[] = [];
    for (const { original } of inputs) if (await vault.faultOf(original)) damaged.push(original);
    if (damaged.length > 0) await ledger.change(() => store.atlasPages.forgetAnalysesOf(damaged), 'next');
    return damaged.length > 0;
  }
}
