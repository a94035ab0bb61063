import { artProblem } from '../../../shared/covers/art.ts';
import { artUsedBy, type CoverReport, type Game, type StoreId } from '../../../shared/covers/model.ts';
import type { Source } from '../../../shared/tasks.ts';
import type { Vault } from '../blobs/vault.ts';
import type { WorkerPool } from '../executors/worker-pool.ts';
import type { Store } from '../store/store.ts';
import { exportCovers, folderForGame } from './export-covers.ts';

interface CoverParts {
  store: Pick<Store, 'db' | 'catalogue' | 'games' | 'settings'>;
  vault: Vault;
  pool: WorkerPool;
}

/** Games, and their covers, made from the library's own originals. */
export class Covers {
  readonly #parts: CoverParts;

  constructor(parts: CoverParts) {
    this.#parts = parts;
  }

  games(): Game[] {
    return this.#parts.store.games.all();
  }

  saveGame(game: Game): Promise<void> {
    return this.#parts.store.db.write(() => this.#parts.store.games.save(game));
  }

  deleteGame(id: number): Promise<void> {
    return this.#parts.store.db.write(() => this.#parts.store.games.remove(id));
  }

  /** The titles of the games that use any of these assets. */
  gamesUsing(ids: number[]): string[] {
    const asked = new Set(ids);
    return this.#parts.store.games
      .all()
      .flatMap(({ title, framing }) => (artUsedBy(framing).some((id) => asked.has(id)) ? title : []));
  }

  /** Gives a library that has no game yet one made from the sample art. */
  async addSampleGame(sampleIds: number[]): Promise<void> {
    const { catalogue, games } = this.#parts.store;
    const idOf = (ending: string): number | undefined =>
      catalogue.byIds(sampleIds).find(({ name }) => name.endsWith(ending))?.id;
    const framing = { keyArt: idOf('_key_art.png'), logo: idOf('_logo.png'), focus: {}, slots: {} };
    if (games.all().length === 0) await this.saveGame({ id: Date.now(), title: 'Ember', framing });
  }

  /** Into the game's own folder, so that one game's covers never replace another's. */
  async export({ id, title, framing }: Game, stores: StoreId[], parent: string): Promise<CoverReport> {
    const owner = `${this.#parts.store.settings.libraryId()}/${id}`;
    const folder = await folderForGame(parent, title, owner);
    return this.#withArt(artUsedBy(framing), (art) =>
      exportCovers(this.#parts.pool, { title, framing, art, stores, sheet: true, owner }, folder),
    );
  }

  /** Borrows each asset's original, or says why there is none. */
  #withArt<Result>(
    ids: number[],
    borrower: (art: Map<number, Source | string>) => Promise<Result>,
    art = new Map<number, Source | string>(),
  ): Promise<Result> {
    const [id, ...rest] = ids;
    if (id === undefined) return borrower(art);
    const [asset] = this.#parts.store.catalogue.byIds([id]);
    const problem = artProblem(asset);
    if (problem) return this.#withArt(rest, borrower, art.set(id, problem));
    const { name, sha256, bytes: size } = asset!;
    const { extension } = this.#parts.store.catalogue.revision(id, sha256)!;
    return this.#parts.vault.lend({ sha256, size }, (content) =>
      this.#withArt(rest, borrower, art.set(id, { name, extension, content })),
    );
  }
}
