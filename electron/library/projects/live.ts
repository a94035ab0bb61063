import type { Atlas } from '../../../shared/atlas/model.ts';
import type { ImportSummary } from '../../../shared/model.ts';
import { type BuildReport, type TargetState } from '../../../shared/project/model.ts';
import { budgetOf } from '../../../shared/report/budget.ts';
import { explainStorageFault } from '../disk/faults.ts';
import { FolderWatcher } from '../sources/watcher.ts';
import { trimLibrary } from './build-once.ts';
import { reportOf } from './build-report.ts';
import { followDrift } from './drift.ts';
import { QUIET_MS } from './enrolment.ts';
import type { Layout } from './layout.ts';
import type { MadeHashes } from './made-hashes.ts';
import type { ProjectParts } from './parts.ts';
import { ProjectSources } from './sources.ts';
import { TargetFolder, totalsOf, type TargetResult } from './target-folder.ts';

export interface LiveListener {
  /** Nothing is pending any more, and there is news since the last time. */
  onBuilt(report: BuildReport): void;
  onProblem(text: string): void;
}

/** With more than this pending, nobody is waiting for one file, and the folders are left alone for most of the time. */
const BACKLOG = 8;

/** Keeps the targets of one version of a project's settings up to date. */
export class LiveBuild {
  readonly sources: ProjectSources;
  readonly results = new Map<string, TargetResult>();
  readonly #parts: ProjectParts;
  readonly #listener: LiveListener;
  readonly #made: MadeHashes;
  readonly #folders: TargetFolder[];
  readonly #watcher: FolderWatcher;
  readonly #stopFollowing: () => void;
  #turn: Promise<unknown> = Promise.resolve();
  #nextPass: { dueAt: number; timer: NodeJS.Timeout } | undefined;
  #lastPassMs = 0;
  #restUntil = 0;
  #syncedVersion = -1;
  /** When the targets last took in news. Thumbnails change the library too, and are none. */
  #revision = 0;
  #hasScanned = true;
  #news = { written: new Set<string>(), removed: new Set<string>() };
  #lastTold: string | undefined;
  #isClosed = false;

