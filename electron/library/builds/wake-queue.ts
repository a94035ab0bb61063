export const QUEUE_SLOTS = 64;

/** Hints that an asset is pending. Losing one costs nothing but its place in line: the database has the truth. */
export class WakeQueue {
  #ids: number[] = [];
  #drops = 0;
  #isStopped = false;

  get length(): number {
    return this.#ids.length;
  }

  /** Never blocks or throws. One that goes `first` pushes the last out of a full queue. */
  wake(id: number, first = false): void {
    if (this.#isStopped || !Number.isSafeInteger(id) || id < 1) return;
    if (first) this.#ids = [id, ...this.#ids.filter((other) => other !== id)];
    else this.#ids.push(id);
    if (this.#ids.length <= QUEUE_SLOTS) return;
    this.#ids.pop();
    this.#drops++;
  }

  take(): number | undefined {
    return this.#ids.shift();
  }

  /** The drops since this was last called. */
  takeDrops(): number {
    const drops = this.#drops;
    this.#drops = 0;
    return drops;
  }

  stop(): void {
    this.#isStopped = true;
    this.#ids = [];
  }
}
