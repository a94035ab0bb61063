import { createReadStream, rmSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import type { Content } from '../../../shared/tasks.ts';
import { ensureFolder, moveIntoPlace, nullIfMissing, syncFile, syncFolder, writeDurably } from '../files.ts';
import { BLOBS_FOLDER } from '../store/database-file.ts';
import { CHUNK_BYTES, type BlobStore } from './blob-store.ts';

const SHA256 = /^[0-9a-f]{64}$/;

/** `blobs/<first digit>/<hash>`, beside the database. Few folders, because each one written to must be synced. */
export class FileBlobs implements BlobStore {
  readonly #root: string;
  readonly #scratchFile: () => string;

  constructor(libraryFolder: string, scratchFile: () => string) {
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
    const draft = 'path' in content ? content.path : this.#scratchFile();
    await ('path' in content ? syncFile(draft) : writeDurably(draft, content.bytes));
    await moveIntoPlace(draft, this.pathOf(content.sha256));
  }

  read(sha256: string): AsyncIterable<Uint8Array> {
    // A buffer of the file's own size spares a small one the cost of a large allocation.
    const highWaterMark = Math.min(CHUNK_BYTES, this.sizeOf(sha256) + 1);
    return createReadStream(this.pathOf(sha256), { highWaterMark });
  }

  async hashes(): Promise<string[]> {
    const shards = (await readdir(this.#root, { withFileTypes: true }).catch(nullIfMissing)) ?? [];
    const names = await pMap(shards, (shard) => (shard.isDirectory() ? readdir(join(this.#root, shard.name)) : []), {
      concurrency: 4,
    });
    return names.flat().filter((name) => SHA256.test(name));
  }

  sizeOf(sha256: string): number {
    return statSync(this.pathOf(sha256), { throwIfNoEntry: false })?.size ?? 0;
  }

  remove(sha256: string): void {
    rmSync(this.pathOf(sha256), { force: true });
  }
}
