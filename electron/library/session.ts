import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder, nullIfMissing } from './files.ts';
import { isLocked, tryLock, type FileLock } from './store/file-lock.ts';
import type { Store } from './store/store.ts';

const SESSION_ID = /^[0-9a-f-]{36}$/;
/** Another program holds a lock for a moment when it tests it. */
const LOCK_WAIT_MS = 5000;

/**
 * This program's presence in a library: a row that owns its claims, a folder for its temporary files, and a lock
 * that tells others it is alive. Sessions begin and end under the write lock, so none is ever seen half made.
 */
export class Session {
  readonly #store: Store;
  readonly #root: string;
  #current: { id: string; lock: FileLock } | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#root = join(store.folder, 'sessions');
  }

  /** Begins on first use, so that commands that only read write nothing. Ask before opening a transaction. */
  id(): string {
    return (this.#current ??= this.#enter(randomUUID())).id;
  }

  #enter(id: string): { id: string; lock: FileLock } {
    const { db, sessions, claims } = this.#store;
    let lock = null as FileLock | null;
    try {
      return db.write(() => {
        for (const folder of [this.#root, join(this.#root, id)]) ensureFolder(folder);
        sessions.add(id);
        claims.releaseHeldBy(id);
        if (this.#current?.id === id) this.#current.lock.release();
        lock = tryLock(this.#lockPath(id), { waitMs: LOCK_WAIT_MS });
        if (!lock) throw Object.assign(new Error('The session is locked.'), { code: 'SQLITE_BUSY' });
        return { id, lock };
      });
    } catch (error) {
      lock?.release();
      throw error;
    }
  }

  /**
   * After a fault: gives up the claims that it stranded, and takes the lock again, since a drive that was away has
   * forgotten it. Temporary files and pins stay, because an import or a backup may be under way.
   */
  renew(): void {
    this.#current = this.#enter(this.id());
  }

  scratchFolder(): string {
    return join(this.#root, this.id());
  }

  scratchFile(): string {
    return join(this.scratchFolder(), randomUUID());
  }

  #lockPath(id: string): string {
    return join(this.#root, id, 'lock');
  }

  #isDead(id: string): boolean {
    return id !== this.#current?.id && !isLocked(this.#lockPath(id));
  }

  #known(): string[] {
    let folders: string[] = [];
    try {
      folders = readdirSync(this.#root).filter((name) => SESSION_ID.test(name));
    } catch (error) {
      nullIfMissing(error);
    }
    return [...new Set([...this.#store.sessions.ids(), ...folders])];
  }

  /** Frees the claims and temporary files of programs that have died. Their work counts as interrupted, not failed. */
  clearDead(): void {
    if (this.#known().every((id) => id === this.#current?.id)) return;
    const seemsDead =
      this.#store.sessions.ids().some((id) => this.#isDead(id)) ||
      this.#known().length > this.#store.sessions.ids().length;
    if (!seemsDead) return;
    this.#store.db.write(() => {
      for (const id of this.#known().filter((candidate) => this.#isDead(candidate))) {
        rmSync(join(this.#root, id), { recursive: true, force: true, maxRetries: 3 });
        this.#store.sessions.remove(id);
      }
      if (existsSync(this.#root) && readdirSync(this.#root).length === 0) rmdirSync(this.#root);
    });
  }

  /** Lets go of the lock. `clearDead`, here or in any other program, then does the rest. */
  end(): void {
    this.#current?.lock.release();
    this.#current = undefined;
  }
}
