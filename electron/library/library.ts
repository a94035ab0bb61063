import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { AssetFailure } from '../../shared/errors.ts';
import type { Activity, Counts, ExportSummary, ImportSummary, StorageMode } from '../../shared/model.ts';
import { sum } from '../../shared/numbers.ts';
import type { Recipes } from '../../shared/recipe.ts';
import { Vault } from './blobs/vault.ts';
import { BatchProgress } from './builds/batch-progress.ts';
import { Ledger } from './builds/ledger.ts';
import { RETRY_DELAYS_MS } from './builds/outcome.ts';
import { Planner } from './builds/planner.ts';
import { Supervisor } from './builds/supervisor.ts';
import type { Membership } from './builds/team/membership.ts';
import type { TeamParts } from './builds/team/parts.ts';
import type { Team } from './builds/team/team.ts';
import { codeOf, driveProblemOf, explainFileFault, explainStorageFault, LibraryError } from './disk/faults.ts';
import { WorkerPool, type PoolOptions } from './executors/worker-pool.ts';
import { Covers } from './outputs/covers.ts';
import { exportAssets, type ExportOptions } from './outputs/export-assets.ts';
import { ExportedFiles } from './outputs/exported-files.ts';
import { Pictures } from './outputs/pictures.ts';
import type { ProjectParts } from './projects/parts.ts';
import type { Project, ProjectOptions } from './projects/project.ts';
import { Edits } from './sources/edits.ts';
import { Importer } from './sources/importer.ts';
import { Roots } from './sources/roots.ts';
import { Watching } from './sources/watching.ts';
import type { CatalogueQueries } from './store/catalogue.ts';
import { ChangeLog } from './store/change-log.ts';
import { BLOBS_FOLDER, createDatabase, databaseOf, holdsDatabase } from './store/database-file.ts';
import { IdleCheckpoint } from './store/idle-checkpoint.ts';
import { Session } from './store/session.ts';
import { openStore, type Store, type StoreOptions } from './store/store.ts';
import { Upkeep } from './upkeep/upkeep.ts';

export { driveProblemOf, explainStorageFault } from './disk/faults.ts';
export { hashOfFile } from './disk/files.ts';
export { locateLibrary, rememberLibrary, type Location } from './disk/location.ts';
export { defaultWorkerCount } from './executors/worker-pool.ts';
export { exportLooseCovers } from './outputs/export-covers.ts';

export type { Project, Team };
export type { TeamAddress, TeamWorker } from './builds/team/team.ts';

/** Loaded only when asked for, so that no other command starts slower. */
export const loadProjects = (): Promise<typeof import('./projects/projects.ts')> => import('./projects/projects.ts');
export const loadTeams = (): Promise<typeof import('./builds/team/team.ts')> => import('./builds/team/team.ts');

export interface LibraryOptions extends PoolOptions, Pick<StoreOptions, 'onlyToRead' | 'onWait'> {
  /** The library's folder, or a portable library's file. */
  folder: string;
  mustExist?: boolean;
  /** For a new library only. */
  storage?: StorageMode;
  retryDelays?: number[];
}

interface LibraryEvents {
  /** Anything at all may have changed, here or in another program. Fires often. */
  change: [];
  /** A long encode has come further, and nothing else has changed. */
  progress: [];
  /** This program left an asset in error. */
  failed: [id: number];
  watchedImport: [summary: ImportSummary];
  watchProblem: [text: string];
}

/** How long closing waits for another program's write. Whatever is left, the next program tidies up. */
const CLOSING_PATIENCE_MS = 1000;

