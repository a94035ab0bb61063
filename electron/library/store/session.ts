import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DriveFault } from '../disk/faults.ts';
import { isLocked, tryLock, type FileLock } from '../disk/file-lock.ts';
import { ensureFolder, nullIfMissing } from '../disk/files.ts';
import type { Store } from './store.ts';

type SessionStore = Pick<Store, 'db' | 'folder' | 'mode' | 'sessions' | 'claims'>;

const SESSION_ID = /^[0-9a-f-]{36}$/;
/** Another program holds a lock for a moment when it tests it. */
const LOCK_WAIT_MS = 1000;

/**
 * This program's presence in a library: a row that owns its claims, a folder for its temporary files, and a lock
 * that tells others it is alive. Sessions begin and end under the write lock, so none is ever seen half made.
 */
export class Session {
  /** Beside a portable file it is named for the file, since the folder is not the library's. */
  readonly folder: string;
  readonly #store: SessionStore;
  readonly #id = randomUUID();
  #lock: FileLock | null = null;
  #entered: Promise<void> | undefined;

  constructor(store: SessionStore) {
    this.#store = store;
    this.folder = store.mode === 'db' ? `${store.db.path}-sessions` : join(store.folder, 'sessions');
  }

  /** Begins on first use, so that commands that only read write nothing. */
  async id(): Promise<string> {
    await (this.#entered ??= this.renew().catch((error: unknown) => {
      this.#entered = undefined;
      throw error;
    }));
    return this.#id;
  }

  /**
   * After a fault: gives up the claims that it stranded, and takes the lock again, since a drive that was away has
   * forgotten it. Temporary files and pins stay, because an import or a backup may be under way.
   */
  renew(): Promise<void> {
    const { db, sessions, claims } = this.#store;
    return db.write(() => {
      for (const folder of [this.folder, join(this.folder, this.#id)]) ensureFolder(folder);
      sessions.add(this.#id);
      claims.releaseHeldBy(this.#id);
      this.#lock?.release();
      this.#lock = tryLock(this.#lockPath(this.#id), { waitMs: LOCK_WAIT_MS });
      if (!this.#lock) throw new DriveFault('locked');
    });
  }

  async scratchFolder(): Promise<string> {
    return join(this.folder, await this.id());
  }

  async scratchFile(): Promise<string> {
    return join(await this.scratchFolder(), randomUUID());
  }

  #lockPath(id: string): string {
    return join(this.folder, id, 'lock');
  }

  #dead(): string[] {
    let folders: string[] = [];
    try {
      folders = readdirSync(this.folder).filter((name) => SESSION_ID.test(name));
    } catch (error) {
      nullIfMissing(error);
    }
    const known = new Set([...this.#store.sessions.ids(), ...folders]);
    return [...known].filter((id) => !(id === this.#id && this.#lock) && !isLocked(this.#lockPath(id)));
  }

  /** Frees the claims and temporary files of programs that have died. Their work counts as interrupted, not failed. */
  async clearDead(patienceMs?: number): Promise<void> {
    if (this.#dead().length === 0) return;
    await this.#store.db.write(() => {
      for (const id of this.#dead()) {
        rmSync(join(this.folder, id), { recursive: true, force: true, maxRetries: 3 });
        this.#store.sessions.remove(id);
      }
      if (existsSync(this.folder) && readdirSync(this.folder).length === 0) rmdirSync(this.folder);
    }, patienceMs);
  }

  /** Lets go of the lock. `clearDead`, here or in any other program, then does the rest. */
  end(): void {
    this.#lock?.release();
    this.#lock = null;
  }
}
