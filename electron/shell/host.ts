import { EventEmitter, once } from 'node:events';
import { app } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { hasNews, withoutUnchanged } from '../../shared/imports.ts';
import type { LibraryState } from '../../shared/ipc.ts';
import type { ImportSummary, StorageMode } from '../../shared/model.ts';
import { describeImport } from '../../shared/words.ts';
import {
  defaultWorkerCount,
  explainStorageFault,
  Library,
  locateLibrary,
  rememberLibrary,
  type Location,
} from '../library/library.ts';
import { feedActivity } from './activity-feed.ts';
import { askAboutOverwriting } from './dialogs.ts';
import { tellWindow } from './ipc.ts';
import { log } from './log.ts';
import { openForProject, shownFolderOf, projectAt } from './open-project.ts';
import { readPreferences, savePreferences } from './preferences.ts';

const RECENT_LIBRARIES = 8;

/** Holds whichever library is open. */
export class Host extends EventEmitter<{ switched: [] }> {
  #library: Library | undefined;
  #stopFeed: (() => void) | undefined;
  #failure = { folder: '', problem: '' };
  #opening = Promise.resolve(0);

  #workers: number;
  /** A library starts work before there is a window to hear of it. */
  readonly #windowShown = once(app, 'browser-window-created');

  constructor(workers: number | undefined) {
    super();
    this.#workers = workers ?? readPreferences().workers ?? defaultWorkerCount();
  }

  get library(): Library {
    if (!this.#library) throw new Error(this.#failure.problem || 'No library is open.');
    return this.#library;
  }

  get openLibrary(): Library | undefined {
    return this.#library;
  }

  get workers(): number {
    return this.#workers;
  }

  setWorkers(workers: number): void {
    this.#workers = workers;
    this.#library?.setWorkers(workers);
    savePreferences({ workers });
  }

  state(): LibraryState {
    const recent = readPreferences().recentLibraries ?? [];
    return this.#library
      ? { recent, open: true, folder: shownFolderOf(this.#library), isProject: !!this.#library.project }
      : { recent, open: false, ...this.#failure };
  }

  /** Counts the times that one library has given way to another. While one does, it waits. */
  opening(): Promise<number> {
    return this.#opening;
  }

  /** Closes the library in use, and makes whatever comes of `next` the one in use. */
  async #switchTo(next: () => Promise<Library>, folder: string): Promise<void> {
    this.#opening = this.#opening.then(async (count) => {
      await this.close().catch(log.warn);
      this.#library = undefined;
      try {
        this.#adopt(await next());
      } catch (error) {
        log.warn(error);
        this.#failure = { folder, problem: messageOf(error) };
      }
      this.emit('switched');
      return count + 1;
    });
    // Now, so that the page hears nothing of the next library. The new page's requests wait for it.
    if (app.isReady()) tellWindow({ type: 'libraryChanged' });
    await this.#opening;
  }

  #load(location: Location & { storage?: StorageMode }): Promise<Library> {
    const project = projectAt(location.folder);
    const options = { workers: this.#workers, log: (text: string) => log.warn(text) };
    return project ? openForProject(project, options) : Library.open({ ...location, ...options });
  }

  /** If it cannot be opened, the library in use stays open and this throws. With none in use, the window says why. */
  async open(location: Location & { storage?: StorageMode }): Promise<void> {
    const { folder } = location;
    if (!this.#library) return this.#switchTo(() => this.#load(location), folder);
    if ((projectAt(folder) ?? folder) === shownFolderOf(this.#library)) return;
    const library = await this.#load(location);
    await this.#switchTo(async () => library, folder);
  }

  /** Opens it, and makes it the one that the app and the command use from now on. */
  async choose(location: Location & { storage?: StorageMode }): Promise<void> {
    await this.open(location);
    if (!this.#library) return;
    savePreferences({ project: this.#library.project?.folder });
    if (!this.#library.project) rememberLibrary(this.#library.folder);
  }

  /** At launch: what is named, or else the project that was open last time, or else the user's library. */
  openFirst(named: string | undefined): Promise<void> {
    const { project } = readPreferences();
    return this.open(
      !named && project && projectAt(project) ? { folder: project, mustExist: true } : locateLibrary(named),
    );
  }

  async closeProject(): Promise<void> {
    await this.open(locateLibrary(undefined));
    savePreferences({ project: undefined });
  }

  #adopt(library: Library): void {
    this.#library = library;
    log.info(`Opened ${library.folder}`);
    const others = readPreferences().recentLibraries?.filter((folder) => folder !== shownFolderOf(library)) ?? [];
    savePreferences({ recentLibraries: [shownFolderOf(library), ...others].slice(0, RECENT_LIBRARIES) });
    this.#stopFeed = feedActivity(library);
    if (library.project) {
      // Bad settings are told by a banner, which goes when they are mended.
      library.project.on('problem', (text) => text === library.project?.state().problem || this.tellProblem(text));
      const folder = shownFolderOf(library);
      library.project.once('libraryLost', () => this.#switchTo(() => this.#load({ folder, mustExist: true }), folder));
      library.start();
      return library.project.watch();
    }
    // A rescan meets the same unreadable file each time, and says so once.
    const reported = new Set<string>();
    library.on('watchedImport', (summary) => {
      const isNews = hasNews({ ...summary, failed: [] }) || summary.failed.some(({ path }) => !reported.has(path));
      for (const { path } of summary.failed) reported.add(path);
      if (!isNews) return;
      const news = withoutUnchanged(summary);
      const [only] = news.ids.length === 1 && news.missing.length === 0 ? library.catalogue.byIds(news.ids) : [];
      this.#announce(news, only?.name ?? 'Watched folder');
    });
    library.on('watchProblem', (text) => this.tellProblem(text));
    library.start();
    const resume = async (): Promise<void> => {
      for (const summary of await library.importer.resume()) this.#announce(summary, 'Resumed import');
    };
    for (const work of [resume(), library.watching.followRemembered()])
      work.catch((error: unknown) => this.tellProblem(explainStorageFault(error)));
  }

  tellProblem(text: string): void {
    log.warn(text);
    void this.#windowShown.then(() => tellWindow({ type: 'problem', text }));
  }

  #announce(summary: ImportSummary, subject?: string): void {
    log.info(`Import: ${describeImport(summary)}`);
    void this.#windowShown.then(() => tellWindow({ type: 'imported', summary, subject }));
  }

  /** A project's folder is opened. Anything else is imported or, in a project, copied to a folder of its sources. */
  async receive(paths: string[], into = ''): Promise<ImportSummary | null> {
    const project = paths.length === 1 && projectAt(paths[0]!);
    if (project) return this.choose({ folder: project, mustExist: true }).then(() => null);
    return this.library.project
      ? this.library.project.add(paths, into, askAboutOverwriting)
      : this.library.importer.run(paths);
  }

  /** For files named at launch, or handed over by the system. */
  async importFromOutside(paths: string[]): Promise<void> {
    const summary = await this.receive(paths);
    if (summary) this.#announce(summary);
  }

  async close(): Promise<void> {
    this.#stopFeed?.();
    await this.#library?.close();
  }
}
