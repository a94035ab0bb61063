import type { StorageReport } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import type { Parts } from '../parts.ts';
import { backUp } from './back-up.ts';
import { verify } from './verify.ts';

/** Looking after what is stored. The methods that free space return how many bytes. */
export class Upkeep {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async report(): Promise<StorageReport> {
    const { store, vault } = this.#parts;
    const { originalBytes, variantBytes, thumbnailBytes } = store.catalogue.tallies();
    const reclaimableBytes = sum((await vault.orphans()).map(({ size }) => size)) + store.variants.staleBytes();
    const oldRevisions = store.holdings.oldRevisions();
    return {
      mode: store.settings.storage(),
      originalBytes,
      variantBytes,
      thumbnailBytes,
      reclaimableBytes,
      oldRevisions,
    };
  }

  cleanUp(): Promise<number> {
    const { store, vault } = this.#parts;
    store.variants.deleteStale();
    return vault.sweep();
  }

  /** Of these, deletes for good those that are in the trash. */
  emptyTrash(ids = this.#parts.store.catalogue.ids({ shelf: 'trash' })): Promise<number> {
    const { db, games, holdings } = this.#parts.store;
    db.write(() => {
      games.reserveArtIds(ids);
      holdings.deleteTrashed(ids);
    });
    return this.cleanUp();
  }

  pruneRevisions(): Promise<number> {
    this.#parts.store.holdings.deleteOldRevisions();
    return this.cleanUp();
  }

  verify(repair: boolean): ReturnType<typeof verify> {
    return verify(this.#parts, repair);
  }

  backUp(folder: string): ReturnType<typeof backUp> {
    return backUp(this.#parts, folder);
  }
}
