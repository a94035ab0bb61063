import { dirname, join, relative, sep } from 'node:path';
import { isWithin } from '../disk/files.ts';
import type { Place } from '../store/assets.ts';
import type { Root } from '../store/roots.ts';

export const routeFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');

/** The roots as they stand at one moment, for going between absolute paths and places. */
export class RootMap {
  readonly all: Root[] = [];
  readonly #byPath = new Map<string, Root[]>();
  readonly #byId = new Map<number, Root>();

  constructor(roots: Root[]) {
    for (const root of roots) this.add(root);
  }

  add(root: Root): Root {
    this.all.push(root);
    this.#byId.set(root.id, root);
    this.#byPath.set(root.path, [...(this.#byPath.get(root.path) ?? []), root]);
    return root;
  }

  has(id: number): boolean {
    return this.#byId.has(id);
  }

  get(id: number): Root {
    return this.#byId.get(id)!;
  }

  fileOf({ root, path }: { root: number; path: string }): string {
    return join(this.get(root).path, path);
  }

  /** Every place that a file could be known by, in the deepest root first. */
  placesOf(file: string): Place[] {
    const places: Place[] = [];
    for (let folder = dirname(file), isOwn = true; ; folder = dirname(folder), isOwn = false) {
      for (const root of this.#byPath.get(folder) ?? []) {
        const path = file.slice(folder.length + (folder.endsWith(sep) ? 0 : 1)).replaceAll(sep, '/');
        if (isOwn || !root.loose) places.push({ root, path });
      }
      if (dirname(folder) === folder) return places;
    }
  }

  /** The imported folders that are, or hold, this one, the deepest first. */
  allAround(folder: string): Root[] {
    return this.placesOf(join(folder, '_')).flatMap(({ root }) => (root.loose ? [] : root));
  }

  around(folder: string): Root | undefined {
    return this.allAround(folder)[0];
  }

  /** Every place at or below a path, each standing for all that lies under it. */
  placesUnder(path: string): Place[] {
    const inside = this.all.filter((root) => isWithin(path, root.path)).map((root) => ({ root, path: '' }));
    return [...this.placesOf(path), ...inside];
  }

  /** A folder's place in the folder tree. Empty where it has none. */
  treeFolderOf(folder: string): string {
    const root = this.around(folder);
    return root ? [root.folder, routeFrom(root.path, folder)].filter(Boolean).join('/').normalize() : '';
  }
}
