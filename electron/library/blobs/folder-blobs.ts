import type { Content } from '../../../shared/tasks.ts';
import type { BlobStore } from './blob-store.ts';
import type { DatabaseBlobs } from './database-blobs.ts';
import type { FileBlobs } from './file-blobs.ts';

const LARGEST_SMALL = 64 * 1024;
const MOST_SMALL_FILES = 8;

const isSmall = ({ size }: Content): boolean => size <= LARGEST_SMALL;

/**
 * A folder library's bytes are files. But no system flushes a batch of files, and one flush can take longer than making
 * ten icons, so small blobs that come many at a time go in the database, which flushes them together.
 */
export class FolderBlobs implements BlobStore {
  readonly #files: FileBlobs;
  readonly #database: DatabaseBlobs;

  constructor(files: FileBlobs, database: DatabaseBlobs) {
    this.#files = files;
    this.#database = database;
  }

  #holderOf(sha256: string): BlobStore {
    return this.#database.has(sha256) ? this.#database : this.#files;
  }

  async write(contents: Content[]): Promise<void> {
    const areMany = contents.filter(isSmall).length > MOST_SMALL_FILES;
    // What is in the database stays there, so that a damaged copy cannot hide its replacement.
    const { rows = [], files = [] } = Object.groupBy(contents, (content) =>
      isSmall(content) && (areMany || this.#database.has(content.sha256)) ? 'rows' : 'files',
    );
    await this.#database.write(rows);
    await this.#files.write(files);
  }

  read(sha256: string): AsyncIterable<Uint8Array> {
    return this.#holderOf(sha256).read(sha256);
  }

  pathOf(sha256: string): string | null {
    return this.#holderOf(sha256).pathOf(sha256);
  }

  async hashes(): Promise<string[]> {
    return [...new Set([...(await this.#files.hashes()), ...(await this.#database.hashes())])];
  }

  sizeOf(sha256: string): number {
    return this.#holderOf(sha256).sizeOf(sha256);
  }

  remove(sha256: string): void {
    this.#database.remove(sha256);
    this.#files.remove(sha256);
  }
}
