import { EventEmitter, once } from 'node:events';
import { realpathSync } from 'node:fs';
import type { AssetFailure } from '../../shared/errors.ts';
import type { Activity, Counts, ExportSummary, ImportSummary, StorageMode } from '../../shared/model.ts';
import type { Recipes } from '../../shared/recipe.ts';
import { Vault } from './blobs/vault.ts';
import { Covers } from './covers.ts';
import { Edits } from './edits.ts';
import { exportAssets, type ExportOptions } from './export/export-assets.ts';
import { codeOf, explainFileFault, explainStorageFault, LibraryError } from './faults.ts';
import { Importer } from './ingest/importer.ts';
import { Watching } from './ingest/watching.ts';
import type { Parts } from './parts.ts';
import { Pictures } from './pictures.ts';
import { BatchProgress } from './pipeline/batch-progress.ts';
import { Pipeline } from './pipeline/pipeline.ts';
import { WorkerPool, type PoolOptions } from './pipeline/worker-pool.ts';
import { Session } from './session.ts';
import type { Catalogue } from './store/catalogue.ts';
import { createDatabase, holdsDatabase } from './store/database-file.ts';
import type { Games } from './store/games.ts';
import { openStore } from './store/store.ts';
import { Upkeep } from './upkeep/upkeep.ts';

export { exportLooseCovers } from './outputs/export-covers.ts';
export { hashOfFile } from './files.ts';
export { explainStorageFault, isDamagedDatabase } from './faults.ts';
export { locateLibrary, rememberLibrary, type Location } from './location.ts';
export { defaultWorkerCount } from './pipeline/worker-pool.ts';

export interface LibraryOptions extends PoolOptions {
  folder: string;
  mustExist?: boolean;
  /** For a new library only. */
  storage?: StorageMode;
  retryDelays?: number[];
}

interface LibraryEvents {
  /** Anything at all may have changed, here or in another program. Fires often. */
  change: [];
  /** This program left an asset in error. */
  failed: [id: number];
  watchedImport: [summary: ImportSummary];
}

/** One open library: all that the window and the command line call. It derives nothing until it is started. */
export class Library extends EventEmitter<LibraryEvents> {
  readonly folder: string;
  readonly isNew: boolean;
  readonly catalogue: Catalogue;
  readonly games: Games;
  readonly importer: Importer;
  readonly watching: Watching;
  readonly edits: Edits;
  readonly pictures: Pictures;
  readonly covers: Covers;
  readonly upkeep: Upkeep;
  readonly #parts: Parts;
  readonly #batch = new BatchProgress();
  #lastCounts: Counts & { trash: number };
  #closed: Promise<void> | undefined;

  static async open(options: LibraryOptions): Promise<Library> {
    try {
      const exists = holdsDatabase(options.folder);
      if (!exists && options.mustExist) throw new LibraryError('There is no library there.');
      const isNew = !exists && (await createDatabase(options.folder, options.storage ?? 'fs'));
      return new Library(options, isNew);
    } catch (error) {
      const reason = /^E(EXIST|NOTDIR)/.test(codeOf(error)) ? explainFileFault(error) : explainStorageFault(error);
      throw new LibraryError(`Cannot open the library at ${options.folder}. ${reason}`, { cause: error });
    }
  }

