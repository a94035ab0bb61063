import { existsSync } from 'node:fs';
import { fold, portableSegment } from '../disk/names.ts';
import type { Root } from '../store/roots.ts';
import type { Store } from '../store/store.ts';

const keyOf = (name: string): string => fold(portableSegment(name.split('/')[0]!));

/** The names that roots have, within one transaction. */
export class RootNames {
  readonly #roots: Store['roots'];
  readonly #holders = new Map<string, Root[]>();

  constructor(roots: Store['roots'], except?: number) {
    this.#roots = roots;
    for (const root of roots.all()) if (root.id !== except && root.name) this.add(root);
  }

  add(root: Root): Root {
    for (const key of new Set([root.name, root.folder].map(keyOf)))
      this.#holders.set(key, [...(this.#holders.get(key) ?? []), root]);
    return root;
  }

  /** Two folders with one name stay apart: the second gets a number. */
  free(wanted: string): Pick<Root, 'name' | 'folder'> {
    const base = wanted.normalize() || 'Drive';
    for (let copy = 1; ; copy++) {
      const name = copy === 1 ? base : `${base}~${copy}`;
      const holders = this.#holders.get(keyOf(name)) ?? [];
      if (holders.every((root) => !existsSync(root.path) && this.#roots.removeIfUnused(root.id)))
        return { name, folder: name };
    }
  }
}
