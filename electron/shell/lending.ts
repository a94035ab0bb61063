import { powerMonitor } from 'electron';
import type { TeamWorker } from '../library/library.ts';
import { log } from './log.ts';

const IDLE_SECONDS = 5 * 60;
const CHECK_MS = 1000;

/** Runs a worker for the team while nobody uses this machine, it is plugged in, and it has no work of its own. */
export class Lending {
  readonly #clock: NodeJS.Timeout;
  #worker: TeamWorker | undefined;
  /** It failed at lending, and rests until the user has been back. */
  #isUnfit = false;

  constructor(startWorker: () => TeamWorker, isFree: () => boolean) {
    this.#clock = setInterval(() => {
      const isIdle = powerMonitor.getSystemIdleTime() >= IDLE_SECONDS;
      this.#isUnfit &&= isIdle;
      if (!isIdle || this.#isUnfit || powerMonitor.isOnBatteryPower() || !isFree()) return void this.#rest();
      this.#worker ??= startWorker().on('fault', (error) => {
        log.warn('This machine cannot build for the team.', error);
        this.#isUnfit = true;
        void this.#rest();
      });
    }, CHECK_MS);
  }

  get isWorking(): boolean {
    return !!this.#worker;
  }

  async #rest(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.stop();
  }

  stop(): Promise<void> {
    clearInterval(this.#clock);
    return this.#rest();
  }
}