  constructor(parts: ProjectParts, layout: Layout, hasWindow: boolean, made: MadeHashes, listener: LiveListener) {
    this.#parts = parts;
    this.#listener = listener;
    this.#made = made;
    this.sources = new ProjectSources(parts, layout, hasWindow);
    const pageListener = { onMade: (sha256: string) => made.add(sha256), onEnded: () => this.#syncSoon() };
    this.#folders = layout.targets.map((name) => new TargetFolder(parts, this.sources, name, pageListener));
    this.#watcher = new FolderWatcher(layout.source, {
      ownPaths: parts.ownPaths,
      settleMs: QUIET_MS,
      onProblem: listener.onProblem,
      // A worker takes longer to start than a save takes to settle.
      onEvent: () => parts.pool.warmUp(1),
      onAway: async () => void (await this.refresh()),
      scan: async (paths, onLinks) => {
        await this.refresh(onLinks ? undefined : paths);
        onLinks?.(this.sources.links);
      },
    });
    this.#stopFollowing = followDrift(
      () => (this.#nextPass ? [] : [...this.results].map(([name, result]) => [layout.outs.get(name)!, result])),
      () => this.#syncInTurn(),
    );
  }

  rescan(): Promise<void> {
    return this.#watcher.rescan();
  }

  /** One thing at a time, so that a folder is never matched with half a scan. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result | null> {
    const result = this.#turn.then(() => (this.#isClosed ? null : work()));
    this.#turn = result.catch(() => {});
    return result;
  }

  /** `prepare` runs in the same turn, so that what it writes is news to this scan and not to the watcher's. */
  refresh(paths?: string[], prepare?: () => Promise<void>): Promise<ImportSummary | null> {
    return this.#inTurn(async () => {
      await prepare?.();
      this.#restUntil = Math.max(this.#restUntil, performance.now() + 2 * this.#lastPassMs);
      this.#hasScanned = true;
      for (const { atlases } of this.#folders) atlases?.pages.forgetFailures();
      return this.sources.refresh(paths).finally(() => this.#syncSoon());
    });
  }

  /** Call whenever the library may have changed. */
  poll(): void {
    if (this.results.size > 0 && this.#parts.store.outputs.version() !== this.#syncedVersion) this.#syncSoon();
  }

  /** At once if all is built. Until then, a pass would only have to be made again. */
  #syncSoon(): void {
    if (this.#isClosed) return;
    const { root } = this.sources;
    const now = performance.now();
    const isBuilding = !!root && this.#parts.store.projectRoots.pendingIn(root.id, 1).length > 0;
    const dueAt = isBuilding ? Math.max(now, this.#restUntil) : now;
    if (this.#nextPass && this.#nextPass.dueAt <= dueAt) return;
    clearTimeout(this.#nextPass?.timer);
    this.#nextPass = { dueAt, timer: setTimeout(() => this.#syncInTurn(), dueAt - now) };
  }

  #syncInTurn(): Promise<unknown> {
    return this.#inTurn(() => this.#sync()).catch(
      (error: unknown) => this.#isClosed || this.#listener.onProblem(explainStorageFault(error)),
    );
  }

  async #sync(): Promise<void> {
    const { store, library } = this.#parts;
    const startedAt = performance.now();
    this.#nextPass = void clearTimeout(this.#nextPass?.timer);
    this.#syncedVersion = store.outputs.version();
    if (!this.sources.root && !this.sources.absence) return;
    for (const folder of this.#folders) {
      const result = await folder.sync();
      if (this.#hasScanned || result.rewrittenManifest || this.results.get(folder.name)?.pending)
        this.#revision = startedAt;
      this.results.set(folder.name, result);
      for (const list of ['written', 'removed'] as const) for (const file of result[list]) this.#news[list].add(file);
    }
    this.#hasScanned = false;
    const pending = Math.max(...this.results.values().map((result) => result.pending));
    this.#lastPassMs = performance.now() - startedAt;
    this.#restUntil = pending > BACKLOG ? performance.now() + 4 * this.#lastPassMs : 0;
    if (pending === 0) this.#tell();
    library.emit('change');
    if (pending > 0) return;
    await trimLibrary(this.#parts, this.sources.layout);
  }

  #tell(): void {
    const [written, removed] = [[...this.#news.written].sort(), [...this.#news.removed].sort()];
    const report = { ...reportOf(this.sources, [...this.results.values()], this.#made), written, removed };
    report.unchanged = Math.max(
      0,
      totalsOf([...this.results.values()].flatMap(({ entries }) => entries)).files - written.length,
    );
    const told = JSON.stringify([report.errors, report.warnings, report.overBudget]);
    if (written.length + removed.length > 0 || told !== this.#lastTold) this.#listener.onBuilt(report);
    this.#lastTold = told;
    this.#news = { written: new Set(), removed: new Set() };
    this.#made.clear();
  }

  /** Each as it was last complete. */
  atlases(): (Atlas & { target: string })[] {
    return this.#folders.flatMap(({ name: target, atlases }) =>
      [...(atlases?.packed.values() ?? [])].map((atlas) => ({ ...atlas, target })),
    );
  }

  targets(): TargetState[] {
    const { layout, root } = this.sources;
    const isWorking = !!root && this.#parts.store.outputs.version() !== this.#syncedVersion;
    return layout.targets.map((name) => {
      const { pending = 1, problems = [], entries = [] } = this.results.get(name) ?? {};
      const status = pending > 0 || isWorking ? 'building' : problems.length > 0 ? 'failed' : 'up-to-date';
      return {
        name,
        out: layout.config.targets[name]!.out,
        status,
        problems: problems.slice(0, 100),
        problemCount: problems.length,
        ...totalsOf(entries),
        budget: budgetOf(layout.config, name),
        revision: this.#revision,
      };
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#nextPass?.timer);
    this.#stopFollowing();
    await Promise.all([this.#watcher.close(), this.#turn]);
    for (const { atlases } of this.#folders) atlases?.pages.dropUnasked();
  }
}
