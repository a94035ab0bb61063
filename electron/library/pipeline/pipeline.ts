import { rmSync, statSync, writeFileSync } from 'node:fs';
import { MiB } from '../../../shared/numbers.ts';
import type { Vault } from '../blobs/vault.ts';
import { codeOf, explainStorageFault } from '../faults.ts';
import { freeBytesIn } from '../files.ts';
import type { Session } from '../session.ts';
import type { Store } from '../store/store.ts';
import { Dispatcher } from './dispatcher.ts';
import { RETRY_DELAYS_MS } from './retry-policy.ts';
import type { WorkerPool } from './worker-pool.ts';

export interface PipelineParts {
  store: Store;
  session: Session;
  vault: Vault;
  pool: WorkerPool;
  retryDelays?: number[];
  onChange(): void;
  onError(id: number): void;
  onResume(): void;
  log(text: string): void;
}

const TICK_MS = 500;
const TICKS_BEFORE_FIRST_PROBE = 2;
const MOST_TICKS_BEFORE_PROBE = 60;
const ROOM_TO_RESUME = 4 * MiB;

/** When work may run: started, not paused, and not stalled by a fault of the library itself. Polling is the truth. */
export class Pipeline {
  readonly dispatcher: Dispatcher;
  readonly #parts: PipelineParts;
  #state: 'idle' | 'started' | 'stopped' = 'idle';
  #isPaused = false;
  #stall: { message: string; ticksToProbe: number; freeBytes: number | null } | null = null;
  #stallsInARow = 0;
  #outsideVersion: number | undefined;
  #clock: NodeJS.Timeout | undefined;

  constructor(parts: PipelineParts) {
    this.#parts = parts;
    this.dispatcher = new Dispatcher({
      ...parts,
      retryDelays: parts.retryDelays ?? RETRY_DELAYS_MS,
      mayWork: () => this.isWorking,
      onFault: (error) => this.stallOn(error),
      onVerdict: ({ claim, failure }, verdict) => {
        if (verdict === 'done') this.#stallsInARow = 0;
        if (failure && verdict !== 'overtaken') parts.log(`${claim.name}: ${failure.code}: ${failure.message}`);
        if (verdict === 'error') parts.onError(claim.id);
      },
    });
  }

  get isWorking(): boolean {
    return this.#state === 'started' && !this.#isPaused && !this.#stall;
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  get stall(): string | null {
    return this.#stall?.message ?? null;
  }

  start(): void {
    if (this.#state !== 'idle') return;
    this.#state = 'started';
    this.#clock = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.dispatcher.look();
    this.#parts.onChange();
  }

  /** Assets stay pending, and work resumes by itself once the library can be written again. */
  stallOn(error: unknown): void {
    if (this.#state === 'stopped' || this.#stall) return;
    const ticksToProbe = Math.min(MOST_TICKS_BEFORE_PROBE, TICKS_BEFORE_FIRST_PROBE * 2 ** this.#stallsInARow++);
    const isFull = /ENOSPC|SQLITE_FULL/.test(codeOf(error));
    this.#stall = { message: explainStorageFault(error), ticksToProbe, freeBytes: isFull ? this.#freeBytes() : null };
    this.#parts.log(`Work is paused: ${error instanceof Error ? error.stack : String(error)}`);
    this.#parts.onChange();
  }

  #freeBytes(): number {
    try {
      return freeBytesIn(this.#parts.store.folder);
    } catch {
      return 0;
    }
  }

  #tick(): void {
    const { store, session, onChange } = this.#parts;
    if (this.#stall) {
      // A full disk is tried again as soon as it has gained room, and otherwise ever more rarely.
      const hasGainedRoom = this.#freeBytes() > (this.#stall.freeBytes ?? Infinity) + ROOM_TO_RESUME;
      if (--this.#stall.ticksToProbe <= 0 || hasGainedRoom) this.#tryToResume();
      return;
    }
    try {
      store.db.assertInPlace();
      const version = store.db.outsideVersion();
      const hasChanged = version !== this.#outsideVersion;
      this.#outsideVersion = version;
      if (hasChanged) onChange();
      else if (!store.catalogue.hasPending()) return;
      session.clearDead();
      this.dispatcher.look();
    } catch (error) {
      this.stallOn(error);
    }
  }

  #tryToResume(): void {
    const { store, session, vault, onChange, onResume, log } = this.#parts;
    try {
      statSync(store.db.path);
      vault.assertRoomFor(0);
      store.db.reopen();
      session.renew();
      // The database may take a write where a new file would be refused.
      const probe = session.scratchFile();
      try {
        writeFileSync(probe, 'probe');
      } finally {
        rmSync(probe, { force: true });
      }
    } catch {
      return;
    }
    this.#stall = null;
    log('Work has resumed.');
    this.dispatcher.look();
    onChange();
    onResume();
  }

  stop(): void {
    this.#state = 'stopped';
    clearInterval(this.#clock);
    this.dispatcher.stop();
  }
}
