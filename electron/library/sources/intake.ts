import { basename, dirname } from 'node:path';
import type { ImportOutcome } from '../../../shared/model.ts';
import type { Role } from '../../../shared/roles.ts';
import { baseName } from '../../../shared/words.ts';
import type { Ledger } from '../builds/ledger.ts';
import { isWithin } from '../disk/files.ts';
import type { Arrival, KnownSource, Place } from '../store/assets.ts';
import type { Store } from '../store/store.ts';
import { isAway, isGone } from './presence.ts';
import { findRenameChains, type ChangedFile, type Rename } from './rename-chains.ts';
import type { RootMap } from './root-map.ts';
import type { Found } from './walk.ts';

export interface IntakeRules {
  role?: Role;
  /** The user is asking now: the file comes out of the trash, and may take over from a restored or replaced revision. */
  isByHand: boolean;
  /** Called inside the transaction, for assets that are new or have changed. */
  beforePlanning?(assets: number[]): void;
}

export interface Taken {
  id: number;
  outcome: ImportOutcome;
}

type IntakeStore = Pick<Store, 'db' | 'assets' | 'games' | 'roots'>;

export function knownAt(
  { assets }: Pick<Store, 'assets'>,
  map: RootMap,
  { path, realPath }: Pick<Found, 'path' | 'realPath'>,
): KnownSource | undefined {
  for (const place of [...map.placesOf(path), ...(realPath === path ? [] : map.placesOf(realPath))]) {
    const known = assets.at(place);
    if (known) return known;
  }
  return undefined;
}

/** Decides which asset each file of one import is: that of its path, one whose file has moved here, or a new one. */
export class Intake {
  readonly #store: IntakeStore;
  readonly #ledger: Ledger;
  readonly #rules: IntakeRules;
  /** By hash, and looked up once, so that thousands of identical files do not each look for all the others. */
  readonly #departed = new Map<string, KnownSource[]>();
  readonly #renamed = new Set<number>();

  constructor(store: IntakeStore, ledger: Ledger, rules: IntakeRules) {
    this.#store = store;
    this.#ledger = ledger;
    this.#rules = rules;
  }

  /** Call before any file is taken, which would make it a revision of the asset that had its name. */
  async followChains(map: RootMap, changed: ChangedFile[]): Promise<void> {
    const chains = await findRenameChains(changed, (sha256, file) => this.#takeDeparted(map, { sha256, file }));
    if (chains.length === 0) return;
    const renamed = await this.#store.db.write(() => {
      const ids = chains.flatMap((chain) => this.#follow(map, chain));
      this.#plan(ids);
      return ids;
    });
    for (const id of renamed) this.#renamed.add(id);
  }

