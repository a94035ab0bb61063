import { statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { ImportSummary, WatchedFolder } from '../../../shared/model.ts';
import { explainFileFault, LibraryError } from '../disk/faults.ts';
import { isWithin } from '../disk/files.ts';
import type { Store } from '../store/store.ts';
import type { Importer } from './importer.ts';
import type { Roots } from './roots.ts';
import { FolderWatcher, type WatcherParts } from './watcher.ts';

interface WatchingParts extends Pick<WatcherParts, 'ownPaths' | 'onProblem'> {
  importer: Importer;
  onImport(summary: ImportSummary): void;
  store: Pick<Store, 'db' | 'roots'>;
  roots: Roots;
}

/** Long, because each save that is read becomes a revision for good. */
const SETTLE_MS = 800;

/** The folders being followed: those that the library remembers, and any followed for this run only. */
export class Watching {
  readonly #parts: WatchingParts;
  readonly #watchers = new Map<string, FolderWatcher>();
  readonly #forThisRun = new Set<string>();
  #followsRemembered = false;
  #isClosed = false;

  constructor(parts: WatchingParts) {
    this.#parts = parts;
  }

  remembered(): Promise<WatchedFolder[]> {
    const { store, roots } = this.#parts;
    const watched = store.roots.watched();
    const map = watched.length > 0 ? roots.map() : undefined;
    return Promise.all(
      watched.map(async ({ path, paused }) => {
        const problem = this.#watchers.get(path)?.problem ?? null;
        const isThere = !!(await stat(path).catch(() => null));
        const state = paused ? 'paused' : !isThere ? 'away' : problem ? 'polled' : 'watched';
        return { path, folder: map!.treeFolderOf(path), state, problem };
      }),
    );
  }

  /** Also finds what changed while nothing was watching. */
  async followRemembered(): Promise<void> {
    this.#followsRemembered = true;
    if (this.#parts.store.roots.watched().some(({ paused }) => !paused)) await this.#parts.roots.followLibrary();
    await this.keepUp();
  }

  /** Starts and stops watchers to match the library's list, which changes when a watched folder is found to have moved. */
  async keepUp(): Promise<void> {
    if (this.#isClosed) return;
    const remembered = this.#followsRemembered ? this.#parts.store.roots.watched().filter(({ paused }) => !paused) : [];
    const wanted = new Set([...this.#forThisRun, ...remembered.map(({ path }) => path)]);
    const running = new Set(this.#watchers.keys());
    const stopping = [...running.difference(wanted)].map((folder) => this.#stop(folder));
    await Promise.all([
      ...stopping,
      ...[...wanted.difference(running)].map((folder) => this.#watcherOf(folder).rescan()),
    ]);
  }

  async follow(given: string, { remember }: { remember: boolean }): Promise<void> {
    const { store, roots } = this.#parts;
    await roots.followLibrary();
    const folder = this.#folderAt(given);
    await roots.ensureFor(folder, basename(resolve(given)));
    if (remember) await store.db.write(() => store.roots.watch(folder));
    if (!remember || !this.#followsRemembered) this.#forThisRun.add(folder);
    await this.#watcherOf(folder).rescan();
  }

  #folderAt(given: string): string {
    try {
      const folder = this.#parts.roots.pathOf(given);
      if (!statSync(folder).isDirectory()) throw new Error('It is not a folder.');
      if (this.#parts.ownPaths.some((own) => isWithin(own, folder)))
        throw new Error("The library's own folders cannot be watched.");
      return folder;
    } catch (error) {
      throw new LibraryError(`${given}: ${explainFileFault(error)}`);
    }
  }

  #watcherOf(folder: string): FolderWatcher {
    const { importer, onImport } = this.#parts;
    const scan: WatcherParts['scan'] = async (paths, onLinks) => onImport(await importer.scan(folder, paths, onLinks));
    const watcher =
      this.#watchers.get(folder) ?? new FolderWatcher(folder, { ...this.#parts, scan, settleMs: SETTLE_MS });
    this.#watchers.set(folder, watcher);
    return watcher;
  }

  async #stop(folder: string): Promise<void> {
    const watcher = this.#watchers.get(folder);
    this.#watchers.delete(folder);
    await watcher?.close();
  }

  async forget(folder: string): Promise<void> {
    const { db, roots } = this.#parts.store;
    await db.write(() => roots.unwatch(folder));
    this.#forThisRun.delete(folder);
    await this.#stop(folder);
  }

  /** Compares every followed folder with the library now. */
  async rescan(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.rescan()));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#watchers.keys()].map((folder) => this.#stop(folder)));
  }
}
