import { existsSync, lstatSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { codeOf } from './faults.ts';

export interface FileLock {
  release(): void;
}

/**
 * Takes an operating-system lock through SQLite, or returns null if another holds it. The system lets go the moment
 * its holder dies, which neither a lease nor a process id can promise.
 */
export function tryLock(path: string, { waitMs = 0, fileMustExist = false } = {}): FileLock | null {
  const database = new Database(path, { timeout: waitMs, fileMustExist });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}

/** Its holder may remove the file at any moment, even between two steps of this. */
export function isLocked(path: string): boolean {
  try {
    const lock = tryLock(path, { fileMustExist: true });
    lock?.release();
    return !lock;
  } catch (error) {
    if (existsSync(path)) throw error;
    return false;
  }
}

export const FOLDER_LOCK_NAME = '.artkiln-lock';
const POLL_MS = 25;
const POLLS_BEFORE_TELLING = 40;

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeNs}`;
}

/** Each holder removes the file as it leaves, so a lock counts only if its file still has the name. */
async function takeFolderLock(path: string, onWait?: () => void): Promise<FileLock> {
  for (let polls = 0; ;) {
    // Opening a link would make a file wherever it leads.
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path, { force: true });
    const before = identityOf(path);
    const lock = tryLock(path);
    if (lock && before && before === identityOf(path)) return lock;
    lock?.release();
    if (lock) continue;
    if (++polls === POLLS_BEFORE_TELLING) onWait?.();
    await setTimeout(POLL_MS);
  }
}

/** Waits, without blocking, until no other caller in any program is working in the folder. Leaves nothing in it. */
export async function whileFolderLocked<Result>(
  folder: string,
  onWait: (() => void) | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const path = join(folder, FOLDER_LOCK_NAME);
  const lock = await takeFolderLock(path, onWait);
  try {
    return await work();
  } finally {
    // Windows removes no file that is open, which also keeps it from removing one that another has just locked.
    if (process.platform === 'win32') lock.release();
    try {
      rmSync(path);
    } catch {
      // An empty lock file harms nothing.
    }
    lock.release();
  }
}
