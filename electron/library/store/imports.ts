import type { Role } from '../../../shared/roles.ts';
import { Table } from './connection.ts';

export interface UnfinishedImport {
  id: number;
  paths: string[];
  role?: Role;
}

/** What the user has asked to import, kept until every file has been stored or reported. */
export class Imports extends Table {
  /** With no session, it counts as cut short. */
  begin(session: string | null, paths: string[], role: Role | undefined): number {
    const sql = 'INSERT INTO imports (paths, role, session) VALUES (?, ?, ?) RETURNING id';
    return this.db.value<number>(sql, JSON.stringify(paths), role ?? null, session)!;
  }

  end(id: number): void {
    this.db.run('DELETE FROM imports WHERE id = ?', id);
  }

  anyCutShort(): boolean {
    return !!this.db.value('SELECT 1 FROM imports WHERE session IS NULL');
  }

  takeOverCutShort(session: string): UnfinishedImport[] {
    return this.db
      .all<{ id: number; paths: string; role: Role | null }>(
        'UPDATE imports SET session = ? WHERE session IS NULL RETURNING id, paths, role',
        session,
      )
      .map(({ id, paths, role }) => ({ id, paths: JSON.parse(paths) as string[], role: role ?? undefined }));
  }

  forgetAll(): void {
    this.db.run('DELETE FROM imports');
  }
}
