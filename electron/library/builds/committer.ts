import { failureOf } from '../../../shared/errors.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import { driveProblemOf } from '../disk/faults.ts';
import { failedOutcome, recordOutcome, type Outcome, type OutcomeParts } from './outcome.ts';

export interface CommitterParts extends OutcomeParts {
  vault: Vault;
  /** `assets` are those that were waiting for it. */
  onCommitted(outcome: Outcome, assets: number[]): void;
  onDriveFault(error: unknown): void;
}

/** Results are batched for this long, since a commit costs much the same for one as for a hundred. */
const BATCHING_MS = 100;
const MOST_UNCOMMITTED = 256;
const MOST_UNCOMMITTED_BYTES = 128 * MiB;

const contentsOf = (outcomes: Outcome[]): Content[] =>
  outcomes.flatMap(({ made }) => made.map(({ content }) => content));

/** Stores finished jobs' bytes and then their rows, a batch at a time. */
export class Committer {
  readonly #parts: CommitterParts;
  #waiting: Outcome[] = [];
  #isCommitting = false;
  #isDue = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: CommitterParts) {
    this.#parts = parts;
  }

  get isIdle(): boolean {
    return !this.#isCommitting && this.#waiting.length === 0;
  }

  get isBackedUp(): boolean {
    const bytes = sum(contentsOf(this.#waiting).map(({ size }) => size));
    return this.#waiting.length >= MOST_UNCOMMITTED || bytes >= MOST_UNCOMMITTED_BYTES;
  }

  add(outcome: Outcome): void {
    this.#waiting.push(outcome);
    this.#timer ??= setTimeout(() => this.flush(), BATCHING_MS);
  }

  /** Commits without waiting for the batch to fill. */
  flush(): void {
    this.#timer = void clearTimeout(this.#timer);
    this.#isDue = true;
    if (!this.#isCommitting) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isCommitting = true;
    while (this.#isDue && this.#waiting.length > 0) {
      this.#isDue = false;
      const batch = this.#waiting.splice(0);
      await this.#commit(batch);
      await discardFiles(contentsOf(batch));
    }
    this.#isCommitting = this.#isDue = false;
  }

  /** What spoils a batch is found by committing each alone, so that it costs only itself. */
  async #commit(batch: Outcome[]): Promise<void> {
    const { vault, onCommitted, onDriveFault } = this.#parts;
    try {
      const assets = await vault.put(contentsOf(batch), () =>
        batch.map((outcome) => recordOutcome(this.#parts, outcome)),
      );
      batch.forEach((outcome, index) => onCommitted(outcome, assets[index]!));
    } catch (error) {
      const problem = driveProblemOf(error);
      const [first] = batch as [Outcome];
      if (batch.length > 1 && (!problem || problem === 'full'))
        for (const outcome of batch) await this.#commit([outcome]);
      else if (problem || first.failure?.code === 'internal') onDriveFault(error);
      else await this.#commit([failedOutcome(first.claim, failureOf(error, 'internal'))]);
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#waiting = [];
  }
}
