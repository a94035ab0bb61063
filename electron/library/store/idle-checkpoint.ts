import type { Connection } from './connection.ts';

const SOON_MS = 20;
const RETRY_MS = 500;

/** Whenever a portable library is idle, its one file must be the whole of it, with nothing left in the log beside it. */
export class IdleCheckpoint {
  readonly #db: Connection;
  readonly #isIdle: () => boolean;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Connection, isIdle: () => boolean) {
    this.#db = db;
    this.#isIdle = isIdle;
  }

  /** Call after any change. */
  schedule(delay = SOON_MS): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#isIdle() && this.#tryNow()) || this.schedule(RETRY_MS), delay).unref();
  }

  #tryNow(): boolean {
    try {
      return this.#db.checkpoint();
    } catch {
      // The drive is full or away, which the next write reports.
      return false;
    }
  }

  /** Closing does the same only for the last program to leave. */
  close(): void {
    clearTimeout(this.#timer);
    this.#tryNow();
  }
}
