import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { AssetError } from '../../../shared/errors.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';
import { DriveFault } from '../disk/faults.ts';
import { freeBytesIn } from '../disk/files.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';
import { CHUNK_BYTES, DamagedBlob, type BlobRef, type BlobStore } from './blob-store.ts';
import { DatabaseBlobs } from './database-blobs.ts';
import { FileBlobs } from './file-blobs.ts';
import { FolderBlobs } from './folder-blobs.ts';

type VaultStore = Pick<Store, 'db' | 'folder' | 'mode' | 'chunks' | 'holdings' | 'sessions'>;

const REMOVALS_PER_COMMIT = 64;
/** Deleting is a write too. On a disk filled to the last byte, the trash could not be emptied. */
const HEADROOM = 8 * MiB;

export async function discardFiles(contents: Content[]): Promise<void> {
  await Promise.allSettled(contents.flatMap((content) => ('path' in content ? rm(content.path, { force: true }) : [])));
}

/** Keeps bytes and rows in step: bytes are durable before a row refers to them, and go only after the last row has. */
export class Vault {
  readonly #store: VaultStore;
  readonly #session: Session;
  readonly #blobs: BlobStore;
  /** Removed at the next clean-up, since whatever made a write fail would stop their removal too. */
  readonly #spentPins = new Set<number>();

  constructor(store: VaultStore, session: Session) {
    this.#store = store;
    this.#session = session;
    const database = new DatabaseBlobs(store);
    this.#blobs =
      store.mode === 'db'
        ? database
        : new FolderBlobs(new FileBlobs(store.folder, () => session.scratchFile()), database);
  }

  /** Stores the contents, then runs `refer` in one transaction. The caller discards the contents' files afterwards. */
  async put<Result>(contents: Content[], refer: () => Result): Promise<Result> {
    if (contents.length === 0) return this.#store.db.write(refer);
    const distinct = new Map(contents.map((content) => [content.sha256, content]));
    // A file that is no longer where it was given has been moved into place by an earlier try.
    const unique = [...distinct.values()].filter(
      (content) => 'bytes' in content || existsSync(content.path) || !this.seemsWhole(content),
    );
    // A file that only has to be renamed takes no more room.
    const copied = unique.filter((content) => 'bytes' in content || !this.#blobs.pathOf(content.sha256));
    this.assertRoomFor(sum(copied.map(({ size }) => size)));
    const pin = await this.pin(() => [...distinct.keys()]);
    try {
      await this.#blobs.write(unique);
      return await this.#store.db.write(() => {
        // Only a drive that was away loses a living program's pins.
        if (!this.#store.sessions.unpin(pin)) throw new DriveFault('gone');
        return refer();
      });
    } catch (error) {
      this.letGo(pin);
      throw error;
    }
  }

  assertRoomFor(bytes: number): void {
    if (freeBytesIn(this.#store.folder) < bytes + HEADROOM) throw new DriveFault('full');
  }

  /** Tells a disk that is full from one that is only too small for some file. */
  hasRoomForSmallFiles(): boolean {
    return freeBytesIn(this.#store.folder) >= HEADROOM + MiB;
  }

  /** A quick check, which reads none of the bytes. */
  seemsWhole({ sha256, size }: BlobRef): boolean {
    return this.#blobs.sizeOf(sha256) === size;
  }

  /** No clean-up, in any program, removes the chosen hashes until the pin is let go or this program ends. */
  async pin(choose: () => string[]): Promise<number> {
    const owner = await this.#session.id();
    return this.#store.db.writeUnflushed(() => this.#store.sessions.pin(owner, choose()));
  }

  letGo(pin: number): void {
    this.#spentPins.add(pin);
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
      // If the whole library has gone, that is not this blob's damage.
      if (error instanceof DamagedBlob) this.#store.db.assertInPlace();
      throw error;
    }
    if (digest.digest('hex') !== sha256) throw new DamagedBlob('altered');
  }

  async faultOf(sha256: string): Promise<DamagedBlob['fault'] | null> {
    try {
      for await (const _chunk of this.read(sha256));
      return null;
    } catch (error) {
      if (error instanceof DamagedBlob) return error.fault;
      throw error;
    }
  }

  async readWhole(sha256: string): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.read(sha256)));
  }

  /** Lends the bytes in a form that can be sent to a worker, which checks them against the hash itself. */
  async lend<Result>({ sha256, size }: BlobRef, borrower: (content: Content) => Promise<Result>): Promise<Result> {
    const path = this.#blobs.pathOf(sha256);
    const content = path ? { sha256, size, path } : await this.#copyOut({ sha256, size });
    try {
      return await borrower(content);
    } catch (error) {
      // A worker cannot tell a lost original from a drive that was away when it looked.
      const seemsDamaged = error instanceof AssetError && error.code === 'original-damaged';
      const fault = seemsDamaged && (await this.faultOf(sha256));
      // The drive may have come back even since that.
      if (!seemsDamaged || fault === 'altered' || (fault && !this.seemsWhole({ sha256, size }))) throw error;
      throw new AssetError('read-failed', "The library's drive was away while the stored original was read.");
    } finally {
      if (!path) await discardFiles([content]);
    }
  }

  async #copyOut({ sha256, size }: BlobRef): Promise<Content> {
    try {
      if (size < CHUNK_BYTES)
        return { sha256, size, bytes: Buffer.concat(await Array.fromAsync(this.#blobs.read(sha256))) };
      const path = await this.#session.scratchFile();
      await writeFile(path, this.#blobs.read(sha256)).catch(async (error: unknown) => {
        await discardFiles([{ sha256, size, path }]);
        throw error;
      });
      return { sha256, size, path };
    } catch (error) {
      if (!(error instanceof DamagedBlob)) throw error;
      this.#store.db.assertInPlace();
      return { sha256, size, bytes: new Uint8Array() };
    }
  }

  /** Bytes that no row refers to and nobody is writing. */
  async orphans(): Promise<BlobRef[]> {
    await this.#session.clearDead();
    for (const pin of this.#spentPins) {
      await this.#store.db.write(() => this.#store.sessions.unpin(pin));
      this.#spentPins.delete(pin);
    }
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
      await db.write(() => {
        const pinned = sessions.pinned();
        for (const { sha256, size } of orphans.splice(-REMOVALS_PER_COMMIT)) {
          if (pinned.has(sha256) || holdings.isHeld(sha256)) continue;
          this.#blobs.remove(sha256);
          freed += size;
        }
      });
      await setImmediate();
    }
    while (await db.write(() => chunks.shrinkFile())) await setImmediate();
    db.checkpoint('TRUNCATE');
    return freed;
  }
}
