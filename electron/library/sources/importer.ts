import { resolve } from 'node:path';
import type { ImportProgress, ImportSummary } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import type { Role } from '../../../shared/roles.ts';
import { ImportRun, type ImportOrder, type ImportParts } from './import-run.ts';
import { WaitingDrops } from './waiting-drops.ts';
import type { Found } from './walk.ts';

/** Runs any number of imports side by side, so that one dropped file never waits for a folder of thousands. */
export class Importer {
  readonly #parts: ImportParts;
  readonly #running = new Map<ImportRun, Promise<unknown>>();
  readonly #waiting: WaitingDrops;
  #isClosing = false;

  constructor(parts: ImportParts) {
    this.#parts = parts;
    this.#waiting = new WaitingDrops(parts.session.folder);
  }

  /** What the user has dropped or named. If the program ends first, the next one to `resume` finishes it. */
  run(paths: string[], { role }: { role?: Role } = {}): Promise<ImportSummary> {
    const { store, session, onDriveFault } = this.#parts;
    const drop = { paths: paths.map((path) => resolve(path)), role };
    return this.#runRemembered(paths, { role, isByHand: true }, async (signal) => {
      const discardNote = this.#waiting.note(drop, onDriveFault);
      const discardUnlessClosing = (): void => void (this.#isClosing || discardNote());
      signal.addEventListener('abort', discardUnlessClosing);
      try {
        const owner = await session.id();
        const id = await store.db.write(() => store.imports.begin(owner, drop.paths, role));
        discardNote();
        return id;
      } finally {
        discardUnlessClosing();
      }
    });
  }

  /** Finishes the imports that a kill or a quit cut short. */
  async resume(): Promise<ImportSummary[]> {
    const { store, session } = this.#parts;
    await session.clearDead();
    const notes = this.#waiting.all();
    if (notes.length === 0 && !store.imports.anyCutShort()) return [];
    const owner = await session.id();
    const unfinished = await store.db.write(() => {
      for (const { drop } of notes) if (drop) store.imports.begin(null, drop.paths, drop.role);
      return store.imports.takeOverCutShort(owner);
    });
    for (const { discard } of notes) discard();
    return Promise.all(
      unfinished.map(({ id, paths, role }) => this.#runRemembered(paths, { role, isByHand: false }, async () => id)),
    );
  }

  /** Compares paths in a watched folder with the library. */
  scan(watched: string, paths: string[], onLinks: ImportOrder['onLinks']): Promise<ImportSummary> {
    const run = new ImportRun(this.#parts, { watched, isByHand: false, onLinks });
    return this.#track(run, run.run(paths));
  }

  /** For a project, which lists its own files, and lists them again after a kill. */
  take(files: Found[], order: ImportOrder): Promise<ImportSummary> {
    const run = new ImportRun(this.#parts, order);
    return this.#track(run, run.take(files));
  }

  #runRemembered(
    paths: string[],
    order: ImportOrder,
    remember: (signal: AbortSignal) => Promise<number>,
  ): Promise<ImportSummary> {
    const { store, onChange, onDriveFault } = this.#parts;
    const run = new ImportRun(this.#parts, order);
    let id: number | undefined;
    const forget = async (): Promise<void> => {
      const isCutShort = this.#isClosing && run.cancellation.signal.aborted;
      if (id && !isCutShort) await store.db.write(() => store.imports.end(id!)).catch(onDriveFault);
    };
    const result = this.#track(
      run,
      run.run(paths, async () => void (id = await remember(run.cancellation.signal))).finally(forget),
    );
    onChange();
    return result;
  }

  async #track(run: ImportRun, result: Promise<ImportSummary>): Promise<ImportSummary> {
    this.#running.set(run, result);
    try {
      return await result;
    } finally {
      this.#running.delete(run);
      this.#parts.onChange();
    }
  }

  progress(): ImportProgress | null {
    const all = [...this.#running.keys()].map(({ progress }) => progress);
    if (all.length === 0) return null;
    const totals = all.map(({ total }) => total);
    return {
      handled: sum(all.map(({ handled }) => handled)),
      total: totals.every((total) => total !== null) ? sum(totals) : null,
    };
  }

  /** What was stored so far stays, and the rest is not resumed. */
  async cancel(): Promise<void> {
    for (const run of this.#running.keys()) run.cancellation.abort();
    await Promise.allSettled(this.#running.values());
  }

  close(): Promise<void> {
    this.#isClosing = true;
    return this.cancel();
  }
}
