import { Table } from './connection.ts';

export class Sessions extends Table {
  ids(): string[] {
    return this.db.column('SELECT id FROM sessions');
  }

  add(id: string): void {
    this.db.run('INSERT OR IGNORE INTO sessions VALUES (?)', id);
  }

  /** Its claims and pins go with it. */
  remove(id: string): void {
    this.db.run('DELETE FROM sessions WHERE id = ?', id);
  }

  removeAll(): void {
    this.db.run('DELETE FROM sessions');
  }

  pin(session: string, hashes: string[]): number {
    return this.db.value<number>(
      'INSERT INTO pins (session, hashes) VALUES (?, ?) RETURNING id',
      session,
      JSON.stringify(hashes),
    )!;
  }

  /** False if the pin had already gone, and so protected nothing. */
  unpin(pin: number): boolean {
    return this.db.run('DELETE FROM pins WHERE id = ?', pin) > 0;
  }

  pinned(): Set<string> {
    return new Set(this.db.column<string>('SELECT value FROM pins, json_each(hashes)'));
  }
}
