import type { Stats } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { isJunk } from 'junk';
import pMap from 'p-map';
import { isImageName } from '../../../shared/formats.ts';
import type { PathProblem } from '../../../shared/model.ts';
import { ExportedFiles } from '../export/ledger.ts';
import { explainFileFault } from '../faults.ts';
import { isWithin } from '../files.ts';
import { DATABASE_NAME } from '../store/database-file.ts';

export interface Found {
  path: string;
  name: string;
  stats: Stats;
}

export interface Findings {
  files: Found[];
  skipped: PathProblem[];
  failed: PathProblem[];
}

export interface WalkOptions {
  libraryFolder: string;
  /** The paths are changes inside this watched folder, and are named from it. */
  within?: string;
  signal?: AbortSignal;
}

const TOOL_FOLDERS = /^(\.git|\.svn|\.hg|\.godot|\.import|\.plastic|__MACOSX)$/;
const SIDECARS = /\.(meta|import|tmp|crdownload|part)$|^(thumbs\.db|desktop\.ini|\.artkiln-.*)$/i;

export function isClutter(name: string): boolean {
  return isJunk(name) || TOOL_FOLDERS.test(name) || SIDECARS.test(name);
}

/** Lists the images at and below some paths, in a stable order, and says why it leaves anything out. */
class Walk {
  readonly findings: Findings = { files: [], skipped: [], failed: [] };
  readonly #options: WalkOptions;
  readonly #exported = new ExportedFiles();
  readonly #seen = new Set<string>();
  /** Followed last, so that a folder is named by its own place rather than by a link to it. */
  readonly #links: { path: string; name: string }[] = [];

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  async from(paths: string[]): Promise<void> {
    for (const path of paths) await this.#guarded(path, () => this.#root(resolve(path)));
    for (const { path, name } of this.#links) await this.#guarded(path, () => this.#folder(path, name));
  }

  async #guarded(path: string, visit: () => Promise<void>): Promise<void> {
    if (this.#options.signal?.aborted) return;
    await visit().catch((error: unknown) => this.findings.failed.push({ path, reason: explainFileFault(error) }));
  }

  async #root(given: string): Promise<void> {
    const { within } = this.#options;
    const stats = await stat(given);
    const name = within ? relative(dirname(within), given).replaceAll(sep, '/') : basename(given);
    // Real paths, so that two routes to one file are one asset.
    // A link to a file stays itself, as it does when met inside a folder.
    const isLink = (await lstat(given)).isSymbolicLink();
    const path = isLink ? join(await realpath(dirname(given)), basename(given)) : await realpath(given);
    if (isClutter(basename(given))) return this.#skip(path, 'Clutter');
    if (stats.isDirectory()) return this.#folder(path, name);
    if (within) return this.#file({ path, name, stats });
    // Asked for by name: it is taken even without an extension, and leaving it out is a failure.
    if (stats.isFile() && (isImageName(name) || extname(name) === '')) return this.#take({ path, name, stats });
    this.findings.failed.push({ path, reason: 'Not an image, going by its name.' });
  }

  async #folder(given: string, name: string): Promise<void> {
    const folder = await realpath(given);
    if (isWithin(this.#options.libraryFolder, folder)) return this.#skip(given, 'An Artkiln library');
    if (this.#seen.has(folder)) return this.#skip(given, 'A link to a folder that is already included');
    this.#seen.add(folder);
    const entries = (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
    const libraryParts = entries.some((entry) => entry.name === DATABASE_NAME)
      ? /^(blobs|sessions|artkiln\.db.*)$/
      : null;
    const listed = await pMap(
      entries,
      async (entry) => {
        const path = join(folder, entry.name);
        const child = { path, name: name ? `${name}/${entry.name}` : entry.name, isLink: entry.isSymbolicLink() };
        if (isClutter(entry.name) || libraryParts?.test(entry.name)) return { ...child, stats: null };
        return { ...child, stats: await stat(path).catch((error: unknown) => explainFileFault(error)) };
      },
      { concurrency: 32 },
    );
    for (const { path, name: childName, isLink, stats } of listed) {
      if (!stats) this.#skip(path, 'Clutter');
      else if (typeof stats === 'string')
        this.findings[isImageName(childName) ? 'failed' : 'skipped'].push({ path, reason: stats });
      else if (!stats.isDirectory()) this.#file({ path, name: childName, stats });
      else if (isLink) this.#links.push({ path, name: childName });
      else await this.#guarded(path, () => this.#folder(path, childName));
    }
  }

  #file(found: Found): void {
    if (this.#exported.has(found.path)) this.#skip(found.path, 'Exported by Artkiln');
    else if (!found.stats.isFile() || !isImageName(found.name)) this.#skip(found.path, 'Not an image');
    else this.#take(found);
  }

  #take(found: Found): void {
    if (this.#seen.has(found.path)) return;
    this.#seen.add(found.path);
    this.findings.files.push({ ...found, name: found.name.normalize() });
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
