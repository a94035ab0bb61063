import { existsSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { hashOfFile, isWithin, placeOf, realPath } from '../disk/files.ts';
import { fold, portableSegment } from '../disk/names.ts';
import type { Root } from '../store/roots.ts';
import type { Store } from '../store/store.ts';
import { deviceOf, isAway, isEmptyFolder } from './presence.ts';
import { RootMap } from './root-map.ts';

type RootStore = Pick<Store, 'db' | 'folder' | 'assets' | 'roots' | 'settings'>;

interface RootListener {
  /** Called inside the transaction. */
  onRenamed(assets: number[]): void;
  onMoved(): void;
}

const SAMPLE_SIZE = 16;

/** Keeps the roots pointing at the folders that they stand for, wherever those go. */
export class Roots {
  readonly #store: RootStore;
  readonly #listener: RootListener;

  constructor(store: RootStore, listener: RootListener) {
    this.#store = store;
    this.#listener = listener;
  }

  map(): RootMap {
    return new RootMap(this.#store.roots.all());
  }

  /** Where the library has been moved or copied, each folder that came along is the one meant from now on. */
  async followLibrary(): Promise<void> {
    const { db, roots, settings, folder } = this.#store;
    if (settings.get('folder') === folder) return;
    await db.write(() => {
      const before = settings.get('folder') ?? folder;
      const carried = (path: string): string => resolve(folder, relative(before, path));
      const moved = roots.all().filter((root) => this.#cameAlong(root, carried(root.path)));
      for (const { path } of roots.watched())
        if (moved.some((root) => isWithin(root.path, path) || isWithin(path, root.path)))
          roots.moveWatched(path, carried(path));
      for (const root of moved) roots.save({ ...root, path: realPath(carried(root.path)), device: null });
      settings.set('folder', folder);
    });
  }

  /** The library may have moved alone, to beside a stranger's folder of the same name. */
  #cameAlong({ id, path }: Root, carried: string): boolean {
    if (carried === path || !existsSync(carried)) return false;
    return !existsSync(path) || this.#store.roots.sampleOf(id, 1).length === 0 || this.#shareFoundIn(id, carried) > 0;
  }

  #shareFoundIn(root: number, folder: string): number {
    const sample = this.#store.roots.sampleOf(root, SAMPLE_SIZE);
    return sample.filter(({ path }) => existsSync(join(folder, path))).length / Math.max(1, sample.length);
  }

  /** The path that the library knows a file or folder by: the real one, unless a link leads to it from inside a root. */
  pathOf(given: string, map = this.map()): string {
    const path = resolve(given);
    const [real, place] = [realPath(path), placeOf(path)];
    if (fold(real) === fold(place)) return real;
    // A link to a file stays itself, as it does when met inside a folder.
    return !statSync(path).isDirectory() || (map.around(place) && !map.around(real)) ? place : real;
  }

  /** Sees that a folder has a root: one that holds it, one that has moved there, or a new one. */
  async ensureFor(folder: string, name: string): Promise<void> {
    const { db, roots } = this.#store;
    const moved = this.map().around(folder) ? undefined : await this.#movedTo(folder);
    const device = isEmptyFolder(folder) ? undefined : deviceOf(folder);
    const isKnown = (root?: Root): boolean => !!root && (root.path !== folder || !device || root.device === device);
    if (isKnown(this.map().around(folder))) return;
    await db.write(() => {
      if (!this.map().around(folder)) {
        if (moved) this.#relocate(moved, folder, name);
        else roots.add({ path: folder, loose: 0, ...this.#named(name) });
        this.#joinTree(folder);
      }
      const root = this.map().around(folder)!;
      if (root.path === folder && device) roots.save({ ...root, device });
    });
    if (moved) this.#listener.onMoved();
  }

  /** A root whose own folder has gone, and most of whose files are in this one. */
  async #movedTo(folder: string): Promise<Root | undefined> {
    const { roots } = this.#store;
    const watched = roots.watched();
    const gone = roots
      .all()
      .filter((root) => !root.loose && isAway(root) && this.#shareFoundIn(root.id, folder) >= 0.5);
    for (const root of gone) {
      // A watched folder may only be on a drive that is away, so its name and its files' names are not enough.
      const isWatched = watched.some(({ path }) => isWithin(root.path, path) || isWithin(path, root.path));
      if (!isWatched && basename(root.path) === basename(folder)) return root;
      for (const { path, sha256 } of roots.sampleOf(root.id, SAMPLE_SIZE))
        if ((await hashOfFile(join(folder, path)).catch(() => null)) === sha256) return root;
    }
    return undefined;
  }

  #relocate(moved: Root, folder: string, name: string): void {
    const { roots } = this.#store;
    const carried = (path: string): string => join(folder, relative(moved.path, path));
    for (const { path } of roots.watched()) if (isWithin(moved.path, path)) roots.moveWatched(path, carried(path));
    for (const root of roots.all())
      if (isWithin(moved.path, root.path)) roots.save({ ...root, path: carried(root.path), device: null });
    const isRenamed = basename(moved.path) !== basename(folder);
    if (isRenamed) this.#rename({ ...moved, path: folder, ...this.#named(name, moved.id) });
  }

  /** Two folders with one name stay apart: the second gets a number. */
  #named(wanted: string, except?: number): Pick<Root, 'name' | 'folder'> {
    const { roots } = this.#store;
    const keyOf = (name: string): string => fold(portableSegment(name.split('/')[0]!));
    const others = roots.all().filter(({ id, name }) => id !== except && name);
    const base = wanted.normalize() || 'Drive';
    for (let copy = 1; ; copy++) {
      const name = copy === 1 ? base : `${base}~${copy}`;
      const holders = others.filter((root) => [root.name, root.folder].map(keyOf).includes(keyOf(name)));
      if (holders.every((root) => !existsSync(root.path) && roots.removeIfUnused(root.id)))
        return { name, folder: name };
    }
  }

  /** Roots inside a new one take their places in its tree. Their names, and so their exports, stay. */
  #joinTree(folder: string): void {
    const map = this.map();
    const outer = new RootMap([map.around(folder)!]);
    for (const root of map.all) {
      const place = isWithin(folder, root.path) ? outer.treeFolderOf(root.path) : root.folder;
      if (place !== root.folder) this.#rename({ ...root, folder: place });
    }
  }

  #rename(root: Root): void {
    const { roots, assets } = this.#store;
    const isRenamed = roots.all().find(({ id }) => id === root.id)!.name !== root.name;
    roots.save(root);
    const all = assets.atOrBelow({ root, path: '' });
    for (const { id, path } of all) assets.move(id, { root, path });
    if (isRenamed) this.#listener.onRenamed(all.map(({ id }) => id));
  }
}
