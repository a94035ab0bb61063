import { rmSync, statSync, writeFileSync } from 'node:fs';
import { MiB } from '../../../shared/numbers.ts';
import { DriveFault, driveProblemOf, explainStorageFault } from '../disk/faults.ts';
import { freeBytesIn } from '../disk/files.ts';
import type { Store } from '../store/store.ts';
import { RETRY_DELAYS_MS } from './outcome.ts';
import { Scheduler, type SchedulerParts } from './scheduler.ts';

export interface SupervisorParts extends Pick<SchedulerParts, 'session' | 'vault' | 'pool' | 'planner' | 'onProgress'> {
  store: SchedulerParts['store'] & Pick<Store, 'folder' | 'catalogue'>;
  retryDelays?: number[];
  onChange(): void;
  onError(id: number): void;
  /** The hashes of what a job of this program has made. */
  onMade(hashes: string[]): void;
  onResume(): void;
  log(text: string): void;
}

const TICK_MS = 500;
const TICKS_BEFORE_FIRST_PROBE = 2;
const MOST_TICKS_BEFORE_PROBE = 60;
const TICKS_BEFORE_TELLING = 10;
const ROOM_TO_RESUME = 4 * MiB;

/** When work may run: started, not paused, and not stalled by a fault of the library itself. Polling is the truth. */
export class Supervisor {
  readonly scheduler: Scheduler;
  readonly #parts: SupervisorParts;
  #phase: 'idle' | 'started' | 'stopped' = 'idle';
  #isPaused = false;
  #stall: { message: string; ticksToProbe: number; freeBytes: number | null } | null = null;
  #stallsInARow = 0;
  #outsideVersion: number | undefined;
  #ticksHeldUp = 0;
  #clock: NodeJS.Timeout | undefined;
  #isTicking = false;

  constructor(parts: SupervisorParts) {
    this.#parts = parts;
    this.scheduler = new Scheduler({
      ...parts,
      retryDelays: parts.retryDelays ?? RETRY_DELAYS_MS,
      state: () => (this.#phase !== 'started' || this.#stall ? 'off' : this.#isPaused ? 'paused' : 'working'),
      onFault: (error) => this.stallOn(error),
      onCommitted: ({ claim, failure, failed, made }, assets) => {
        parts.onMade(made.map(({ content }) => content.sha256));
        const cause = failure ?? failed[0]?.failure;
        if (!cause) return void (this.#stallsInARow = 0);
        parts.log(`${claim.name}: ${cause.code}: ${cause.message}`);
        for (const { id } of parts.store.catalogue.errorsAmong(assets)) parts.onError(id);
      },
    });
  }

  get isWorking(): boolean {
    return this.#phase === 'started' && !this.#isPaused && !this.#stall;
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  get stall(): string | null {
    return this.#stall?.message ?? null;
  }

  /** What another program is holding up, if anything. One that is suspended keeps its locks and its claims. */
  get waitingFor(): string | null {
    if (this.#parts.store.db.isLockedOut) return new DriveFault('locked').message;
    return this.#ticksHeldUp >= TICKS_BEFORE_TELLING ? 'Another program has claimed the work that is left.' : null;
  }

  /** Resolves once what an upgrade has made stale is pending. */
  async start(): Promise<void> {
    if (this.#phase !== 'idle') return;
    this.#phase = 'started';
    this.#clock = setInterval(() => void this.#tick(), TICK_MS);
    await this.#tick();
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.scheduler.poll();
    this.#parts.onChange();
  }

  /** Assets stay pending, and work resumes by itself once the library can be written again. */
  stallOn(error: unknown): void {
    if (this.#phase === 'stopped' || this.#stall) return;
    const ticksToProbe = Math.min(MOST_TICKS_BEFORE_PROBE, TICKS_BEFORE_FIRST_PROBE * 2 ** this.#stallsInARow++);
    const freeBytes = driveProblemOf(error) === 'full' ? this.#freeBytes() : null;
    this.#stall = { message: explainStorageFault(error), ticksToProbe, freeBytes };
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

  async #tick(): Promise<void> {
    if (this.#isTicking) return;
    this.#isTicking = true;
    try {
      if (!this.#stall) return await this.#checkLibrary();
      // A full disk is tried again as soon as it has gained room, and otherwise ever more rarely.
      const hasGainedRoom = this.#freeBytes() > (this.#stall.freeBytes ?? Infinity) + ROOM_TO_RESUME;
      if (--this.#stall.ticksToProbe <= 0 || hasGainedRoom) await this.#tryToResume();
    } catch (error) {
      this.stallOn(error);
    } finally {
      this.#isTicking = false;
    }
  }

  async #checkLibrary(): Promise<void> {
    const { store, session, planner, onChange } = this.#parts;
    store.db.assertInPlace();
    const version = store.db.outsideVersion();
    const hasChanged = version !== this.#outsideVersion;
    this.#outsideVersion = version;
    const isHeldUp = !hasChanged && this.scheduler.isIdle && store.claims.anyHeld();
    const waitedFor = this.waitingFor;
    this.#ticksHeldUp = isHeldUp ? this.#ticksHeldUp + 1 : 0;
    if (hasChanged || waitedFor !== this.waitingFor) onChange();
    if (planner.isForOtherEncoders()) await store.db.write(() => planner.adoptEncoders());
    if (!hasChanged && !store.catalogue.hasPending() && this.scheduler.isIdle) return;
    await session.clearDead();
    this.scheduler.poll();
  }

  async #tryToResume(): Promise<void> {
    const { store, session, vault, onChange, onResume, log } = this.#parts;
    try {
      statSync(store.db.path);
      vault.assertRoomFor(0);
      store.db.reopen();
      await session.renew();
      // The database may take a write where a new file would be refused.
      const probe = await session.scratchFile();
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
    this.scheduler.poll();
    onChange();
    onResume();
  }

  stop(): void {
    this.#phase = 'stopped';
    clearInterval(this.#clock);
    this.scheduler.stop();
  }
}
