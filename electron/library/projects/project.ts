import { EventEmitter } from 'node:events';
import { existsSync, unwatchFile, watchFile, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import type { Atlas, AtlasSummary } from '../../../shared/atlas/model.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { TrialRequest } from '../../../shared/media.ts';
import type { ImportSummary } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import type { ConfigEdit } from '../../../shared/project/config-edit.ts';
import { OWN_LIBRARY, type BuildReport, type OutputDetail, type ProjectState } from '../../../shared/project/model.ts';
import type { Fit, ListedFile, ProjectReport, TargetReport } from '../../../shared/report/model.ts';
import type { Picture } from '../../../shared/tasks.ts';
import { LibraryError } from '../disk/faults.ts';
import { isWithin } from '../disk/files.ts';
import { routeFrom } from '../sources/root-map.ts';
import { DATABASE_NAME } from '../store/database-file.ts';
import { buildOnce, type BuildOptions } from './build-once.ts';
import { warningsOf } from './build-report.ts';
import { giveConsent } from './consent.ts';
import { copyIn, planDrop, withPresent, type Overwriting } from './drops.ts';
import { ConsentNeeded, layoutOf, type Layout } from './layout.ts';
import { LiveBuild } from './live.ts';
import { MadeHashes } from './made-hashes.ts';
import { outputDetails } from './output-details.ts';
import type { ProjectParts } from './parts.ts';
import { editProjectFile, projectFileIn, readProjectText, replaceProjectText } from './project-file.ts';
import type { ReportOptions } from './report/report-once.ts';
import { rootKeyOf } from './sources.ts';

const POLL_MS = 200;

export interface ProjectOptions {
  /** A real path. */
  folder: string;
  library: string;
  /** All, by default. */
  targets?: string[];
  /** Thumbnails are built too. */
  hasWindow?: boolean;
}

const loadLiveReport = (): Promise<typeof import('./report/live-report.ts')> => import('./report/live-report.ts');

/** A folder that holds `artkiln.json`, and the builds that make its targets. */
export class Project extends EventEmitter<{ built: [BuildReport]; problem: [text: string]; libraryLost: [] }> {
  readonly folder: string;
  readonly #parts: ProjectParts;
  readonly #options: ProjectOptions;
  readonly #made = new MadeHashes();
  #live: LiveBuild | undefined;
  #problem: Error | null = null;
  #reloading = Promise.resolve();
  #isClosed = false;

  constructor(parts: ProjectParts, options: ProjectOptions) {
    super();
    this.#parts = parts;
    this.#options = options;
    this.folder = options.folder;
  }

  #layoutOf(text: string): Layout {
    return layoutOf(this.folder, text, this.#options.library, this.#options.targets);
  }

  noteMade(hashes: string[]): void {
    for (const sha256 of hashes) this.#made.add(sha256);
  }

  noteFromTeam(hashes: string[]): void {
    for (const sha256 of hashes) this.#made.fromTeam.add(sha256);
  }

  /** Throws a ConfigError for bad settings. */
  async build(options: BuildOptions = {}): Promise<BuildReport> {
    this.#made.clear();
    return buildOnce(this.#parts, this.#layoutOf(readProjectText(this.folder)), this.#made, options);
  }

  /** What a build would cost and waste. It writes to no target. */
  async report(options: ReportOptions = {}): Promise<ProjectReport> {
    const { reportOnce } = await import('./report/report-once.ts');
    return reportOnce(this.#parts, this.#layoutOf(readProjectText(this.folder)), options);
  }

  /** The same, of what a watched target holds now. */
  async liveReport(target: string): Promise<(TargetReport & { files: ListedFile[] }) | null> {
    const { liveReport } = await loadLiveReport();
    return this.#live ? liveReport(this.#parts, this.#live, target) : null;
  }

  /** `spared` are sources to protect, besides those in the settings. */
  async liveFit(target: string, spared: string[]): Promise<Fit | null> {
    const { liveFit } = await loadLiveReport();
    return this.#live ? liveFit(this.#parts, this.#live, target, spared) : null;
  }

  async trialPicture(request: TrialRequest): Promise<Picture> {
    return (await loadLiveReport()).trialPicture(this.#parts, request);
  }

  /** Builds, and follows the sources and the settings until the library is closed. */
  watch(): void {
    watchFile(projectFileIn(this.folder), { interval: POLL_MS }, this.#reload);
    this.#parts.library.on('change', () => this.#isClosed || this.#live?.poll());
    if (this.#options.library === join(this.folder, OWN_LIBRARY))
      watchFile(join(this.#options.library, DATABASE_NAME), { interval: 5 * POLL_MS }, this.#checkLibrary);
    void this.#reload();
  }

  /** `git clean` deletes it. It holds nothing that cannot be built again, so whoever opened it can start afresh. */
  readonly #checkLibrary = (now: Stats, before: Stats): void => {
    if (before.ino && now.ino !== before.ino && existsSync(projectFileIn(this.folder))) this.emit('libraryLost');
  };

  /** Bad settings leave the last good ones at work, even those of an earlier day. */
  #currentLayout(): Layout | undefined {
    const told = this.#problem?.message;
    try {
      this.#problem = null;
      return this.#layoutOf(readProjectText(this.folder));
    } catch (error) {
      this.#problem = error as Error;
      if (messageOf(error) !== told) this.emit('problem', messageOf(error));
    }
    try {
      return (
        this.#live?.sources.layout ??
        this.#layoutOf(this.#parts.store.projectRoots.find(rootKeyOf(this.#parts, this.folder))!.settings!)
      );
    } catch {
      return undefined;
    }
  }

  readonly #reload = (): Promise<void> =>
    (this.#reloading = this.#reloading.then(async () => {
      const layout = this.#isClosed ? undefined : this.#currentLayout();
      if (layout && layout.text !== this.#live?.sources.layout.text) {
        await this.#live?.close();
        if (this.#isClosed) return;
        this.#live = new LiveBuild(this.#parts, layout, !!this.#options.hasWindow, this.#made, {
          onBuilt: (report) => this.emit('built', report),
          onProblem: (text) => this.emit('problem', text),
        });
        void this.#live.rescan();
      }
      if (!this.#isClosed) this.#parts.library.emit('change');
    }));

  async rescan(): Promise<void> {
    await this.#live?.rescan();
  }

  state(): ProjectState {
    const sources = this.#live?.sources;
    return {
      folder: this.folder,
      config: sources?.layout.config ?? null,
      problem: this.#problem?.message ?? null,
      needsConsent: this.#problem instanceof ConsentNeeded ? this.#problem.folders : [],
      warnings: sources ? warningsOf(sources) : [],
      leftOut: sources?.survey.leftOut ?? 0,
      targets: this.#live?.targets() ?? [],
    };
  }

  /** Of a target or, with none, of the sources. */
  folderOf(target?: string): string | undefined {
    const layout = this.#live?.sources.layout;
    return target === undefined ? layout?.source : layout?.outs.get(target);
  }

  outputsOf(asset: number): OutputDetail[] {
    return this.#live ? outputDetails(this.#parts.store, this.#live.sources, asset) : [];
  }

  atlases(): AtlasSummary[] {
    return (this.#live?.atlases() ?? [])
      .map(({ target, name, pages }) => ({ target, name, frames: sum(pages.map(({ frames }) => frames.length)) }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  atlas(target: string, name: string): Atlas | null {
    return this.#live?.atlases().find((atlas) => atlas.target === target && atlas.name === name) ?? null;
  }

  /** For the folders that the user was shown, so that a change to the file meanwhile gains nothing. */
  async consent(folders: string[]): Promise<void> {
    for (const out of this.state().needsConsent) if (folders.includes(out)) giveConsent(this.folder, out);
    await this.#reload();
  }

  /** Returns the file's text before and after, for `restore`. */
  async edit(edits: ConfigEdit[]): Promise<{ before: string; after: string }> {
    const texts = await editProjectFile(this.folder, edits, (text) => this.#assertUsable(text));
    await this.#reload();
    return texts;
  }

  #assertUsable(text: string): void {
    try {
      this.#layoutOf(text);
    } catch (error) {
      if (!(error instanceof ConsentNeeded)) throw error;
    }
  }

  /** Undoes an edit, unless the file has changed again. */
  async restore(from: string, to: string): Promise<void> {
    await replaceProjectText(this.folder, from, to);
    await this.#reload();
  }

  /** Copies files and folders into a folder of the sources. `ask` is given the names that are taken there. */
  async add(
    paths: string[],
    folder: string,
    ask: (names: string[]) => Promise<Overwriting>,
  ): Promise<ImportSummary | null> {
    await this.#reloading;
    const source = this.folderOf();
    if (!source || !this.#live || this.#live.sources.absence)
      throw new LibraryError('The project has no source folder to copy into.');
    if (!isWithin(source, join(source, folder))) throw new LibraryError('That folder is not among the sources.');
    const { copies, present, failed } = await planDrop(paths, source, join(source, folder));
    const { isIgnored } = this.#live.sources.survey.rules;
    const ignored = copies.flatMap(({ from, to }) =>
      isIgnored(routeFrom(source, to).normalize())
        ? { path: from, reason: 'Copied, but left out by "ignore" in artkiln.json' }
        : [],
    );
    const taken = copies.flatMap(({ to, isTaken }) => (isTaken ? relative(source, to) : []));
    const overwriting = taken.length > 0 ? await ask(taken) : 'keep-both';
    if (overwriting === 'cancel') return null;
    const summary = await this.#live.refresh(
      undefined,
      async () => void failed.push(...(await copyIn(copies, overwriting))),
    );
    const { root } = this.#live.sources;
    const assets = root && present.length > 0 ? this.#parts.store.projectRoots.sourcesIn(root.id) : [];
    const ids = new Map(assets.map(({ path, id }) => [path, id]));
    const idOf = (path: string): number | undefined => ids.get(routeFrom(source, path));
    return (
      summary && withPresent({ ...summary, failed: [...failed, ...summary.failed], skipped: ignored }, present, idOf)
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    unwatchFile(projectFileIn(this.folder), this.#reload);
    unwatchFile(join(this.#options.library, DATABASE_NAME), this.#checkLibrary);
    await this.#reloading;
    await this.#live?.close();
  }
}
