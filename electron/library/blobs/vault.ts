import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Content } from '../../../shared/tasks.ts';
import { codeOf } from '../faults.ts';
import type { Session } from '../session.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_BYTES, type BlobRef, type BlobStore } from './blob-store.ts';
import { DatabaseBlobs } from './database-blobs.ts';
import { FileBlobs } from './file-blobs.ts';

const REMOVALS_PER_COMMIT = 64;

export class DamagedBlob extends Error {
  readonly fault: 'missing' | 'altered';

  constructor(fault: DamagedBlob['fault']) {
    super(`Its stored bytes are ${fault}.`);
    this.fault = fault;
  }
}

export async function discardFiles(contents: Content[]): Promise<void> {
  await Promise.allSettled(contents.flatMap((content) => ('path' in content ? rm(content.path, { force: true }) : [])));
}

/** Keeps bytes and rows in step: bytes are durable before a row refers to them, and go only after the last row has. */
export class Vault {
  readonly #store: Store;
  readonly #session: Session;
  readonly #blobs: BlobStore;

  constructor(store: Store, session: Session) {
    this.#store = store;
    this.#session = session;
    this.#blobs =
      store.settings.storage() === 'db'
        ? new DatabaseBlobs(store)
        : new FileBlobs(store.folder, () => session.scratchFile());
  }

  /** Stores the contents, then runs `refer` in one transaction. */
  async put<Result>(contents: Content[], refer: () => Result): Promise<Result> {
    if (contents.length === 0) return this.#store.db.write(refer);
    const distinct = new Map(contents.map((content) => [content.sha256, content]));
    try {
      return await this.whilePinned([...distinct.keys()], () => this.#blobs.write([...distinct.values()]), refer);
    } finally {
      await discardFiles(contents);
    }
  }

  /** No clean-up, in any program, removes these hashes between the start of `work` and the end of `finish`. */
  async whilePinned<Result>(hashes: string[], work: () => Promise<void>, finish: () => Result): Promise<Result> {
    const { db, sessions } = this.#store;
    const pin = sessions.pin(this.#session.id(), hashes);
    try {
      await work();
    } catch (error) {
      try {
        sessions.unpin(pin);
      } catch {
        // The same fault again. The pin goes with the session.
      }
      throw error;
    }
    return db.write(() => {
      if (!sessions.unpin(pin)) throw Object.assign(new Error('The session ended while writing.'), { code: 'ESTALE' });
      return finish();
    });
  }

  /** Ends in DamagedBlob unless the bytes match their hash, so use none of them until it has ended well. */
  async *read(sha256: string): AsyncIterable<Uint8Array> {
    const digest = createHash('sha256');
    try {
      for await (const chunk of this.#blobs.read(sha256)) {
        digest.update(chunk);
        yield chunk;
      }
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      // If the whole library has gone, that is not this blob's damage.
      this.#store.db.assertInPlace();
      throw new DamagedBlob('missing');
    }
    if (digest.digest('hex') !== sha256) throw new DamagedBlob('altered');
  }

  async readWhole(sha256: string): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.read(sha256)));
  }

  /** Lends the bytes in a form that can be sent to a worker, which checks them against the hash itself. */
  async lend<Result>({ sha256, size }: BlobRef, borrower: (content: Content) => Promise<Result>): Promise<Result> {
    const path = this.#blobs.pathOf(sha256);
    if (path) return borrower({ sha256, size, path });
    const content = await this.#copyOut({ sha256, size });
    return borrower(content).finally(() => discardFiles([content]));
  }

  async #copyOut({ sha256, size }: BlobRef): Promise<Content> {
    try {
      if (size < CHUNK_BYTES)
        return { sha256, size, bytes: Buffer.concat(await Array.fromAsync(this.#blobs.read(sha256))) };
      const path = this.#session.scratchFile();
      await writeFile(path, this.#blobs.read(sha256));
      return { sha256, size, path };
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      this.#store.db.assertInPlace();
      return { sha256, size, bytes: new Uint8Array() };
    }
  }

  /** Bytes that no row refers to and nobody is writing. */
  async orphans(): Promise<BlobRef[]> {
    const stored = await this.#blobs.hashes();
    const held = new Set(this.#store.holdings.all().map(({ sha256 }) => sha256)).union(this.#store.sessions.pinned());
    return stored.filter((sha256) => !held.has(sha256)).map((sha256) => ({ sha256, size: this.#blobs.sizeOf(sha256) }));
  }

  /** Removes the orphans, checking each again under the write lock. Returns the bytes freed. */
  async sweep(): Promise<number> {
    const { db, chunks, holdings, sessions } = this.#store;
    const orphans = await this.orphans();
    let freed = 0;
    while (orphans.length > 0) {
      db.write(() => {
        const pinned = sessions.pinned();
        for (const { sha256, size } of orphans.splice(-REMOVALS_PER_COMMIT)) {
          if (pinned.has(sha256) || holdings.isHeld(sha256)) continue;
          this.#blobs.remove(sha256);
          freed += size;
        }
      });
      await setImmediate();
    }
    while (chunks.shrinkFile()) await setImmediate();
    return freed;
  }
}
