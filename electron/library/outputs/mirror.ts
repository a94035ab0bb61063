import { hash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { MiB } from '../../../shared/numbers.ts';
import { explainFileFault, LibraryError } from '../disk/faults.ts';
import { whileFolderLocked } from '../disk/file-lock.ts';
import {
  hashOfFile,
  isDraftName,
  isWithin,
  makeFolders,
  NOT_A_FILE,
  nullIfMissing,
  realPath,
  replaceFile,
} from '../disk/files.ts';
import { fold } from '../disk/names.ts';
import { signatureOf } from '../sources/read-source.ts';
import { isInsidePath, recordInFolder, type MirrorRecord, type RecordKeeper } from './mirror-record.ts';

export interface WantedFile {
  /** Relative, with forward slashes. */
  file: string;
  sha256: string;
  read(): Uint8Array | AsyncIterable<Uint8Array>;
  /** Finding these bytes already there does not show that we wrote them: they may be the source itself. */
  isOriginal?: boolean;
  /** It refers to others, so it is written after them. */
  isLate?: boolean;
}

interface MirrorOptions {
  /** By default the record is kept in the folder. */
  keeperFor?(folder: string): RecordKeeper;
  /** Nothing is changed. The result says what would be. */
  isDry?: boolean;
  owner?: string;
  /** A file that has become somebody's source art is no longer ours, whatever the record says. */
  isSource?(path: string): boolean;
  /** Called once, if another program has the folder. */
  onWait?(): void;
}

interface MirrorOrder {
  wanted: WantedFile[];
  /** Asked of each file that Artkiln wrote and that is not wanted now. */
  isStale(file: string, owner: string | undefined): boolean;
  /** Describes the rest, so it is written after them and before anything is removed. */
  manifest?(failed: ReadonlyMap<string, unknown>): WantedFile;
}

export interface MirrorResult {
  written: string[];
  unchanged: string[];
  removed: string[];
  /** Stale, but edited since, and so now the user's. */
  released: string[];
  /** Written over another owner's. A library that CI makes afresh for each run is another owner, so it is not refused. */
  takenOver: string[];
  failed: Map<string, unknown>;
}

const AT_ONCE = { concurrency: 8 };
const LARGEST_TEXT = 64 * MiB;
const EMPTY = hash('sha256', '');

export function wantedBytes(file: string, bytes: Uint8Array): WantedFile {
  return { file, sha256: hash('sha256', bytes), read: () => bytes };
}

/** Git for Windows turns line ends to CRLF, which is nobody's edit. */
export const withUnixLines = (text: string): string => text.replaceAll('\r\n', '\n');

export function signatureAt(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && signatureOf(stats);
}

function withFoldersAbove(file: string): string[] {
  return file.split('/').map((_part, index, parts) => parts.slice(0, index + 1).join('/'));
}

/** Stale files that have a wanted name, if only by letter case, or that would be its folder, or lie under it. */
function inTheWay(stale: string[], wanted: Set<string>): string[] {
  if (stale.length === 0) return [];
  const files = new Set(wanted.values().map(fold));
  const paths = new Set(files.values().flatMap(withFoldersAbove));
  return stale.filter((file) => paths.has(fold(file)) || withFoldersAbove(fold(file)).some((path) => files.has(path)));
}

/**
 * Makes a folder hold what is wanted. It writes whole files, removes its own stale ones, and never touches one that
 * it did not write or that was edited since.
 */
export class Mirror {
  readonly path: string;
  readonly record: MirrorRecord;
  readonly #owner: string | undefined;
  readonly #isSource: (path: string) => boolean;
  readonly #subfolders = new Map<string, Promise<void>>();
  readonly #result: MirrorResult = {
    written: [],
    unchanged: [],
    removed: [],
    released: [],
    takenOver: [],
    failed: new Map(),
  };
  readonly #keeper: RecordKeeper;
  readonly #isDry: boolean;

  private constructor(
    path: string,
    { owner, isSource = () => false, keeperFor = recordInFolder, isDry = false }: MirrorOptions,
  ) {
    this.path = path;
    this.#keeper = keeperFor(path);
    this.record = this.#keeper.record;
    this.#isDry = isDry;
    this.#owner = owner;
    this.#isSource = isSource;
  }

  /** One program at a time has the folder, so none loses what another recorded. */
  static async hold<Result>(
    given: string,
    options: MirrorOptions,
    work: (mirror: Mirror) => Promise<Result>,
  ): Promise<Result> {
    if (options.isDry) return work(new Mirror(given, options));
    let isOpen = false;
    try {
      await makeFolders(given);
      const path = realPath(given);
      return await whileFolderLocked(path, options.onWait, () => {
        const mirror = new Mirror(path, options);
        isOpen = true;
        return work(mirror);
      });
    } catch (error) {
      throw isOpen ? error : new LibraryError(`Cannot export to ${given}: ${explainFileFault(error)}`);
    }
  }

  /** Counts a file as Artkiln's while it has this hash, on the word of a manifest that outlived the record. */
  adopt(file: string, sha256: string, owner?: string): void {
    const known = this.record.get(file);
    if (!isInsidePath(file) || known?.hashes.includes(sha256)) return;
    this.record.set(file, { hashes: [...(known?.hashes ?? []), sha256], owner: known?.owner ?? owner });
  }

  /** Counts a file as Artkiln's whatever it holds, for one whose very name is. */
  async adoptAsIs(file: string): Promise<void> {
    const present = await this.#hashOf(file);
    if (present) this.adopt(file, present);
  }

  async holds(file: string, sha256: string): Promise<boolean> {
    return (await this.#hashOf(file).catch(() => null)) === sha256;
  }

  /** Null unless Artkiln wrote it and it is untouched. */
  async readOwn(file: string): Promise<Buffer | null> {
    const present = this.record.has(file) ? await this.#hashOf(file) : null;
    return present && this.record.get(file)!.hashes.includes(present) ? readFile(join(this.path, file)) : null;
  }

  async sync({ wanted, isStale, manifest }: MirrorOrder): Promise<MirrorResult> {
    const names = new Set(wanted.map(({ file }) => file));
    const staleFiles = (): string[] =>
      [...this.record].flatMap(([file, { owner }]) => (!names.has(file) && isStale(file, owner) ? file : []));
    if (!this.#isDry) await this.#removeDrafts();
    await this.#remove(inTheWay(staleFiles(), names));
    await this.#write(wanted.filter(({ isLate }) => !isLate));
    await this.#write(wanted.filter(({ isLate }) => isLate));
    const described = manifest?.(this.#result.failed);
    if (described) {
      names.add(described.file);
      await this.#write([described]);
    }
    await this.#remove(staleFiles());
    await this.#saveRecord();
    return this.#result;
  }

  async #hashOf(file: string): Promise<string | null> {
    const path = join(this.path, file);
    const known = this.record.get(file);
    if (known?.signature && known.signature === signatureAt(path)) return known.hashes[0]!;
    const present = await hashOfFile(path);
    if (!present || present === NOT_A_FILE || known?.hashes.includes(present)) return present;
    if (lstatSync(path).size > LARGEST_TEXT) return present;
    const text = await readFile(path, 'latin1');
    const asUnix = hash('sha256', Buffer.from(withUnixLines(text), 'latin1'));
    return file.endsWith('.json') || (known?.hashes.includes(asUnix) && !text.includes('\0')) ? asUnix : present;
  }

  /** An empty file is nobody's work: a power cut leaves them. */
  #isUntouched(file: string, present: string): boolean {
    const hashes = this.record.get(file)?.hashes;
    return !!hashes && (hashes.includes(present) || present === EMPTY) && !this.#isSource(join(this.path, file));
  }

  async #tryEach<Item extends { file: string }>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
    await pMap(items, (item) => work(item).catch((error) => this.#result.failed.set(item.file, error)), AT_ONCE);
  }

  async #write(wanted: WantedFile[]): Promise<void> {
    const due: (WantedFile & { signature?: string; isAnothers: boolean })[] = [];
    const taken = new Set<string>();
    await this.#tryEach(wanted, async (each) => {
      if (taken.has(each.file)) throw new Error('Two assets would have this name. Rename one.');
      taken.add(each.file);
      const signature = signatureAt(join(this.path, each.file));
      const owner = this.record.get(each.file)?.owner;
      const isAnothers = !!owner && owner !== this.#owner && existsSync(join(this.path, each.file));
      if (await this.#needsWriting(each, signature)) due.push({ ...each, signature, isAnothers });
    });
    if (this.#isDry) for (const { file } of due) this.#result.written.push(file);
    if (due.length === 0 || this.#isDry) return;
    // The record goes first, so that a killed run still knows its files and a watcher never takes them for art.
    await this.#saveRecord();
    await this.#tryEach(due, async ({ file, sha256, read, signature, isAnothers }) => {
      const path = join(this.path, file);
      await this.#makeSubfolder(dirname(path));
      await replaceFile(path, read(), () => {
        if (signatureAt(path) !== signature)
          throw new Error('It was edited during the export, so it is left as it is.');
      });
      this.record.set(file, { hashes: [sha256], owner: this.#owner, signature: signatureAt(path) });
      this.#result.written.push(file);
      if (isAnothers) this.#result.takenOver.push(file);
    });
  }

  async #needsWriting({ file, sha256, isOriginal }: WantedFile, signature: string | undefined): Promise<boolean> {
    const known = this.record.get(file);
    const isAsRecorded = !!signature && known?.signature === signature;
    const present = isAsRecorded ? known.hashes[0] : signature && (await this.#hashOf(file));
    if (present === sha256) {
      if (!isAsRecorded && (!isOriginal || known))
        this.record.set(file, { hashes: [sha256], owner: this.#owner, signature });
      this.#result.unchanged.push(file);
      return false;
    }
    if (present && !this.#isUntouched(file, present)) {
      throw new Error(
        this.record.has(file)
          ? 'It was edited after Artkiln wrote it, so it is left as it is. Move or delete it to have it written again.'
          : 'A file that Artkiln did not write is in the way.',
      );
    }
    this.record.set(file, { hashes: present ? [present, sha256] : [sha256], owner: this.#owner });
    return true;
  }

  async #remove(files: string[]): Promise<void> {
    await this.#tryEach(
      files.map((file) => ({ file })),
      async ({ file }) => {
        const path = join(this.path, file);
        const present = await this.#hashOf(file);
        if (present && this.#isUntouched(file, present) && this.#isInside(dirname(path))) {
          if (!this.#isDry) await rm(path);
          this.#result.removed.push(file);
        } else if (present) this.#result.released.push(file);
        this.record.delete(file);
      },
    );
    if (this.#isDry) return;
    for (const folder of new Set(files.map((file) => dirname(join(this.path, file))))) await this.#prune(folder);
  }

  /** Removes a folder that is now empty, and those above it that are empty in turn. */
  async #prune(folder: string): Promise<void> {
    try {
      for (; folder !== this.path; folder = dirname(folder)) {
        if (!this.#isInside(dirname(folder))) return;
        await rmdir(folder).catch(nullIfMissing);
        this.#subfolders.delete(folder);
      }
    } catch {
      // Something is still in it.
    }
  }

  /** What a killed run left. It recorded each file before it began on it. */
  async #removeDrafts(): Promise<void> {
    const folders = new Set([this.path, ...[...this.record.keys()].map((file) => dirname(join(this.path, file)))]);
    const clear = async (folder: string): Promise<void> => {
      const drafts = (await readdir(folder).catch(() => [])).filter(isDraftName);
      if (drafts.length > 0 && this.#isInside(folder)) for (const name of drafts) await rm(join(folder, name));
    };
    await pMap(folders, clear, AT_ONCE);
  }

  #isInside(folder: string): boolean {
    return isWithin(this.path, realPath(folder));
  }

  /** Level by level, so that a link in the folder cannot lead a file, or even a folder, out of it. */
  #makeSubfolder(folder: string): Promise<void> {
    if (folder === this.path) return Promise.resolve();
    const make = async (): Promise<void> => {
      await this.#makeSubfolder(dirname(folder));
      await makeFolders(folder);
      if (!this.#isInside(folder)) throw new Error('A link leads out of the export folder.');
    };
    const made = this.#subfolders.get(folder) ?? make();
    this.#subfolders.set(folder, made);
    return made;
  }

  async #saveRecord(): Promise<void> {
    if (this.#isDry) return;
    await this.#keeper.save().catch((error: unknown) => {
      throw new LibraryError(`Cannot export to ${this.path}: ${explainFileFault(error)}`);
    });
  }
}
