import { Table } from './connection.ts';

/** `value` holds while the file still has this signature. */
export interface KnownFile<Value> {
  signature: string;
  value: Value;
}

type Row = { file: string; signature: string; value: string };

/** What is known of files that are no assets, so that they need not be read again. Each user has a scope of its own. */
export class KnownFiles extends Table {
  #rows(scope: string): Row[] {
    return this.db.all('SELECT file, signature, value FROM known_files WHERE scope = ?', scope);
  }

  all<Value>(scope: string): Map<string, KnownFile<Value>> {
    return new Map(
      this.#rows(scope).map(({ file, signature, value }) => [file, { signature, value: JSON.parse(value) as Value }]),
    );
  }

  get<Value>(scope: string, file: string): KnownFile<Value> | undefined {
    const row = this.db.get<Row>('SELECT signature, value FROM known_files WHERE scope = ? AND file = ?', scope, file);
    return row && { signature: row.signature, value: JSON.parse(row.value) as Value };
  }

  set(scope: string, file: string, known: KnownFile<unknown> | undefined): void {
    if (!known) return void this.db.run('DELETE FROM known_files WHERE scope = ? AND file = ?', scope, file);
    const sql = 'INSERT OR REPLACE INTO known_files VALUES (?, ?, ?, ?)';
    this.db.run(sql, scope, file, known.signature, JSON.stringify(known.value));
  }

  clear(scope: string): void {
    this.db.run('DELETE FROM known_files WHERE scope = ?', scope);
  }

  /** Writes only what differs from `before`, where an entry that has not changed is the same object. */
  async update<Value>(
    scope: string,
    before: Map<string, KnownFile<Value>>,
    now: Map<string, KnownFile<Value>>,
  ): Promise<void> {
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (file) => before.get(file) !== now.get(file),
    );
    if (changed.length > 0) await this.db.write(() => changed.forEach((file) => this.set(scope, file, now.get(file))));
  }
}
