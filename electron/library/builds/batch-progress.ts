import type { Activity, Counts } from '../../../shared/model.ts';

const SECONDS_BEFORE_ESTIMATE = 1.5;

/** Follows a run of work from the counts alone, so that it includes what other programs do. */
export class BatchProgress {
  #finished = 0;
  #seconds = 0;
  #last: { settled: number; at: number; wasWorking: boolean } | undefined;

  /** `partlyDone` is the sum of how far the running encodes have come. */
  sample({ pending, done, error }: Counts, isWorking: boolean, partlyDone = 0): Activity['batch'] {
    if (pending === 0) {
      this.#finished = this.#seconds = 0;
      this.#last = undefined;
      return null;
    }
    const now = { settled: done + error, at: performance.now(), wasWorking: isWorking };
    const last = this.#last ?? now;
    this.#last = now;
    this.#finished += Math.max(0, now.settled - last.settled);
    if (last.wasWorking) this.#seconds += (now.at - last.at) / 1000;
    const finished = this.#finished + Math.min(partlyDone, pending);
    const total = this.#finished + pending;
    const canEstimate = isWorking && finished > 0 && this.#seconds > SECONDS_BEFORE_ESTIMATE;
    return {
      fraction: finished / total,
      secondsLeft: canEstimate ? Math.ceil(((total - finished) * this.#seconds) / finished) : null,
    };
  }
}
