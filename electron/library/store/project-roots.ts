import { Table } from './connection.ts';
import type { Root } from './roots.ts';

export interface ProjectRoot extends Root {
  /** The way from the library to the project's folder, which a move of both together leaves as it is. */
  project: string;
  /** The last good text of `artkiln.json`. */
  settings: string | null;
}

/** The source folders of projects. Their assets are built for targets, not by recipes, and no import finds them. */
export class ProjectRoots extends Table {
  all(): ProjectRoot[] {
    return this.db.all('SELECT * FROM roots WHERE project IS NOT NULL');
  }

  find(project: string): ProjectRoot | undefined {
    return this.db.get('SELECT * FROM roots WHERE project = ?', project);
  }

  save(root: Pick<ProjectRoot, 'project' | 'path' | 'settings' | 'device'>): ProjectRoot {
    return this.db.get(
      `INSERT INTO roots (path, loose, name, folder, device, project, settings) VALUES (@path, 0, '', '', @device, @project, @settings)
       ON CONFLICT (project) DO UPDATE SET path = @path, device = @device, settings = @settings RETURNING *`,
      root,
    )!;
  }

  /** `isSound` where its stored original is its source's, and has not been found damaged. */
  sourcesIn(root: number): { id: number; path: string; signature: string; isSound: number }[] {
    return this.db.all(
      `SELECT id, path, source_signature AS signature,
         NOT trashed AND sha256 = source_sha256 AND error_code IS NOT 'original-damaged' AS isSound
       FROM assets WHERE root = ?`,
      root,
    );
  }

  nameOf(asset: number): string {
    return this.db.value<string>('SELECT name FROM assets WHERE id = ?', asset)!;
  }

  pendingIn(root: number, limit = -1): number[] {
    const sql = `SELECT id FROM assets INDEXED BY assets_waiting WHERE status = 'pending' AND trashed = 0 AND root = ? LIMIT ?`;
    return this.db.column(sql, root, limit);
  }

  omissionsIn(root: number): { name: string; omitted: string }[] {
    const sql = `SELECT name, facts ->> 'omitted' AS omitted FROM assets WHERE root = ? AND instr(facts, '"omitted"') ORDER BY name`;
    return this.db.all(sql, root);
  }

  errorsIn(root: number): { id: number; code: string }[] {
    const sql = `SELECT id, error_code AS code FROM assets INDEXED BY assets_by_status WHERE status = 'error' AND trashed = 0 AND root = ?`;
    return this.db.all(sql, root);
  }
}