  #follow(map: RootMap, chain: Rename[]): number[] {
    const { assets } = this.#store;
    // Another import may have got there first.
    if (knownAt(this.#store, map, chain[0]!.to) || !chain.every(({ asset }) => this.#stillThere(map, asset))) return [];
    return chain.map(({ asset, to }) => {
      assets.move(asset.id, this.#placeFor(map, to.path));
      assets.noteRename(asset.id, { sha256: asset.sourceHash, file: to.path });
      return asset.id;
    });
  }

  /**
   * Whether a file that has not changed takes over from a restored or replaced revision. One that was itself dropped
   * does. One that only lies in a dropped folder does not undo what the user chose.
   */
  takesOver({ isNamed }: Found, known: KnownSource): boolean {
    if (!this.#rules.isByHand || known.sha256 === known.sourceHash) return false;
    return !!isNamed || !this.#store.assets.isSetApart(known);
  }

  /** Call in the transaction that follows the storing of their bytes. */
  take(map: RootMap, files: { found: Found; arrival: Arrival }[]): Taken[] {
    const taken = files.map(({ found, arrival }) => {
      const mended = this.#ledger.retryMended(arrival.sha256);
      const { id, outcome } = this.#takeOne(map, found, arrival);
      return { id, outcome: outcome === 'unchanged' && mended.includes(id) ? 'updated' : outcome } as const;
    });
    this.#plan(taken.filter(({ outcome }) => outcome !== 'unchanged').map(({ id }) => id));
    return taken;
  }

  #plan(assets: number[]): void {
    this.#rules.beforePlanning?.(assets);
    this.#ledger.planner.replan(assets);
  }

  #takeOne(map: RootMap, found: Found, arrival: Arrival): Taken {
    const { assets, games } = this.#store;
    const known = knownAt(this.#store, map, found);
    if (known) return this.#update(known, found, arrival, this.#renamed.has(known.id) ? 'moved' : 'unchanged');
    const place = this.#placeFor(map, found.path);
    const moved = this.#takeDeparted(map, arrival);
    if (!moved)
      return {
        id: assets.add(place, arrival, this.#rules.role ?? null, games.reclaimArtId(arrival.sha256)),
        outcome: 'added',
      };
    assets.move(moved.id, place);
    assets.noteRename(moved.id, arrival);
    return this.#update(moved, found, arrival, 'moved');
  }

  #placeFor(map: RootMap, file: string): Place {
    const places = map.placesOf(file);
    const place = places.find(({ root }) => !root.loose) ?? places[0];
    return (
      place ?? {
        root: map.add(this.#store.roots.add({ path: dirname(file), loose: 1, name: '', folder: '' })),
        path: basename(file),
      }
    );
  }

  /** An asset that has had these bytes, and whose own file is no longer there. */
  #takeDeparted(map: RootMap, { sha256, file }: Pick<Arrival, 'sha256' | 'file'>): KnownSource | undefined {
    const { assets } = this.#store;
    const departed =
      this.#departed.get(sha256) ?? assets.everHolding(sha256).filter((known) => this.#hasLeft(map, known, sha256));
    this.#departed.set(sha256, departed);
    const likeness = ({ path, sourceHash, missing }: KnownSource): number =>
      4 * +(baseName(path) === basename(file)) + 2 * +(sourceHash === sha256) + +!missing;
    while (departed.length > 0) {
      const best = departed.reduce((a, b) => (likeness(b) > likeness(a) ? b : a));
      departed.splice(departed.indexOf(best), 1);
      // Under another of its hashes, or in another import, it may have been followed already.
      const now = this.#stillThere(map, best);
      if (now) return now;
    }
    return undefined;
  }

  #stillThere(map: RootMap, { id, root, path }: KnownSource): KnownSource | undefined {
    const now = this.#store.assets.at({ root: map.get(root), path });
    return now?.id === id ? now : undefined;
  }

  #hasLeft(map: RootMap, known: KnownSource, sha256: string): boolean {
    if (!map.has(known.root)) return false;
    const file = map.fileOf(known);
    if (!isGone(file)) return false;
    if (!isAway(map.get(known.root))) return true;
    // Its drive may only be unplugged, so an old draft is not that file. A watched folder is expected back.
    return known.sourceHash === sha256 && !this.#store.roots.watched().some(({ path }) => isWithin(path, file));
  }

  #update(known: KnownSource, found: Found, arrival: Arrival, otherwise: ImportOutcome): Taken {
    const { assets } = this.#store;
    const { role, isByHand } = this.#rules;
    const { id } = known;
    const isRevised =
      arrival.sha256 !== known.sha256 && (arrival.sha256 !== known.sourceHash || this.takesOver(found, known));
    const isRecast = !!role && assets.setRole([id], role).length > 0;
    const isRestored = isByHand && assets.setTrashed([id], false).length > 0;
    assets.noteSource(id, arrival);
    assets.setMissing(id, false);
    if (isRevised) assets.revise(id, arrival);
    if (isRestored) return { id, outcome: 'putBack' };
    const isChanged = isRevised || isRecast || !!known.missing;
    const outcome = isChanged && otherwise === 'unchanged' ? 'updated' : otherwise;
    return { id, outcome: known.trashed && outcome !== 'unchanged' ? 'inTrash' : outcome };
  }
}
