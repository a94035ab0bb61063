import type { StorageReport } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import type { Store } from '../store/store.ts';
import { backUp, type BackupParts } from './back-up.ts';
import { verify, type VerifyParts } from './verify.ts';

type UpkeepParts = BackupParts & VerifyParts & { store: Pick<Store, 'assets' | 'builds' | 'catalogue' | 'games'> };

/** Looking after what is stored. The methods that free space return how many bytes. */
export class Upkeep {
  readonly #parts: UpkeepParts;

  constructor(parts: UpkeepParts) {
    this.#parts = parts;
  }

  async report(): Promise<StorageReport> {
    const { store, vault } = this.#parts;
    const { originalBytes, variantBytes, thumbnailBytes } = store.catalogue.tallies();
    const reclaimableBytes = sum((await vault.orphans()).map(({ size }) => size)) + store.builds.unusedBytes();
    const oldRevisions = store.holdings.oldRevisions();
    return { mode: store.mode, originalBytes, variantBytes, thumbnailBytes, reclaimableBytes, oldRevisions };
  }

  /** `giveUp` deletes the rows that keep some originals. */
  async #sweepAfter(giveUp?: () => void): Promise<number> {
    const { store, vault } = this.#parts;
    await store.db.write(() => {
      giveUp?.();
      store.holdings.deleteOriginalsOfNoRevision();
      store.builds.deleteUnused();
    });
    return vault.sweep();
  }

  cleanUp(): Promise<number> {
    return this.#sweepAfter();
  }

  /** Of these, deletes for good those that are in the trash. */
  emptyTrash(ids = this.#parts.store.catalogue.ids({ shelf: 'trash' })): Promise<number> {
    const { games, assets } = this.#parts.store;
    return this.#sweepAfter(() => {
      games.reserveArtIds(ids);
      assets.deleteTrashed(ids);
    });
  }

  pruneRevisions(): Promise<number> {
    return this.#sweepAfter(() => this.#parts.store.holdings.deleteOldRevisions());
  }

  verify(repair: boolean): ReturnType<typeof verify> {
    return verify(this.#parts, repair);
  }

  backUp(folder: string): ReturnType<typeof backUp> {
    return backUp(this.#parts, folder);
  }
}
