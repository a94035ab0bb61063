import { createReadStream, rmSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import type { Content } from '../../../shared/tasks.ts';
import { codeOf } from '../disk/faults.ts';
import { ensureFolder, moveIntoPlace, nullIfMissing, syncFile, syncFolder, writeDurably } from '../disk/files.ts';
import { BLOBS_FOLDER } from '../store/database-file.ts';
import { CHUNK_BYTES, DamagedBlob, type BlobStore } from './blob-store.ts';

const SHA256 = /^[0-9a-f]{64}$/;

/** `blobs/<first digit>/<hash>`, beside the database. Few folders, because each one written to must be synced. */
export class FileBlobs implements BlobStore {
  readonly #root: string;
  readonly #scratchFile: () => Promise<string>;

  constructor(libraryFolder: string, scratchFile: () => Promise<string>) {
    this.#root = join(libraryFolder, BLOBS_FOLDER);
    this.#scratchFile = scratchFile;
  }

  pathOf(sha256: string): string {
    return join(this.#root, sha256.slice(0, 1), sha256);
  }

  async write(contents: Content[]): Promise<void> {
    if (contents.length === 0) return;
    const folders = new Set(contents.map(({ sha256 }) => dirname(this.pathOf(sha256))));
    // Another writer may have made a folder and not yet synced its parent.
    const changedFolders = [...folders, this.#root, dirname(this.#root)];
    for (const folder of [this.#root, ...folders]) ensureFolder(folder);
    await pMap(contents, (content) => this.#place(content), { concurrency: 16 });
    await pMap(changedFolders, syncFolder, { concurrency: 16 });
  }

  async #place(content: Content): Promise<void> {
    const draft = 'path' in content ? content.path : await this.#scratchFile();
    await ('path' in content ? syncFile(draft) : writeDurably(draft, content.bytes));
    await moveIntoPlace(draft, this.pathOf(content.sha256));
  }

  async *read(sha256: string): AsyncIterable<Uint8Array> {
    // A buffer of the file's own size spares a small one the cost of a large allocation.
    const highWaterMark = Math.min(CHUNK_BYTES, this.sizeOf(sha256) + 1);
    try {
      yield* createReadStream(this.pathOf(sha256), { highWaterMark });
    } catch (error) {
      if (codeOf(error) === 'EIO') throw new DamagedBlob('altered');
      throw nullIfMissing(error) ?? new DamagedBlob('missing');
    }
  }

  async hashes(): Promise<string[]> {
    // By name, not by type: Windows reports OneDrive's folders as links.
    const shards = ((await readdir(this.#root).catch(nullIfMissing)) ?? []).filter((name) => /^[0-9a-f]$/.test(name));
    const names = await pMap(shards, (shard) => readdir(join(this.#root, shard)), { concurrency: 4 });
    return names.flat().filter((name) => SHA256.test(name));
  }

  sizeOf(sha256: string): number {
    return statSync(this.pathOf(sha256), { throwIfNoEntry: false })?.size ?? 0;
  }

  remove(sha256: string): void {
    rmSync(this.pathOf(sha256), { force: true });
  }
}
