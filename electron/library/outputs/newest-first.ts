import { LibraryError } from '../disk/faults.ts';

const AT_ONCE = 2;
const MOST_WAITING = 12;

/** Someone stepping through pictures wants the last one asked for. Those far behind it are given up. */
export class NewestFirst {
  readonly #waiting: { start(): void; giveUp(error: Error): void }[] = [];
  #running = 0;

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#running < AT_ONCE) this.#running++;
    else {
      if (this.#waiting.length >= MOST_WAITING)
        this.#waiting.shift()?.giveUp(new LibraryError('A newer preview took its place.'));
      await new Promise<void>((start, giveUp) => this.#waiting.push({ start, giveUp }));
    }
    try {
      return await work();
    } finally {
      const next = this.#waiting.pop();
      if (next) next.start();
      else this.#running--;
    }
  }
}
