import { createReadStream } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Content } from '../../../shared/tasks.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_BYTES, DamagedBlob, type BlobStore } from './blob-store.ts';

const BYTES_PER_COMMIT = 2 * CHUNK_BYTES;

/** A short chunk, even an empty one, marks the end. */
async function* chunksOf(content: Content): AsyncIterable<Uint8Array> {
  for (let start = 0; start <= content.size; start += CHUNK_BYTES) {
    const end = Math.min(content.size, start + CHUNK_BYTES);
    if ('bytes' in content) yield content.bytes.subarray(start, end);
    else if (start === end) yield new Uint8Array();
    else
      yield Buffer.concat(
        await createReadStream(content.path, { start, end: end - 1, highWaterMark: CHUNK_BYTES }).toArray(),
      );
  }
}

/** Inside the database, in chunks: one SQLite value cannot hold 2 GiB, and one long write would freeze the window. */
export class DatabaseBlobs implements BlobStore {
  readonly #store: Pick<Store, 'db' | 'chunks'>;

  constructor(store: Pick<Store, 'db' | 'chunks'>) {
    this.#store = store;
  }

  pathOf(): null {
    return null;
  }

  async write(contents: Content[]): Promise<void> {
    const { db, chunks } = this.#store;
    const waiting: [string, number, Uint8Array][] = [];
    let bytes = 0;
    const commit = async (): Promise<void> => {
      await db.writeUnflushed(() => waiting.splice(0).forEach((row) => chunks.put(...row)));
      bytes = 0;
      await setImmediate();
    };
    for (const content of contents) {
      let position = 0;
      for await (const chunk of chunksOf(content)) {
        waiting.push([content.sha256, position++, chunk]);
        if ((bytes += chunk.length) >= BYTES_PER_COMMIT) await commit();
      }
    }
    if (waiting.length > 0) await commit();
  }

  has(sha256: string): boolean {
    return this.#store.chunks.has(sha256);
  }

  async *read(sha256: string): AsyncIterable<Uint8Array> {
    for (let position = 0; ; position++) {
      const chunk = this.#store.chunks.get(sha256, position);
      if (!chunk) throw new DamagedBlob('missing');
      yield chunk;
      if (chunk.length < CHUNK_BYTES) return;
      await setImmediate();
    }
  }

  async hashes(): Promise<string[]> {
    return this.#store.chunks.hashes();
  }

  sizeOf(sha256: string): number {
    return this.#store.chunks.sizeOf(sha256);
  }

  remove(sha256: string): void {
    this.#store.chunks.remove(sha256);
  }
}
