import { statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { DriveFault, driveProblemOf, LibraryError } from '../disk/faults.ts';
import { openDatabase, READ_WAIT_MS } from './database-file.ts';

export interface ConnectionOptions {
  alone?: boolean;
  /** After each commit, and whenever `isLockedOut` changes. */
  onChange?(): void;
}

/** SQLite's words for flushing its log at each commit, and only before a checkpoint. */
type Flushing = 'FULL' | 'NORMAL';

const LONGEST_POLL_MS = 25;
const LOCKED_OUT_AFTER_MS = 1500;

/**
 * Where a value might suit a partial index or a limit, SQLite plans the statement anew each time that it runs, at eight
 * times the cost. A unary plus changes no value, and hides it from the planner.
 */
const withOpaqueValues = (sql: string): string => sql.replace(/\?|@\w+/g, '+$&');

/** One SQLite connection, with its statements prepared once. */
export class Connection {
  readonly path: string;
  readonly #options: ConnectionOptions;
  /** Answers SQL's `is_held_back(build)`: whether this program is to leave a pending build to its team. */
  isHeldBack: (build: number) => boolean = () => false;
  #handle: Database.Database | undefined;
  readonly #setUps: ((database: Database.Database) => void)[] = [];
  #isClosed = false;
  #inode: number;
  #statements = new Map<string, Database.Statement>();
  #writersWaiting = 0;
  #lastWriter: Promise<unknown> = Promise.resolve();
  #isLockedOut = false;

  constructor(path: string, options: ConnectionOptions = {}) {
    this.path = path;
    this.#options = options;
    this.#handle = this.#open();
    this.#inode = statSync(path).ino;
  }

  /** A write has been waiting a noticeable time for another program's. */
  get isLockedOut(): boolean {
    return this.#isLockedOut;
  }

  /** Opens on demand after a `reopen` that failed, so that each use meanwhile fails with the real cause. */
  get #database(): Database.Database {
    if (this.#isClosed) throw new LibraryError('The library is closed.');
    return (this.#handle ??= this.#open());
  }

  #open(): Database.Database {
    const database = openDatabase(this.path, this.#options);
    database.function('is_held_back', (build) => Number(this.isHeldBack(build as number)));
    for (const setUp of this.#setUps) setUp(database);
    return database;
  }

  /** For what lasts only as long as a connection. It runs now, too. */
  onEachOpen(setUp: (database: Database.Database) => void): void {
    setUp(this.#database);
    this.#setUps.push(setUp);
  }

  #prepared(sql: string): Database.Statement {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(withOpaqueValues(sql)));
    const statement = this.#statements.get(sql)!;
    // Outside `write`, a change would wait for the lock on this thread, and nobody would hear of it.
    if (!statement.readonly && !this.#database.inTransaction && !sql.startsWith('BEGIN'))
      throw new Error(`A change outside a transaction: ${sql}`);
    return statement;
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.#prepared(sql).run(...values).changes;
  }

  /** Returns the new row's id, for less than RETURNING costs. */
  insert(sql: string, ...values: unknown[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.#prepared(sql)
      .pluck()
      .get(...values) as Value | undefined;
  }

  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#prepared(sql)
      .pluck()
      .all(...values) as Value[];
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /**
   * Runs `work` under the write lock, at once if that is free. Otherwise writers wait in turn, without blocking the
   * thread, for as long as it takes or for `patienceMs`.
   */
  write<Result>(work: () => Result, patienceMs = Infinity): Promise<Result> {
    return this.#write(work, 'FULL', patienceMs);
  }

  /**
   * Does not wait for the disk, so a power cut may undo it, up to the next `write`. It is for what means nothing once
   * this program has gone, such as a claim, and for bytes that no row refers to yet.
   */
  writeUnflushed<Result>(work: () => Result): Promise<Result> {
    return this.#write(work, 'NORMAL', Infinity);
  }

  async #write<Result>(work: () => Result, flushing: Flushing, patienceMs: number): Promise<Result> {
    if (this.#writersWaiting === 0 && this.#tryToBegin(flushing)) return this.#commit(work);
    const giveUpAt = performance.now() + patienceMs;
    this.#writersWaiting++;
    // One with little patience does not queue behind those with no end of it.
    const ahead = patienceMs === Infinity ? this.#lastWriter : Promise.resolve();
    const turn = ahead.then(() => this.#writeWhenFree(work, flushing, giveUpAt)).finally(() => this.#writersWaiting--);
    this.#lastWriter = Promise.allSettled([this.#lastWriter, turn]).then(() => {});
    return turn;
  }

  async #writeWhenFree<Result>(work: () => Result, flushing: Flushing, giveUpAt: number): Promise<Result> {
    const startedAt = performance.now();
    try {
      for (let pause = 1; !this.#tryToBegin(flushing); pause = Math.min(LONGEST_POLL_MS, pause * 2)) {
        if (performance.now() > giveUpAt) throw new DriveFault('locked');
        if (performance.now() - startedAt > LOCKED_OUT_AFTER_MS) this.#setLockedOut(true);
        await setTimeout(pause);
      }
      return this.#commit(work);
    } finally {
      this.#setLockedOut(false);
    }
  }

  #setLockedOut(isLockedOut: boolean): void {
    if (isLockedOut === this.#isLockedOut) return;
    this.#isLockedOut = isLockedOut;
    this.#options.onChange?.();
  }

  #withoutWaiting<Result>(attempt: () => Result): Result {
    this.exec('PRAGMA busy_timeout = 0');
    try {
      return attempt();
    } finally {
      this.exec(`PRAGMA busy_timeout = ${READ_WAIT_MS}`);
    }
  }

  #tryToBegin(flushing: Flushing): boolean {
    this.assertInPlace();
    this.exec(`PRAGMA synchronous = ${flushing}`);
    try {
      this.#withoutWaiting(() => this.run('BEGIN IMMEDIATE'));
      return true;
    } catch (error) {
      if (driveProblemOf(error) === 'locked') return false;
      throw error;
    }
  }

  #commit<Result>(work: () => Result): Result {
    const result = this.#finish(work);
    this.#options.onChange?.();
    return result;
  }

  #finish<Result>(work: () => Result): Result {
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#database.inTransaction) this.run('ROLLBACK');
    }
  }

  /** Several reads of one moment. */
  read<Result>(work: () => Result): Result {
    if (this.#database.inTransaction) return work();
    this.run('BEGIN');
    return this.#finish(work);
  }

  /** An open file outlives its name, and commits to a deleted database would go nowhere. */
  assertInPlace(): void {
    if (statSync(this.path).ino !== this.#inode) throw new DriveFault('gone');
  }

  /** Changes whenever another program commits. */
  outsideVersion(): number {
    return this.value<number>('PRAGMA data_version')!;
  }

  /** Moves the log into the database file. False where another program's reading or writing kept some of it back. */
  checkpoint(mode: 'PASSIVE' | 'TRUNCATE' = 'PASSIVE'): boolean {
    type Progress = { busy: number; log: number; checkpointed: number };
    const [progress] = this.#withoutWaiting(() => this.#database.pragma(`wal_checkpoint(${mode})`) as [Progress]);
    return progress.log >= 0 && progress.log === progress.checkpointed;
  }

  /** Holds this connection at one moment until it closes, while others write on. */
  freeze(): void {
    this.exec('BEGIN; SELECT count(*) FROM settings');
  }

  async copyTo(path: string): Promise<void> {
    await this.#database.backup(path);
  }

  /** After a drive has been away, the old file handles are dead. */
  reopen(): void {
    this.#letGo();
    this.#inode = statSync(this.path).ino;
    this.#handle = this.#open();
  }

  #letGo(): void {
    this.#statements.clear();
    this.#handle = void this.#handle?.close();
  }

  close(): void {
    this.#isClosed = true;
    this.#letGo();
  }
}

/** A group of statements about one subject. Those that change anything are called inside `Connection.write`. */
export abstract class Table {
  protected readonly db: Connection;

  constructor(db: Connection) {
    this.db = db;
  }
}

/** Binds a list of any length as one value. */
export const LIST = '(SELECT value FROM json_each(?))';

/** A path and all below it, as SQL and its values. "0" is the character after "/". */
export function atOrBelow(column: string, path: string): [sql: string, ...values: string[]] {
  return [`(${column} = ? OR (${column} >= ? AND ${column} < ?))`, path, `${path}/`, `${path}0`];
}
