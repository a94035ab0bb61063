import { Table } from './connection.ts';

export interface Root {
  id: number;
  path: string;
  loose: number;
  name: string;
  folder: string;
  device: string | null;
}

export interface SampledFile {
  path: string;
  sha256: string;
}

/** The folders that art comes from, and those that are watched. */
export class Roots extends Table {
  all(): Root[] {
    return this.db.all('SELECT * FROM roots WHERE project IS NULL ORDER BY id');
  }

  onDevice(device: string): Root[] {
    return this.db.all('SELECT * FROM roots WHERE device = ? AND project IS NULL', device);
  }

  nameOf(id: number): string | undefined {
    return this.db.value('SELECT name FROM roots WHERE id = ?', id);
  }

  add(root: Omit<Root, 'id' | 'device'>): Root {
    return this.db.get(
      'INSERT INTO roots (path, loose, name, folder) VALUES (@path, @loose, @name, @folder) RETURNING *',
      root,
    )!;
  }

  save(root: Root): void {
    this.db.run('UPDATE roots SET path = @path, name = @name, folder = @folder, device = @device WHERE id = @id', root);
  }

  /** False where it still has assets. */
  removeIfUnused(id: number): boolean {
    return (
      this.db.run('DELETE FROM roots WHERE id = @id AND NOT EXISTS (SELECT 1 FROM assets WHERE root = @id)', { id }) > 0
    );
  }

  /** Some of its files, spread over all of them, to recognise the folder by. */
  sampleOf(id: number, count: number): SampledFile[] {
    return this.db.all(
      'SELECT path, source_sha256 AS sha256 FROM assets WHERE root = ? AND NOT missing ORDER BY source_sha256 LIMIT ?',
      id,
      count,
    );
  }

  watched(): { path: string; paused: number }[] {
    return this.db.all('SELECT path, paused FROM watched_folders');
  }

  watch(path: string): void {
    this.db.run('INSERT OR REPLACE INTO watched_folders VALUES (?, 0)', path);
  }

  moveWatched(from: string, to: string): void {
    this.db.run('UPDATE OR REPLACE watched_folders SET path = ? WHERE path = ?', to, from);
  }

  unwatch(path: string): void {
    this.db.run('DELETE FROM watched_folders WHERE path = ?', path);
  }

  pauseWatching(): void {
    this.db.run('UPDATE watched_folders SET paused = 1');
  }
}
