import type { Dirent, Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import pMap from 'p-map';
import { isImageName } from '../../../shared/formats.ts';
import type { PathProblem } from '../../../shared/model.ts';
import { codeOf, explainFileFault } from '../disk/faults.ts';
import { isWithin, placeOf, realPath } from '../disk/files.ts';
import { isClutterFile, isClutterFolder, isLibraryPart } from './clutter.ts';

export interface Found {
  path: string;
  /** Differs under a linked folder. */
  realPath: string;
  stats: Stats;
  /** Asked for by itself, not met in a folder. */
  isNamed?: boolean;
}

export interface Findings {
  files: Found[];
  /** Files that are no images. They are among the skipped too. */
  others: Found[];
  /** Every folder that was listed, with its `listingOf`. */
  folders: Map<string, string>;
  skipped: PathProblem[];
  failed: PathProblem[];
  /** Folders and links that could not be read. Nothing is known of what lies under them. */
  unread: string[];
  /** Where saves happen out of sight of the folder's own watcher. */
  links: { path: string; target: string; isFolder: boolean }[];
}

export interface WalkOptions {
  isExported?(found: Found): Promise<boolean>;
  /** Such a file or folder is not even looked at. */
  isIgnored?(path: string): boolean;
  /** A folder is listed under every link that leads to it, unless that would go round in a circle. */
  repeatsLinks?: boolean;
  /** The paths are changes in a watched folder, which nobody asked for by name. They may be gone. */
  areChanges?: boolean;
  signal?: AbortSignal;
}

/** Links to folders of links multiply. */
const MOST_VISITS = 256;
const BAD_NAME = 'Its name is not valid UTF-8, so it cannot be opened. Rename it.';

/** It changes when an entry comes or goes, or a file gives way to a folder. */
export function listingOf(entries: Dirent[]): string {
  return entries
    .map((entry) => entry.name + (entry.isFile() ? '' : entry.isDirectory() ? '/' : '@'))
    .sort()
    .join('\0');
}

/** Lists the images at and below some paths, in a stable order, and says why it leaves anything out. */
class Walk {
  readonly findings: Findings = {
    files: [],
    others: [],
    folders: new Map(),
    skipped: [],
    failed: [],
    unread: [],
    links: [],
  };
  readonly #options: WalkOptions;
  readonly #seen = new Set<string>();
  readonly #realPaths = new Map<string, string>();
  readonly #visits = new Map<string, number>();
  /** Followed last, so that a folder is known by its own place rather than by a link to it. */
  readonly #linkedFolders: string[] = [];

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  async from(paths: string[]): Promise<void> {
    for (const path of paths) await this.#guarded(path, () => this.#given(path));
    for (const path of this.#linkedFolders) await this.#guarded(path, () => this.#folder(path, true));
  }

  async #guarded(path: string, visit: () => Promise<void>): Promise<void> {
    if (this.#options.signal?.aborted) return;
    await visit().catch((error: unknown) => {
      this.findings.unread.push(path);
      this.findings.failed.push({ path, reason: explainFileFault(error) });
    });
  }

  async #given(path: string): Promise<void> {
    const { areChanges } = this.#options;
    const stats = await stat(path).catch((error: unknown) => {
      if (!areChanges || !['ENOENT', 'ENOTDIR'].includes(codeOf(error))) throw error;
      if (path.includes('\uFFFD') && isImageName(path)) throw new Error(BAD_NAME);
    });
    if (!stats) return;
    const name = basename(path);
    if (stats.isDirectory()) return isClutterFolder(name) ? this.#skip(path, 'Clutter') : this.#folder(path);
    const found = { path, realPath: placeOf(path), stats };
    if (areChanges || isClutterFile(name)) return this.#file(found);
    // Asked for by name: it is taken even without an extension, and leaving it out is a failure.
    if (stats.isFile() && (isImageName(name) || extname(name) === '')) return this.#take({ ...found, isNamed: true });
    this.findings.failed.push({ path, reason: 'Not an image, going by its name.' });
  }

  async #folder(folder: string, isLink = false): Promise<void> {
    const real = realPath(folder);
    if (this.#isRepeat(folder, real)) return this.#skip(folder, 'A link to a folder that is already included');
    this.#seen.add(real);
    if (await isLibraryPart(real)) return this.#skip(folder, 'An Artkiln library');
    if (isLink) this.findings.links.push({ path: folder, target: real, isFolder: true });
    const all = (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
    this.findings.folders.set(folder, listingOf(all));
    const entries = all.filter(({ name }) => !this.#options.isIgnored?.(join(folder, name)));
    const answers = await pMap(entries, ({ name }) => stat(join(folder, name)).catch((error: Error) => error), {
      concurrency: 32,
    });
    for (const [index, entry] of entries.entries()) {
      const [path, stats] = [join(folder, entry.name), answers[index]!];
      // Windows reports OneDrive's files and folders as links, though they lead nowhere else.
      const target = !(stats instanceof Error) && entry.isSymbolicLink() && realPath(path);
      const leadsAway = !!target && target !== join(real, entry.name);
      if (stats instanceof Error) this.#unreadable(path, entry.isDirectory(), stats);
      else if (!stats.isDirectory()) {
        if (leadsAway && isImageName(path)) this.findings.links.push({ path, target, isFolder: false });
        await this.#file({ path, realPath: join(real, entry.name), stats });
      } else if (isClutterFolder(entry.name)) this.#skip(path, 'Clutter');
      else if (leadsAway) this.#linkedFolders.push(path);
      else await this.#guarded(path, () => this.#folder(path));
    }
  }

  #isRepeat(folder: string, real: string): boolean {
    if (!this.#options.repeatsLinks) return this.#seen.has(real);
    for (let above = dirname(folder); this.findings.folders.has(above); above = dirname(above))
      if (isWithin(real, this.#realPaths.get(above)!)) return true;
    this.#realPaths.set(folder, real);
    this.#visits.set(real, (this.#visits.get(real) ?? 0) + 1);
    if (this.#visits.get(real)! > MOST_VISITS) throw new Error(`More than ${MOST_VISITS} ways lead to this folder.`);
    return false;
  }

  #unreadable(path: string, isFolder: boolean, error: Error): void {
    const name = basename(path);
    if (isFolder ? isClutterFolder(name) : isClutterFile(name)) return this.#skip(path, 'Clutter');
    const reason = codeOf(error) === 'ENOENT' && name.includes('\uFFFD') ? BAD_NAME : explainFileFault(error);
    this.findings.unread.push(path);
    this.findings[isFolder || isImageName(name) ? 'failed' : 'skipped'].push({ path, reason });
  }

  async #file(found: Found): Promise<void> {
    const name = basename(found.path);
    if (isClutterFile(name)) this.#skip(found.path, 'Clutter');
    else if (await this.#options.isExported?.(found)) this.#skip(found.path, 'Exported by Artkiln');
    else if (found.stats.isFile() && isImageName(name)) this.#take(found);
    else {
      if (found.stats.isFile()) this.findings.others.push(found);
      this.#skip(found.path, 'Not an image');
    }
  }

  #take(found: Found): void {
    if (this.#seen.has(found.realPath) && !this.#options.repeatsLinks) return;
    this.#seen.add(found.realPath);
    this.findings.files.push(found);
  }

  #skip(path: string, reason: string): void {
    this.findings.skipped.push({ path, reason });
  }
}

export async function walk(paths: string[], options: WalkOptions): Promise<Findings> {
  const walker = new Walk(options);
  await walker.from(paths);
  return walker.findings;
}