/** One open library: all that the window and the command line call. It builds nothing until it is started. */
export class Library extends EventEmitter<LibraryEvents> {
  /** Its folder, or its portable file. */
  readonly folder: string;
  readonly isNew: boolean;
  readonly storageMode: StorageMode;
  readonly catalogue: CatalogueQueries;
  readonly importer: Pick<Importer, 'run' | 'resume' | 'cancel'>;
  readonly watching: Omit<Watching, 'keepUp' | 'close'>;
  readonly edits: Edits;
  readonly pictures: Pictures;
  readonly covers: Covers;
  readonly upkeep: Upkeep;
  readonly export: (folder: string, options?: ExportOptions) => Promise<ExportSummary>;
  readonly #store: Store;
  readonly #session: Session;
  readonly #pool: WorkerPool;
  readonly #supervisor: Supervisor;
  readonly #importer: Importer;
  readonly #watching: Watching;
  readonly #checkpoint: IdleCheckpoint | undefined;
  readonly #batch = new BatchProgress();
  readonly #projectParts: ProjectParts;
  readonly #teamParts: TeamParts;
  #project: Project | undefined;
  #team: Membership | undefined;
  #lastCounts: Counts;
  #started: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  static async open(options: LibraryOptions): Promise<Library> {
    let library: Library | undefined;
    try {
      const database = databaseOf(options.folder);
      const exists = holdsDatabase(database);
      if (!exists && options.mustExist) throw new LibraryError('There is no library there.');
      const isNew = !exists && (await createDatabase(database, options.storage ?? 'fs'));
      const store = await openStore(database, { ...options, onChange: () => library && library.#changed() });
      return (library = new Library(store, options, isNew));
    } catch (error) {
      const reason = /^E(EXIST|NOTDIR)/.test(codeOf(error)) ? explainFileFault(error) : explainStorageFault(error);
      throw new LibraryError(`Cannot open the library at ${options.folder}. ${reason}`, { cause: error });
    }
  }

  private constructor(store: Store, options: LibraryOptions, isNew: boolean) {
    super();
    // Each import that is being followed to its end listens for changes.
    this.setMaxListeners(0);
    this.folder = store.location;
    this.isNew = isNew;
    this.storageMode = store.mode;
    this.#store = store;
    const log = options.log ?? ((): void => {});
    const onChange = (): void => this.#changed();
    const session = (this.#session = new Session(store));
    const pool = (this.#pool = new WorkerPool({ ...options, workers: options.workers === 0 ? 1 : options.workers }));
    const vault = new Vault(store, session);
    const planner = new Planner(store);
    const supervisor = (this.#supervisor = new Supervisor({
      store,
      session,
      vault,
      pool,
      planner,
      log,
      onChange,
      retryDelays: options.retryDelays,
      onProgress: () => this.emit('progress'),
      onError: (id) => this.emit('failed', id),
      onMade: (hashes) => this.#project?.noteMade(hashes),
      onResume: () => void Promise.all([this.#watching.rescan(), this.#project?.rescan()]),
    }));
    const ledger = new Ledger({ store, planner, scheduler: supervisor.scheduler });
    const roots = new Roots(store, {
      onRenamed: (ids) => planner.replan(ids),
      onMoved: () => void this.#watching.keepUp(),
    });
    const exported = new ExportedFiles();
    this.importer = this.#importer = new Importer({
      store,
      session,
      vault,
      ledger,
      roots,
      onChange,
      exportTester: () => exported.tester(),
      onListed: (files) => supervisor.isWorking && !this.#team && pool.warmUp(files),
      onDriveFault: (error) => driveProblemOf(error) && supervisor.stallOn(error),
    });
    const databaseFiles = ['', '-wal', '-shm'].map((suffix) => store.db.path + suffix);
    const ownPaths = [
      ...databaseFiles,
      session.folder,
      ...(store.mode === 'fs' ? [join(store.folder, BLOBS_FOLDER)] : []),
    ];
    this.#projectParts = { store, session, vault, ledger, pool, ownPaths, importer: this.#importer, library: this };
    this.watching = this.#watching = new Watching({
      store,
      roots,
      importer: this.#importer,
      ownPaths,
      onImport: (summary) => this.emit('watchedImport', summary),
      onProblem: (text) => this.emit('watchProblem', text),
    });
    this.#teamParts = {
      store,
      session,
      vault,
      planner,
      retryDelays: options.retryDelays ?? RETRY_DELAYS_MS,
      leavesAllToTeam: options.workers === 0,
      isWorking: () => supervisor.isWorking,
      onFreed: () => supervisor.scheduler.poll(),
      onTaken: (hashes) => this.#project?.noteFromTeam(hashes),
      onFailed: (assets) => store.catalogue.errorsAmong(assets).forEach(({ id }) => this.emit('failed', id)),
      onDriveFault: (error) => supervisor.stallOn(error),
      onWaitingChanged: onChange,
    };
    this.catalogue = store.catalogue;
    this.edits = new Edits({ store, session, vault, ledger });
    this.pictures = new Pictures({ store, vault, pool, ledger });
    this.covers = new Covers({ store, vault, pool });
    this.upkeep = new Upkeep({ store, session, vault, ledger, roots });
    this.export = (folder, order = {}) => exportAssets({ store, vault, ledger, roots }, folder, order);
    if (store.mode === 'db' && !store.isAlone)
      this.#checkpoint = new IdleCheckpoint(store.db, () => supervisor.scheduler.isIdle && !this.#importer.progress());
    this.#lastCounts = this.counts();
  }

  #changed(): void {
    if (this.#closed) return;
    this.#checkpoint?.schedule();
    // Later, so that a listener can neither run inside the writer's call nor make it fail.
    queueMicrotask(() => this.#closed ?? this.emit('change'));
  }

  /** The project that this library has been opened for, if any. */
  get project(): Project | undefined {
    return this.#project;
  }

  async openProject(options: ProjectOptions): Promise<Project> {
    return (this.#project = new (await loadProjects()).Project(this.#projectParts, options));
  }

  get team(): Pick<Membership, 'tally' | 'finish' | 'obtainPage'> | undefined {
    return this.#team;
  }

  /** The caller closes the team, which may outlast this library. */
  async setTeam(team: Team | undefined): Promise<void> {
    const left = this.#team?.end();
    const membership = (this.#team = this.#closed ? undefined : team?.admit(this.#teamParts));
    this.#store.db.isHeldBack = (build) => !!membership?.holdsBack(build);
    this.#supervisor.scheduler.team = membership;
    this.#supervisor.scheduler.poll();
    await left;
  }

  /** Its own workers have something to do. */
  get isBusy(): boolean {
    return !this.#supervisor.scheduler.isIdle;
  }

  /** Rescans what is pending, and keeps working until closed. */
  start(): void {
    this.#started ??= this.#supervisor.start();
  }

  get isPaused(): boolean {
    return this.#supervisor.isPaused;
  }

  setPaused(isPaused: boolean): void {
    this.#supervisor.setPaused(isPaused);
  }

  setWorkers(count: number): void {
    this.#pool.size = count;
    this.#supervisor.scheduler.poll();
  }

  recipes(): Recipes {
    return this.#store.settings.recipes();
  }

  counts(): Counts {
    const { db, catalogue } = this.#store;
    const [{ thumbnailBytes: _thumbnails, ...tallies }, since] = db.read(
      () => [catalogue.tallies(), catalogue.oldestPendingSince()] as const,
    );
    return {
      ...tallies,
      queueDrops: tallies.queueDrops + this.#supervisor.scheduler.unsavedDrops,
      oldestPendingSeconds: since === null ? null : Math.max(0, Math.floor((Date.now() - since) / 1000)),
    };
  }

  /** What another program, or the team, is holding up, if anything. */
  get waitingFor(): string | null {
    return this.#supervisor.waitingFor ?? this.#team?.waitingFor ?? null;
  }

  /** Answers even while the library's drive is away, with the counts last seen. */
  activity(): Activity {
    const supervisor = this.#supervisor;
    try {
      this.#lastCounts = this.counts();
    } catch (error) {
      supervisor.stallOn(error);
    }
    const encoding = supervisor.scheduler.progress;
    return {
      ...this.#lastCounts,
      encoding,
      batch: this.#batch.sample(this.#lastCounts, supervisor.isWorking, sum(Object.values(encoding))),
      paused: supervisor.isPaused,
      stall: supervisor.stall,
      waitingFor: supervisor.waitingFor,
      importing: this.#importer.progress(),
    };
  }

  /** Begins a record of what is written, for a window that would otherwise have to ask for everything again. */
  logChanges(): Pick<ChangeLog, 'take'> {
    return new ChangeLog(this.#store.db);
  }

  /** Starts work, and waits until none of these assets is pending, or none at all. Rejects if work stalls. */
  async workThrough(ids?: number[]): Promise<void> {
    this.start();
    await this.#started;
    await this.#untilSettled(ids, () => {
      const { stall } = this.#supervisor;
      if (stall) throw new LibraryError(`${stall} Unfinished work is still pending.`);
    });
  }

  /** Waits, through any pause, until none of these assets is pending. Returns those in error. */
  async settle(ids: number[]): Promise<AssetFailure[]> {
    await this.#untilSettled(ids);
    return this.catalogue.errorsAmong(ids);
  }

  async #untilSettled(ids: number[] | undefined, checkWaiting?: () => void): Promise<void> {
    const { catalogue } = this.#store;
    for (const left = ids?.toReversed(); ; await once(this, 'change')) {
      while (left?.length && !catalogue.isPending(left.at(-1)!)) left.pop();
      if (left ? left.length === 0 : !catalogue.hasPending()) return;
      checkWaiting?.();
    }
  }

  /** Prompt: unfinished work is abandoned, and stays pending. */
  close(): Promise<void> {
    return (this.#closed ??= this.#shutDown());
  }

  async #shutDown(): Promise<void> {
    const { db } = this.#store;
    this.#supervisor.stop();
    const stopped = Promise.all([
      this.#team?.end(),
      this.#pool.close(),
      this.#watching.close(),
      this.#importer.close(),
      this.#project?.close(),
    ]);
    // An import that waits for another program's lock would hold up the end.
    while (
      (await Promise.race([stopped, setTimeout(100, 'waiting', { ref: false })])) === 'waiting' &&
      !db.isLockedOut
    );
    await this.#supervisor.scheduler.saveDrops(CLOSING_PATIENCE_MS).catch(() => {});
    this.#session.end();
    if (!this.#store.isAlone && !db.isLockedOut) await this.#session.clearDead(CLOSING_PATIENCE_MS).catch(() => {});
    this.#checkpoint?.close();
    this.#store.close();
  }
}
