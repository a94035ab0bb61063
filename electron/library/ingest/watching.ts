import { realpath, stat } from 'node:fs/promises';
import { explainFileFault, LibraryError } from '../faults.ts';
import { isWithin } from '../files.ts';
import type { Store } from '../store/store.ts';
import { FolderWatcher, type WatcherParts } from './watcher.ts';

/** The folders being followed: those that the library remembers, and any followed for this run only. */
export class Watching {
  readonly #store: Store;
  readonly #parts: WatcherParts;
  readonly #watchers = new Map<string, FolderWatcher>();

  constructor(store: Store, parts: WatcherParts) {
    this.#store = store;
    this.#parts = parts;
  }

  remembered(): Promise<{ path: string; isMissing: boolean }[]> {
    const isMissing = (path: string): Promise<boolean> =>
      stat(path).then(
        () => false,
        () => true,
      );
    return Promise.all(
      this.#store.settings.watchedFolders().map(async (path) => ({ path, isMissing: await isMissing(path) })),
    );
  }

  /** Also finds what changed while nothing was watching. */
  async followRemembered(): Promise<void> {
    await Promise.all(this.#store.settings.watchedFolders().map((folder) => this.#watcherOf(folder).rescan()));
  }

  async follow(given: string, { remember }: { remember: boolean }): Promise<void> {
    const folder = await realpath(given).catch((error: unknown) =>
      Promise.reject(new LibraryError(`${given}: ${explainFileFault(error)}`)),
    );
    if (!(await stat(folder)).isDirectory()) throw new LibraryError(`${given} is not a folder.`);
    if (isWithin(this.#store.folder, folder)) throw new LibraryError("The library's own folder cannot be watched.");
    if (remember) this.#store.settings.setWatched(folder, true);
    await this.#watcherOf(folder).rescan();
  }

  #watcherOf(folder: string): FolderWatcher {
    const watcher = this.#watchers.get(folder) ?? new FolderWatcher(folder, this.#parts);
    this.#watchers.set(folder, watcher);
    return watcher;
  }

  async forget(folder: string): Promise<void> {
    this.#store.settings.setWatched(folder, false);
    const watcher = this.#watchers.get(folder);
    this.#watchers.delete(folder);
    await watcher?.close();
  }

  rescan(): void {
    for (const watcher of this.#watchers.values()) void watcher.rescan();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.close()));
  }
}
