import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { StorageMode } from '../../../shared/model.ts';
import { LibraryError } from '../faults.ts';
import { moveIntoPlace, syncFolder } from '../files.ts';
import { tryLock } from './file-lock.ts';
import { APPLICATION_ID, migrations } from './migrations.ts';

export const DATABASE_NAME = 'artkiln.db';
export const BLOBS_FOLDER = 'blobs';
const BUSY_WAIT_MS = 30_000;

const versionOf = (database: Database.Database): number => database.pragma('user_version', { simple: true }) as number;

function migrate(database: Database.Database): void {
  if (versionOf(database) === migrations.length) return;
  database
    .transaction(() => {
      const version = versionOf(database);
      if (version > migrations.length)
        throw new LibraryError('It was saved by a newer Artkiln. Update Artkiln to open it.');
      for (const migration of migrations.slice(version)) database.exec(migration);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/**
 * Builds the database aside and renames it, so that a file under the real name is always whole, or else damaged.
 * False where another program got there first.
 */
export async function createDatabase(folder: string, storage: StorageMode): Promise<boolean> {
  mkdirSync(folder, { recursive: true });
  const [path, draft, lockPath] = [DATABASE_NAME, 'artkiln.new', 'artkiln.lock'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const lock = tryLock(lockPath, { waitMs: BUSY_WAIT_MS });
  if (!lock) throw new LibraryError('Another program is still creating it.');
  try {
    if (existsSync(path)) return false;
    for (const suffix of ['', '-journal', '-wal', '-shm']) rmSync(draft + suffix, { force: true });
    const database = new Database(draft);
    // Larger pages take pictures faster, and small commits slower.
    if (storage === 'db') database.pragma('page_size = 16384');
    database.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = ${APPLICATION_ID}`);
    migrate(database);
    database.prepare(`INSERT INTO settings VALUES ('storage', ?)`).run(JSON.stringify(storage));
    database.pragma('journal_mode = WAL');
    database.close();
    await moveIntoPlace(draft, path);
  } finally {
    lock.release();
  }
  try {
    rmSync(lockPath, { force: true });
  } catch {
    // On Windows another creator may have it open. An empty lock file harms nothing.
  }
  await syncFolder(folder);
  return true;
}

/** False for a folder that never held a library. Throws for one whose database has gone. */
export function holdsDatabase(folder: string): boolean {
  const hasRemains = [BLOBS_FOLDER, `${DATABASE_NAME}-wal`].some((name) => existsSync(join(folder, name)));
  if (existsSync(join(folder, DATABASE_NAME))) return true;
  if (hasRemains) throw new LibraryError(`Its database, ${DATABASE_NAME}, is missing. Restore it from a backup.`);
  return false;
}

export function openDatabase(path: string): Database.Database {
  const damaged = Object.assign(new Error('not an Artkiln database'), { code: 'SQLITE_NOTADB' });
  // SQLite takes an empty file for a new database, and would delete the log beside it.
  if (statSync(path).size === 0) throw damaged;
  const database = new Database(path, { fileMustExist: true, timeout: BUSY_WAIT_MS });
  try {
    if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw damaged;
    database.exec(`
      PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
      PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216`);
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
