import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { messageOf } from '../../../shared/errors.ts';
import { isImageName } from '../../../shared/formats.ts';
import type { ImportSummary } from '../../../shared/model.ts';
import { isWithin } from '../files.ts';
import type { Importer } from './importer.ts';
import { isClutter } from './walk.ts';

export interface WatcherParts {
  importer: Importer;
  libraryFolder: string;
  onImport(summary: ImportSummary): void;
  log(text: string): void;
}

/** How long a file must go without an event before it is read. */
const SETTLE_MS = 800;
/** Events get lost, above all on network drives, so the whole folder is compared now and then. */
const RESCAN_MS = 120_000;

/** Follows one folder. Events are hints: the importer decides what has changed. */
export class FolderWatcher {
  readonly #folder: string;
  readonly #parts: WatcherParts;
  readonly #settling = new Map<string, NodeJS.Timeout>();
  readonly #due = new Set<string>();
  readonly #rescans = setInterval(() => void this.rescan(), RESCAN_MS);
  #events: FSWatcher | undefined;
  #turn = Promise.resolve();
  #isClosed = false;

  constructor(folder: string, parts: WatcherParts) {
    this.#folder = folder;
    this.#parts = parts;
  }

  /** Resolves once the folder is being followed and all that it holds has been imported. */
  async rescan(): Promise<void> {
    if (!existsSync(this.#folder)) {
      await this.#events?.close();
      this.#events = undefined;
      return;
    }
    if (!this.#events) await this.#listen();
    await this.#import(this.#folder);
  }

  async #listen(): Promise<void> {
    const { watch } = await import('chokidar');
    if (this.#isClosed || this.#events) return;
    const events = (this.#events = watch(this.#folder, {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: (path, stats) =>
        isClutter(basename(path)) ||
        isWithin(this.#parts.libraryFolder, path) ||
        (!!stats?.isFile() && !isImageName(path)),
    }));
    for (const event of ['add', 'change'] as const) events.on(event, (path) => this.#settle(path));
    events.on('error', (error) => this.#parts.log(`Watching ${this.#folder}: ${messageOf(error)}`));
    await new Promise<void>((resolve) => events.once('ready', resolve));
  }

  #settle(path: string): void {
    clearTimeout(this.#settling.get(path));
    const settled = (): void => {
      this.#settling.delete(path);
      void this.#import(path);
    };
    this.#settling.set(path, setTimeout(settled, SETTLE_MS));
  }

  /** One import at a time, so that an older save can never land after a newer one. */
  #import(path: string): Promise<void> {
    this.#due.add(path);
    return (this.#turn = this.#turn.then(async () => {
      const paths = [...this.#due].filter((due) => existsSync(due));
      this.#due.clear();
      if (paths.length === 0 || this.#isClosed) return;
      try {
        this.#parts.onImport(await this.#parts.importer.run(paths, { watched: this.#folder }));
      } catch (error) {
        this.#parts.log(`Watching ${this.#folder}: ${messageOf(error)}`);
      }
    }));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#rescans);
    for (const timer of this.#settling.values()) clearTimeout(timer);
    await this.#events?.close();
  }
}
