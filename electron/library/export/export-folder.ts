import { hash } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { explainFileFault, LibraryError } from '../faults.ts';
import { hashOfFile, isWithin, replaceFile as replace } from '../files.ts';
import { LEDGER_NAME, ledgerText, readLedger, type Ledger } from './ledger.ts';

export interface OutgoingFile {
  /** Relative, with forward slashes. */
  file: string;
  sha256: string;
  read(): Uint8Array | AsyncIterable<Uint8Array>;
}

export type WriteResult = 'written' | 'unchanged' | { error: unknown };

export function outgoing(file: string, bytes: Uint8Array): OutgoingFile {
  return { file, sha256: hash('sha256', bytes), read: () => bytes };
}

/** A folder that exports write into. It writes only what changed, and overwrites only what an export wrote. */
export class ExportFolder {
  readonly path: string;
  readonly #ledger: Ledger;
  readonly #subfolders = new Map<string, Promise<void>>();

  private constructor(path: string) {
    this.path = path;
    this.#ledger = readLedger(path);
  }

  static async open(given: string): Promise<ExportFolder> {
    try {
      await mkdir(given, { recursive: true });
      return new ExportFolder(await realpath(given));
    } catch (error) {
      throw new LibraryError(`Cannot export to ${given}: ${explainFileFault(error)}`);
    }
  }

  async write(files: OutgoingFile[]): Promise<WriteResult[]> {
    const orError = (error: unknown): WriteResult => ({ error });
    const plans = await pMap(files, (file) => this.#plan(file).catch(orError), { concurrency: 8 });
    if (!plans.includes('written')) return plans;
    // The ledger goes first, so that a killed export still knows its files and a watcher never takes them for art.
    await this.#saveLedger();
    const results = await pMap(
      files,
      (file, index) => (plans[index] === 'written' ? this.#put(file).catch(orError) : plans[index]!),
      { concurrency: 8 },
    );
    await this.#saveLedger();
    return results;
  }

  async #plan({ file, sha256 }: OutgoingFile): Promise<WriteResult> {
    const present = await hashOfFile(join(this.path, file));
    if (present === sha256) return 'unchanged';
    const ours = this.#ledger.get(file);
    if (present && !ours?.includes(present)) {
      throw new Error(
        ours
          ? 'It was edited after it was exported, so it is left as it is.'
          : 'A file that Artkiln did not write is in the way.',
      );
    }
    this.#ledger.set(file, present ? [present, sha256] : [sha256]);
    return 'written';
  }

  async #put({ file, sha256, read }: OutgoingFile): Promise<WriteResult> {
    const path = join(this.path, file);
    await this.#makeSubfolder(dirname(path));
    await replace(path, read());
    this.#ledger.set(file, [sha256]);
    return 'written';
  }

  /** Level by level, so that a link in the target cannot lead a file, or even a folder, out of it. */
  #makeSubfolder(folder: string): Promise<void> {
    if (folder === this.path) return Promise.resolve();
    const make = async (): Promise<void> => {
      await this.#makeSubfolder(dirname(folder));
      await mkdir(folder, { recursive: true });
      if (!isWithin(this.path, await realpath(folder))) throw new Error('A link leads out of the export folder.');
    };
    const made = this.#subfolders.get(folder) ?? make();
    this.#subfolders.set(folder, made);
    return made;
  }

  async #saveLedger(): Promise<void> {
    await replace(join(this.path, LEDGER_NAME), ledgerText(this.#ledger)).catch((error: unknown) => {
      throw new LibraryError(`Cannot export to ${this.path}: ${explainFileFault(error)}`);
    });
  }
}
