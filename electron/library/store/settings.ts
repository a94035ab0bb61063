import type { StorageMode } from '../../../shared/model.ts';
import { defaultRecipes, type Recipes } from '../../../shared/recipe.ts';
import { Table } from './connection.ts';

export class Settings extends Table {
  #get<Value>(key: string): Value | null {
    return JSON.parse(this.db.value<string>('SELECT value FROM settings WHERE key = ?', key) ?? 'null') as Value | null;
  }

  storage(): StorageMode {
    return this.#get<StorageMode>('storage')!;
  }

  /** Tells this library's exports from another's. */
  libraryId(): string {
    const set = `INSERT OR IGNORE INTO settings VALUES ('id', json_quote(lower(hex(randomblob(6)))))`;
    if (!this.#get('id')) this.db.write(() => this.db.run(set));
    return this.#get<string>('id')!;
  }

  recipes(): Recipes {
    return this.#get<Recipes>('recipes') ?? defaultRecipes;
  }

  setRecipes(recipes: Recipes): void {
    this.db.run(`INSERT OR REPLACE INTO settings VALUES ('recipes', ?)`, JSON.stringify(recipes));
  }

  watchedFolders(): string[] {
    return this.db.column('SELECT path FROM watched_folders');
  }

  setWatched(path: string, isWatched: boolean): void {
    const sql = isWatched
      ? 'INSERT OR IGNORE INTO watched_folders VALUES (?)'
      : 'DELETE FROM watched_folders WHERE path = ?';
    this.db.write(() => this.db.run(sql, path));
  }
}
