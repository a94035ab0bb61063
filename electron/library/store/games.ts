import type { Framing, Game } from '../../../shared/covers/model.ts';
import { Table } from './connection.ts';

export class Games extends Table {
  all(): Game[] {
    return this.db
      .all<{ id: number; title: string; framing: string }>('SELECT id, title, framing FROM games ORDER BY id')
      .map((row) => ({ ...row, framing: JSON.parse(row.framing) as Framing }));
  }

  add(title: string, framing: Framing): Game {
    const sql = 'INSERT INTO games (title, framing) VALUES (?, ?) RETURNING id';
    return { id: this.db.write(() => this.db.value<number>(sql, title, JSON.stringify(framing))!), title, framing };
  }

  save({ id, title, framing }: Game): void {
    this.db.write(() =>
      this.db.run('UPDATE games SET title = ?, framing = ? WHERE id = ?', title, JSON.stringify(framing), id),
    );
  }

  remove(id: number): void {
    this.db.write(() => this.db.run('DELETE FROM games WHERE id = ?', id));
  }
}
