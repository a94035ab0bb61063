import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock, type FileLock } from './store/file-lock.ts';
import type { Store } from './store/store.ts';

const SESSION_ID = /^[0-9a-f-]{36}$/;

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
    this.#current ??= this.#store.db.write(() => {
      const id = randomUUID();
      mkdirSync(join(this.#root, id), { recursive: true });
      this.#store.sessions.add(id);
      return { id, lock: tryLock(this.#lockPath(id))! };
    });
    return this.#current.id;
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
    if (id === this.#current?.id) return false;
    if (!existsSync(this.#lockPath(id))) return true;
    const lock = tryLock(this.#lockPath(id));
    lock?.release();
    return lock !== null;
  }

  #known(): string[] {
    const folders = existsSync(this.#root) ? readdirSync(this.#root).filter((name) => SESSION_ID.test(name)) : [];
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
