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
  #isReady = false;

  constructor() {
    this.#thread.on('message', (message: Uint8Array | 'ready') => {
      if (message === 'ready') this.#isReady = true;
      else this.#inHand.shift()!.resolve(message);
      if (this.#inHand.length === 0) this.#thread.unref();
    });
    this.#thread.on('error', (error) => {
      console.error(error);
      this.#isReady = false;
      for (const { reject } of this.#inHand.splice(0)) reject(error);
    });
  }

  get hasRoom(): boolean {
    return this.#isReady && this.#inHand.length < BATCHES_IN_HAND;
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
export function startHelpers(): void {
  while (helpers.length < spare.cores) helpers.push(new Helper());
}

export function freeHelper(): Helper | undefined {
  return helpers.find((helper, index) => index < spare.cores && helper.hasRoom);
}
