import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { codeOf } from '../faults.ts';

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
