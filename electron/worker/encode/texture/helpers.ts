import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { spare } from '../../cores.ts';
import type { BlockSettings, Texels } from './encode-blocks.ts';

/** Enough to keep one busy while the main thread is deep in a batch of its own. */
const BATCHES_IN_HAND = 4;

/** A thread with an encoder of its own. */
class Helper {
  readonly #thread = new Worker(join(import.meta.dirname, `texture-thread${extname(import.meta.filename)}`), {
    execArgv: [],
  });
  readonly #inHand: PromiseWithResolvers<Uint8Array>[] = [];
  #state: 'starting' | 'ready' | 'failed' = 'starting';

  constructor() {
    this.#thread.on('message', (message: Uint8Array | 'ready') => {
      if (message === 'ready') this.#state = 'ready';
      else this.#inHand.shift()!.resolve(message);
      if (this.#inHand.length === 0) this.#thread.unref();
    });
    this.#thread.on('error', (error) => {
      console.error(error);
      this.#state = 'failed';
      for (const { reject } of this.#inHand.splice(0)) reject(error);
    });
  }

  takes(mayQueue: boolean): boolean {
    return mayQueue ? this.#state !== 'failed' : this.#state === 'ready' && this.#inHand.length < BATCHES_IN_HAND;
  }

  get backlog(): number {
    return this.#inHand.length;
  }

  encode(texels: Texels, settings: BlockSettings): Promise<Uint8Array> {
    this.#inHand.push(Promise.withResolvers());
    this.#thread.ref();
    this.#thread.postMessage([texels, settings]);
    return this.#inHand.at(-1)!.promise;
  }
}

const helpers: Helper[] = [];

/** They take a quarter of a second to start, and last as long as the process. */
export function startHelpers(most = Infinity): void {
  while (helpers.length < Math.min(most, spare.cores)) helpers.push(new Helper());
}

/** With `mayQueue`, one that is busy or still starting will do. */
export function freeHelper(mayQueue: boolean): Helper | undefined {
  const allowed = helpers.slice(0, spare.cores).filter((helper) => helper.takes(mayQueue));
  return allowed.sort((a, b) => a.backlog - b.backlog)[0];
}
