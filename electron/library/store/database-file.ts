import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { StorageMode } from '../../../shared/model.ts';
import { DriveFault, driveProblemOf, LibraryError } from '../disk/faults.ts';
import { isLocked, whileFolderLocked } from '../disk/file-lock.ts';
import { makeFolders, moveIntoPlace, realPath, syncFolder } from '../disk/files.ts';
import { isOnNetworkDrive } from '../disk/network-drive.ts';
import { migrations } from './migrations/migrations.ts';

export const DATABASE_NAME = 'artkiln.db';
export const DRAFT_NAME = 'artkiln.new';
export const BLOBS_FOLDER = 'blobs';
/** "Artk". Tells our databases from other SQLite files. */
const APPLICATION_ID = 0x4172746b;
/** A reader only ever waits for the moment in which another program opens or closes the log. */
export const READ_WAIT_MS = 5000;
const MIGRATION_POLL_MS = 200;

const versionOf = (database: Database.Database): number => database.pragma('user_version', { simple: true }) as number;

/** The tables would change under a running Artkiln of format 1. Its sessions begin under the write lock, which is held. */
function assertNoOlderProgram(database: Database.Database): void {
  if (versionOf(database) !== 1) return;
  const sessions = database.prepare('SELECT id FROM sessions').pluck().all() as string[];
  if (sessions.some((id) => isLocked(join(dirname(database.name), 'sessions', id, 'lock'))))
    throw new LibraryError(
      'An older Artkiln is using it. Quit that app, or stop its command, so that this version can upgrade the library.',
    );
}

/** One transaction, so that a kill leaves the earlier format whole. */
function migrate(database: Database.Database): void {
  if (versionOf(database) > migrations.length)
    throw new LibraryError('It was saved by a newer Artkiln. Update Artkiln to open it.');
  if (versionOf(database) === migrations.length) return;
  // Rebuilding a table would otherwise cascade into those that refer to it.
  database.exec('PRAGMA foreign_keys = OFF; PRAGMA busy_timeout = 0; PRAGMA cache_size = -200000');
  database
    .transaction(() => {
      assertNoOlderProgram(database);
      for (const migration of migrations.slice(versionOf(database))) migration(database);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
  database.exec(`PRAGMA busy_timeout = ${READ_WAIT_MS}; PRAGMA cache_size = -16000`);
}

/** The database of a library, which is named by its folder or, if it is one portable file, by that file. */
export function databaseOf(location: string): string {
  return statSync(location, { throwIfNoEntry: false })?.isFile() ? location : join(location, DATABASE_NAME);
}

/** The one name of a library, by whichever it was opened. */
export const locationOf = (database: string): string =>
  basename(database) === DATABASE_NAME ? dirname(database) : database;

export function assertOnLocalDrive(folder: string): void {
  if (isOnNetworkDrive(realPath(folder))) throw new DriveFault('network');
}

/**
 * Builds the database aside and renames it, so that a file under the real name is always whole, or else damaged.
 * False where another program got there first.
 */
export async function createDatabase(path: string, storage: StorageMode): Promise<boolean> {
  const folder = dirname(path);
  await makeFolders(folder);
  assertOnLocalDrive(folder);
  return whileFolderLocked(folder, undefined, async () => {
    if (existsSync(path)) return false;
    const draft = join(folder, DRAFT_NAME);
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
    await syncFolder(folder);
    return true;
  });
}

/** False for a folder that never held a library. Throws for one whose database has gone. */
export function holdsDatabase(path: string): boolean {
  const hasRemains = [join(dirname(path), BLOBS_FOLDER), `${path}-wal`].some((part) => existsSync(part));
  if (existsSync(path)) return true;
  if (hasRemains) throw new LibraryError(`Its database, ${DATABASE_NAME}, is missing. Restore it from a backup.`);
  return false;
}

/** `alone` shuts out other programs, and in return needs no room on the disk for the log's index. */
export function openDatabase(path: string, { alone = false } = {}): Database.Database {
  // SQLite takes an empty file for a new database, and would delete the log beside it.
  if (statSync(path).size === 0) throw new DriveFault('damaged');
  const database = new Database(path, { fileMustExist: true, timeout: READ_WAIT_MS });
  try {
    if (alone) database.pragma('locking_mode = EXCLUSIVE');
    if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw new DriveFault('damaged');
    database.exec(`
      PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
      PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216`);
    migrate(database);
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A migration needs the write lock, which another program may hold for any length of time. */
export async function whenUnlocked<Result>(open: () => Result, onWait?: () => void): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return open();
    } catch (error) {
      if (driveProblemOf(error) !== 'locked') throw error;
    }
    if (tries * MIGRATION_POLL_MS === 1000) onWait?.();
    await setTimeout(MIGRATION_POLL_MS);
  }
}
