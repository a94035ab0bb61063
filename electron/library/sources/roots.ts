import { statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { isWithin, placeOf, realPath } from '../disk/files.ts';
import { fold } from '../disk/names.ts';
import type { Root } from '../store/roots.ts';
import type { Store } from '../store/store.ts';
import { followLibrary } from './library-move.ts';
import { deviceOf, isAway, isEmptyFolder } from './presence.ts';
import { isRecognised, sampleOf } from './recognition.ts';
import { RootMap } from './root-map.ts';
import { RootNames } from './root-names.ts';

type RootStore = Pick<Store, 'db' | 'folder' | 'assets' | 'roots' | 'settings'>;

interface RootListener {
  /** Called inside the transaction. */
  onRenamed(assets: number[]): void;
  onMoved(): void;
}

interface NamedFolder {
  folder: string;
  name: string;
}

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

  followLibrary(): Promise<void> {
    return followLibrary(this.#store);
  }

  /** The path that the library knows a file or folder by: the real one, unless a link leads to it from inside a root. */
  pathOf(given: string, map = this.map()): string {
    const path = resolve(given);
    const [real, place] = [realPath(path), placeOf(path)];
    if (fold(real) === fold(place)) return real;
    // A link to a file stays itself, as it does when met inside a folder.
    return !statSync(path).isDirectory() || (map.around(place) && !map.around(real)) ? place : real;
  }

  ensureFor(folder: string, name: string): Promise<void> {
    return this.ensureForAll([{ folder, name }]);
  }

  /** Sees that each folder has a root: one that holds it, one that has moved there, or a new one. */
  async ensureForAll(folders: NamedFolder[]): Promise<void> {
    const { db, roots } = this.#store;
    const before = this.map();
    const unknown = folders.filter(({ folder }) => !before.around(folder));
    const moved = await this.#movedTo(unknown, before);
    const devices = new Map(
      folders.flatMap(({ folder }) => (isEmptyFolder(folder) ? [] : [[folder, deviceOf(folder)]])),
    );
    const onNewDevice = (map: RootMap): Root[] =>
      [...devices].flatMap(([folder, device]) => {
        const root = map.around(folder);
        return root?.path === folder && root.device !== device ? root : [];
      });
    if (unknown.length === 0 && onNewDevice(before).length === 0) return;
    await db.write(() => {
      for (const [{ folder, name }, id] of moved) {
        const map = this.map();
        if (!map.around(folder) && map.get(id)) this.#relocate(map.get(id), folder, name);
      }
      const [map, names] = [this.map(), new RootNames(roots)];
      for (const { folder, name } of unknown)
        if (!map.around(folder)) names.add(map.add(roots.add({ path: folder, loose: 0, ...names.free(name) })));
      this.#joinTrees(new Set(unknown.map(({ folder }) => folder)));
      for (const root of onNewDevice(this.map())) this.#setDevice(root, devices.get(root.path)!);
    });
    if (moved.size > 0) this.#listener.onMoved();
  }

  /** For each folder that has one, the root whose own folder has gone and whose files are in this one. */
  async #movedTo(folders: NamedFolder[], { all }: RootMap): Promise<Map<NamedFolder, number>> {
    const gone = folders.length > 0 ? all.filter((root) => !root.loose && isAway(root)) : [];
    const samples = new Map(gone.map((root) => [root.id, sampleOf(this.#store, all, root)]));
    const moved = new Map<NamedFolder, number>();
    for (const each of folders)
      for (const [id, sample] of samples) {
        if (!(await isRecognised(each.folder, sample))) continue;
        moved.set(each, id);
        samples.delete(id);
        break;
      }
    return moved;
  }

  /** A drive may get another number each time it is mounted, which goes for the roots inside this one too. */
  #setDevice(root: Root, device: string): void {
    const { roots } = this.#store;
    const inside = root.device ? roots.onDevice(root.device).filter(({ path }) => isWithin(root.path, path)) : [];
    for (const each of [root, ...inside]) roots.save({ ...each, device });
  }

  #relocate(moved: Root, folder: string, name: string): void {
    const { roots } = this.#store;
    const carried = (path: string): string => join(folder, relative(moved.path, path));
    for (const { path } of roots.watched()) if (isWithin(moved.path, path)) roots.moveWatched(path, carried(path));
    for (const root of roots.all())
      if (isWithin(moved.path, root.path)) roots.save({ ...root, path: carried(root.path), device: null });
    const isRenamed = basename(moved.path) !== basename(folder);
    if (isRenamed) this.#rename({ ...moved, path: folder, ...new RootNames(roots, moved.id).free(name) });
  }

  /** Roots inside new ones take their places in those trees. Their names, and so their exports, stay. */
  #joinTrees(folders: Set<string>): void {
    const map = this.map();
    for (const root of map.all) {
      const outer = map.allAround(root.path).findLast(({ path }) => folders.has(path));
      const place = outer ? new RootMap([outer]).treeFolderOf(root.path) : root.folder;
      if (place !== root.folder) this.#rename({ ...root, folder: place });
    }
  }

  #rename(root: Root): void {
    const { roots, assets } = this.#store;
    const isRenamed = roots.nameOf(root.id) !== root.name;
    roots.save(root);
    const all = assets.atOrBelow({ root, path: '' });
    for (const { id, path } of all) assets.move(id, { root, path });
    if (isRenamed) this.#listener.onRenamed(all.map(({ id }) => id));
  }
}
