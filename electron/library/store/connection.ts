import { statSync } from 'node:fs';
import type Database from 'better-sqlite3';
import { openDatabase } from './database-file.ts';

/** One SQLite connection, with its statements prepared once. */
export class Connection {
  readonly path: string;
  #handle: Database.Database | undefined;
  #isClosed = false;
  #inode: number;
  #statements = new Map<string, Database.Statement>();
  #onCommit: () => void;

  constructor(path: string, onCommit: () => void = () => {}) {
    this.path = path;
    this.#handle = openDatabase(path);
    this.#inode = statSync(path).ino;
    this.#onCommit = onCommit;
  }

  /** Opens on demand after a `reopen` that failed, so that each use meanwhile fails with the real cause. */
  get #database(): Database.Database {
    if (this.#isClosed) throw new Error('The library is closed.');
    return (this.#handle ??= openDatabase(this.path));
  }

  #prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.#prepared(sql).run(...values).changes;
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

  /** Holds the write lock from the start, so that what `work` reads cannot change under it. Joins an open transaction. */
  write<Result>(work: () => Result): Result {
    if (this.#database.inTransaction) return work();
    this.assertInPlace();
    const result = this.#between('BEGIN IMMEDIATE', work);
    this.#onCommit();
    return result;
  }

  /** Several reads of one moment. */
  read<Result>(work: () => Result): Result {
    return this.#database.inTransaction ? work() : this.#between('BEGIN', work);
  }

  #between<Result>(begin: string, work: () => Result): Result {
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#database.inTransaction) this.run('ROLLBACK');
    }
  }

  /** An open file outlives its name, and commits to a deleted database would go nowhere. */
  assertInPlace(): void {
    if (statSync(this.path).ino !== this.#inode) throw Object.assign(new Error('replaced'), { code: 'ESTALE' });
  }

  /** Changes whenever another program commits. */
  outsideVersion(): number {
    return this.value<number>('PRAGMA data_version')!;
  }

  /** What SQLite's own check finds wrong, if anything. */
  integrityProblem(): string | null {
    const verdict = this.value<string>('PRAGMA quick_check(1)')!;
    return verdict === 'ok' ? null : verdict;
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
    this.#handle = openDatabase(this.path);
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

/** A group of statements about one subject. */
export abstract class Table {
  protected readonly db: Connection;

  constructor(db: Connection) {
    this.db = db;
  }
}

/** Binds a list of any length as one value. */
export const LIST = '(SELECT value FROM json_each(?))';
