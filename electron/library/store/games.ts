import { artUsedBy, type Framing, type Game } from '../../../shared/covers/model.ts';
import { LIST, Table } from './connection.ts';

export class Games extends Table {
  all(): Game[] {
    return this.db
      .all<{ id: number; title: string; framing: string }>('SELECT id, title, framing FROM games ORDER BY id')
      .map((row) => ({ ...row, framing: JSON.parse(row.framing) as Framing }));
  }

  save({ id, title, framing }: Game): void {
    this.db.run('INSERT OR REPLACE INTO games VALUES (?, ?, ?)', id, title, JSON.stringify(framing));
  }

  remove(id: number): void {
    this.db.run('DELETE FROM games WHERE id = ?', id);
  }

  /** Call before deleting assets. Art that a game has framed gets its id back, and so its framing, if it returns. */
  reserveArtIds(deleted: number[]): void {
    const framed = this.all().flatMap(({ framing }) => [
      ...artUsedBy(framing),
      ...Object.keys(framing.focus).map(Number),
    ]);
    this.db.run(
      `INSERT OR REPLACE INTO settings SELECT 'art ' || sha256, id FROM assets WHERE trashed AND id IN ${LIST} AND id IN ${LIST}`,
      JSON.stringify(deleted),
      JSON.stringify(framed),
    );
  }

  reclaimArtId(sha256: string): number | null {
    const id = this.db.value<string>(`DELETE FROM settings WHERE key = 'art ' || ? RETURNING value`, sha256);
    return id ? Number(id) : null;
  }
}
