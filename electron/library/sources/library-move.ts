import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { isWithin, realPath } from '../disk/files.ts';
import type { Root } from '../store/roots.ts';
import type { Store } from '../store/store.ts';
import { isAway, isEmptyFolder } from './presence.ts';
import { foundIn, isRecognised, sampleOf, type Folder } from './recognition.ts';
import { RootMap } from './root-map.ts';

type MoveStore = Pick<Store, 'db' | 'folder' | 'roots' | 'settings'>;

/** How many folders up from the library, and then down again, a root is looked for. */
const NEARBY = 3;

/** Where a folder would be if it had come along with the library, nearest first. */
function* placesNear(library: string, path: string): Iterable<string> {
  const names = path.slice(parse(path).root.length).split(sep);
  for (let up = 0, above = library; up <= NEARBY; up++, above = dirname(above))
    for (let down = 0; down <= Math.min(NEARBY, names.length); down++)
      yield join(above, ...names.slice(names.length - down));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Works out which folders came along when the library was moved or copied. */
class LibraryMove {
  readonly #store: MoveStore;
  readonly #map: RootMap;
  readonly #watched: string[];

  constructor(store: MoveStore) {
    this.#store = store;
    this.#map = new RootMap(store.roots.all());
    this.#watched = store.roots.watched().map(({ path }) => path);
  }

  /** The new path of each root and watched folder that came along from any of these places, by its old one. */
  async from(origins: string[]): Promise<Map<Folder, string>> {
    const watched = this.#watched.map((path): Folder => ({ path, loose: 0 }));
    const folders = [...this.#map.all, ...watched].sort((a, b) => a.path.length - b.path.length);
    const moved = new Map<Folder, string>();
    for (const origin of new Set(origins)) {
      if (origin === this.#store.folder) continue;
      const whole: string[] = [];
      for (const folder of folders) {
        const carried = resolve(this.#store.folder, relative(origin, folder.path));
        if (moved.has(folder) || carried === folder.path || !isFolder(carried)) continue;
        if (!whole.some((path) => isWithin(path, folder.path))) {
          if (!(await this.#cameAlong(folder, carried, origin))) continue;
          if (!folder.loose) whole.push(folder.path);
        }
        moved.set(folder, carried);
      }
    }
    return moved;
  }

  /** The library may have moved alone, to beside or inside a stranger's folder. */
  async #cameAlong(folder: Folder, carried: string, origin: string): Promise<boolean> {
    const sample = sampleOf(this.#store, this.#map.all, folder);
    if (await isRecognised(carried, sample)) return true;
    // Every file may have been edited since. Then all must be there, and the folder must have left, or stayed
    // behind, as the library did.
    if (foundIn(carried, sample).length < sample.length) return false;
    if (existsSync(folder.path) !== this.#isLibraryAt(origin)) return false;
    const hasSameName = basename(carried) === basename(folder.path);
    // What is watched gets imported unasked, so it takes more proof.
    const isWatched = this.#watched.some((path) => isWithin(folder.path, path) || isWithin(path, folder.path));
    return sample.length > 0 ? hasSameName || !isWatched : hasSameName && (!isWatched || isEmptyFolder(carried));
  }

  #isLibraryAt(folder: string): boolean {
    return existsSync(join(folder, basename(this.#store.db.path)));
  }

  /** Where the library must have been, going by the roots whose files now lie near it. */
  async guessOrigins(): Promise<string[]> {
    const origins: string[] = [];
    for (const root of this.#map.all) origins.push(...(await this.#originBy(root)));
    return origins;
  }

  async #originBy(root: Root): Promise<string[]> {
    const { folder } = this.#store;
    const sample = sampleOf(this.#store, this.#map.all, root);
    const hasLeft = isAway(root);
    for (const place of placesNear(folder, root.path)) {
      if (place === root.path) break;
      const origin = resolve(root.path, relative(place, folder));
      // A root that is still there was copied with the library only if the library is still there too.
      if ((hasLeft || this.#isLibraryAt(origin)) && (await isRecognised(place, sample))) return [origin];
    }
    return [];
  }
}

/** Where the library has been moved or copied, each folder that came along is the one meant from now on. */
export async function followLibrary(store: MoveStore): Promise<void> {
  const { db, roots, settings, folder } = store;
  const [recorded, mayHaveMoved] = [settings.get('folder'), settings.get('mayHaveMoved')];
  if (recorded === folder && !mayHaveMoved) return;
  const move = new LibraryMove(store);
  const moved = await move.from([recorded ?? folder, ...(mayHaveMoved ? await move.guessOrigins() : [])]);
  await db.write(() => {
    // Another import, here or in another program, may have done it meanwhile.
    if (settings.get('folder') !== recorded || settings.get('mayHaveMoved') !== mayHaveMoved) return;
    for (const [from, to] of moved) {
      if (isRoot(from)) roots.save({ ...from, path: realPath(to), device: null });
      else roots.moveWatched(from.path, realPath(to));
    }
    settings.set('folder', folder);
    if (mayHaveMoved) settings.set('mayHaveMoved', false);
  });
}

const isRoot = (folder: Folder): folder is Root => 'id' in folder;
