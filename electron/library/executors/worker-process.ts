import { fork, type ChildProcess } from 'node:child_process';
import {
  OVER_ALLOWANCE,
  type CoreGrant,
  type JobProgress,
  type JobReply,
  type JobRequest,
} from '../../../shared/tasks.ts';

export interface Death {
  code: 'worker-crashed' | 'out-of-memory';
  /** False where it never got as far as taking work. */
  hadStarted: boolean;
  detail: string;
}

interface Listener {
  reply(reply: JobReply): void;
  progress(progress: JobProgress): void;
  died(death: Death): void;
  log(text: string): void;
}

/** When the whole program is being killed, a worker may go a moment before its parent. That is no asset's fault. */
const DEATH_GRACE_MS = 150;

/** One child process. It reports its death once, unless it was killed from here. */
export class WorkerProcess {
  readonly exited: Promise<void>;
  readonly #child: ChildProcess;
  #unsent: (JobRequest | CoreGrant)[] | null = [];
  #isKilled = false;

  constructor(script: string, listener: Listener) {
    this.#child = fork(script, [String(process.pid)], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // V8 would otherwise double a worker's memory over a long run, for no gain.
      execArgv: ['--min-semi-space-size=8', '--max-semi-space-size=8'],
      // glibc otherwise gives each of sharp's threads a heap of its own, and returns none of them.
      env: {
        ...process.env,
        ELECTRON_RUN_AS_NODE: '1',
        MALLOC_ARENA_MAX: '2',
        // Reuses buffers of up to 32 MiB instead of faulting each in afresh. An idle worker exits, which returns them.
        GLIBC_TUNABLES: 'glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=134217728',
        // Where this is set, Node parses every root certificate at start-up, and a worker never connects to anything.
        NODE_EXTRA_CA_CERTS: undefined,
        // It reads strangers' files, and has no use for the team's password.
        ARTKILN_TEAM: undefined,
        PGPASSWORD: undefined,
      },
    });
    let lastWords = '';
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      lastWords = (lastWords + text).slice(-2000);
      listener.log(text.trimEnd());
    });
    this.#child.on('message', (message: JobReply | JobProgress | 'ready') => {
      if (message === 'ready') this.#start();
      else if (this.#isKilled) return;
      else if ('fraction' in message) listener.progress(message);
      else listener.reply(message);
    });
    this.exited = new Promise((resolve) => {
      this.#child.on('exit', () => resolve());
      this.#child.on('error', (error) => {
        lastWords += error.message;
        if (this.#child.pid === undefined) resolve();
      });
    });
    void this.exited.then(() => {
      if (this.#isKilled) return;
      setTimeout(() => this.#isKilled || listener.died(this.#deathFrom(lastWords)), DEATH_GRACE_MS);
    });
  }

  get hasStarted(): boolean {
    return this.#unsent === null;
  }

  /** True a moment before its death is reported. */
  get isGone(): boolean {
    return (this.#child.exitCode ?? this.#child.signalCode) !== null;
  }

  #deathFrom(lastWords: string): Death {
    const isMemory = lastWords.includes(OVER_ALLOWANCE) || /out of memory|bad_alloc/i.test(lastWords);
    const ending = this.#child.signalCode ?? `exit code ${this.#child.exitCode}`;
    const hadStarted = this.hasStarted;
    const detail = hadStarted ? ending : (/^\w*Error.*/m.exec(lastWords)?.[0] ?? ending);
    return { code: isMemory ? 'out-of-memory' : 'worker-crashed', hadStarted, detail };
  }

  #start(): void {
    const unsent = this.#unsent ?? [];
    this.#unsent = null;
    for (const request of unsent) this.send(request);
  }

  send(request: JobRequest | CoreGrant): void {
    if (this.#unsent) this.#unsent.push(request);
    // A failed send means that it is dying, which is reported by itself.
    else this.#child.send(request, () => {});
  }

  kill(): void {
    this.#isKilled = true;
    this.#child.kill('SIGKILL');
  }
}
