import type { Framing, Game } from '../../../shared/covers/model.ts';
import { Table } from './connection.ts';

export class Games extends Table {
  all(): Game[] {
    return this.db
      .all<{ id: number; title: string; framing: string }>('SELECT id, title, framing FROM games ORDER BY id')
      .map((row) => ({ ...row, framing: JSON.parse(row.framing) as Framing }));
  }

  /** Id 0 makes a new game. Returns the id. */
  save({ id, title, framing }: Game): number {
    const sql = 'INSERT OR REPLACE INTO games VALUES (nullif(?, 0), ?, ?) RETURNING id';
    return this.db.write(() => this.db.value<number>(sql, id, title, JSON.stringify(framing))!);
  }

  remove(id: number): void {
    this.db.write(() => this.db.run('DELETE FROM games WHERE id = ?', id));
  }
}
