import type { StorageMode } from '../../../shared/model.ts';
import { defaultRecipes, type Recipes } from '../../../shared/recipe.ts';
import { Table } from './connection.ts';

interface Values {
  storage: StorageMode;
  /** Tells this library's exports from another's. A copy has the same one. */
  id: string;
  recipes: Recipes;
  /** The encoder versions that its assets were planned for. */
  planVersion: string;
  /** Where the library was when the roots' paths were last checked. */
  folder: string;
  /** Format 1 did not record where it was, so its roots' paths may be from before a move. */
  mayHaveMoved: boolean;
}

export class Settings extends Table {
  get<Key extends keyof Values>(key: Key): Values[Key] | null {
    return JSON.parse(this.db.value<string>('SELECT value FROM settings WHERE key = ?', key) ?? 'null') as
      Values[Key] | null;
  }

  set<Key extends keyof Values>(key: Key, value: Values[Key]): void {
    this.db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
  }

  storage(): StorageMode {
    return this.get('storage')!;
  }

  libraryId(): string {
    return this.get('id')!;
  }

  recipes(): Recipes {
    return this.get('recipes') ?? defaultRecipes;
  }
}
