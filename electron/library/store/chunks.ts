import { Table } from './connection.ts';

const PAGES_PER_STEP = 256;

export class Chunks extends Table {
  put(sha256: string, position: number, data: Uint8Array): void {
    this.db.run('INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)', sha256, position, data);
  }

  get(sha256: string, position: number): Buffer | undefined {
    return this.db.value('SELECT data FROM chunks WHERE sha256 = ? AND position = ?', sha256, position);
  }

  has(sha256: string): boolean {
    return !!this.db.value('SELECT 1 FROM chunks WHERE sha256 = ?', sha256);
  }

  hashes(): string[] {
    return this.db.column('SELECT DISTINCT sha256 FROM chunks');
  }

  sizeOf(sha256: string): number {
    return this.db.value<number>('SELECT total(length(data)) FROM chunks WHERE sha256 = ?', sha256)!;
  }

  remove(sha256: string): void {
    this.db.run('DELETE FROM chunks WHERE sha256 = ?', sha256);
  }

  /** Hands some free pages back to the disk. Returns whether more remain. */
  shrinkFile(): boolean {
    this.db.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
    return this.db.value<number>('PRAGMA freelist_count')! > 0;
  }
}