  private constructor(options: LibraryOptions, isNew: boolean) {
    super();
    this.folder = realpathSync.native(options.folder);
    this.isNew = isNew;
    // Each import that is being followed to its end listens for changes.
    this.setMaxListeners(0);
    const log = options.log ?? ((): void => {});
    // Later, so that a listener can neither run inside the writer's call nor make it fail.
    const onChange = (): void => queueMicrotask(() => this.#closed ?? this.emit('change'));
    const store = openStore(this.folder, onChange);
    const session = new Session(store);
    const base = { store, session, onChange, vault: new Vault(store, session), pool: new WorkerPool(options) };
    const pipeline = new Pipeline({
      ...base,
      log,
      retryDelays: options.retryDelays,
      onError: (id) => this.emit('failed', id),
      onResume: () => this.watching.rescan(),
    });
    const parts = (this.#parts = { ...base, pipeline });
    this.catalogue = store.catalogue;
    this.games = store.games;
    this.importer = new Importer(parts);
    const onImport = (summary: ImportSummary): void => void this.emit('watchedImport', summary);
    this.watching = new Watching(store, { importer: this.importer, libraryFolder: this.folder, onImport, log });
    this.edits = new Edits(parts);
    this.pictures = new Pictures(parts);
    this.covers = new Covers(parts);
    this.upkeep = new Upkeep(parts);
    this.#lastCounts = this.counts();
  }

  /** Rescans what is pending, and keeps working until closed. */
  start(): void {
    this.#parts.pipeline.start();
  }

  /** A hint that an asset is pending. Never blocks or throws. */
  wake(id: number): void {
    this.#parts.pipeline.dispatcher.wake([id]);
  }

  setPaused(isPaused: boolean): void {
    this.#parts.pipeline.setPaused(isPaused);
  }

  setWorkers(count: number): void {
    this.#parts.pool.size = count;
    this.#parts.pipeline.dispatcher.look();
  }

  storageMode(): StorageMode {
    return this.#parts.store.settings.storage();
  }

  recipes(): Recipes {
    return this.#parts.store.settings.recipes();
  }

  counts(): Counts & { trash: number } {
    const { db, catalogue } = this.#parts.store;
    const [{ thumbnailBytes: _thumbnails, ...tallies }, since] = db.read(
      () => [catalogue.tallies(), catalogue.oldestPendingSince()] as const,
    );
    return {
      ...tallies,
      queueDrops: tallies.queueDrops + this.#parts.pipeline.dispatcher.unsavedDrops,
      oldestPendingSeconds: since === null ? null : Math.max(0, Math.floor((Date.now() - since) / 1000)),
    };
  }

  /** Answers even while the library's drive is away, with the counts last seen. */
  activity(): Activity {
    const { pipeline } = this.#parts;
    try {
      this.#lastCounts = this.counts();
    } catch (error) {
      pipeline.stallOn(error);
    }
    const batch = this.#batch.sample(this.#lastCounts, pipeline.isWorking);
    return {
      ...this.#lastCounts,
      batch,
      paused: pipeline.isPaused,
      stall: pipeline.stall,
      importing: this.importer.progress(),
    };
  }

  /** Starts work, and waits until none of these assets is pending, or none at all. Rejects if work stalls. */
  workThrough(ids?: number[]): Promise<void> {
    this.start();
    return this.#untilSettled(ids, () => {
      const { stall } = this.#parts.pipeline;
      if (stall) throw new LibraryError(`${stall} Unfinished work is still pending.`);
    });
  }

  /** Waits, through any pause, until none of these assets is pending. Returns those in error. */
  async settle(ids: number[]): Promise<AssetFailure[]> {
    await this.#untilSettled(ids);
    return this.catalogue.errorsAmong(ids);
  }

  async #untilSettled(ids: number[] | undefined, checkWaiting?: () => void): Promise<void> {
    for (const left = ids?.toReversed(); ; await once(this, 'change')) {
      while (left?.length && !this.catalogue.isPending(left.at(-1)!)) left.pop();
      if (left ? left.length === 0 : !this.catalogue.hasPending()) return;
      checkWaiting?.();
    }
  }

  export(folder: string, options: ExportOptions = {}): Promise<ExportSummary> {
    return exportAssets(this.#parts, folder, options);
  }

  /** Prompt: unfinished work is abandoned, and stays pending. */
  close(): Promise<void> {
    return (this.#closed ??= this.#shutDown());
  }

  async #shutDown(): Promise<void> {
    const { store, session, pool, pipeline } = this.#parts;
    pipeline.stop();
    await Promise.all([pool.close(), this.watching.close(), this.importer.cancel()]);
    try {
      session.end();
      session.clearDead();
    } catch {
      // The library cannot be written. The next program to open it tidies up.
    }
    store.db.close();
  }
}
