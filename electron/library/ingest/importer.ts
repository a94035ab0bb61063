import { setImmediate } from 'node:timers/promises';
import pMap from 'p-map';
import type { ImportProgress, ImportSummary } from '../../../shared/model.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Role } from '../../../shared/roles.ts';
import type { Content } from '../../../shared/tasks.ts';
import { discardFiles } from '../blobs/vault.ts';
import { explainStorageFault } from '../faults.ts';
import type { Parts } from '../parts.ts';
import { showsMoreOfTheTree, type Arrival } from '../store/assets.ts';
import { readSource, signatureOf, SourceError } from './read-source.ts';
import { walk, type Found } from './walk.ts';

export interface ImportOptions {
  role?: Role;
  /** Set by a watcher, whose imports do not jump the queue or bring anything back from the trash. */
  watched?: string;
}

type Staged = { arrival: Arrival; content: Content };

const BATCH_FILES = 128;
const BATCH_BYTES = 64 * MiB;

/** Batches start small and grow, so that workers start early and commits stay few. */
function* inBatches(files: Found[]): Iterable<Found[]> {
  for (let start = 0, most = 2; start < files.length; most = Math.min(BATCH_FILES, most * 2)) {
    let end = start;
    for (let bytes = 0; end < files.length && end - start < most && bytes < BATCH_BYTES; end++)
      bytes += files[end]!.stats.size;
    yield files.slice(start, end);
    start = end;
  }
}

/** One import, from listing the files to waking the workers. */
class Import {
  readonly progress: ImportProgress = { handled: 0, total: null };
  readonly cancellation = new AbortController();
  readonly #summary: ImportSummary = {
    added: 0,
    updated: 0,
    inTrash: 0,
    unchanged: 0,
    skipped: [],
    failed: [],
    cancelled: false,
    ids: [],
    outcomes: [],
  };
  readonly #parts: Parts;
  readonly #options: ImportOptions;
  readonly #startedAt = Date.now();
  #hasWoken = false;

  constructor(parts: Parts, options: ImportOptions) {
    this.#parts = parts;
    this.#options = options;
  }

  async run(paths: string[]): Promise<ImportSummary> {
    const { signal } = this.cancellation;
    const summary = this.#summary;
    const { files, skipped, failed } = await walk(paths, {
      libraryFolder: this.#parts.store.folder,
      within: this.#options.watched,
      signal,
    });
    Object.assign(summary, { skipped, failed });
    const changed = await this.#leaveOutUnchanged(files);
    this.progress.total = changed.length;
    this.#parts.onChange();
    if (this.#parts.pipeline.isWorking) this.#parts.pool.warmUp(changed.length);

    // The next batch is read while the last is made durable.
    let committing = Promise.resolve();
    let fault: unknown;
    for (const batch of inBatches(changed)) {
      if (signal.aborted || fault) break;
      const staged = await this.#stage(batch).catch((error: unknown) => void (fault ??= error));
      await committing;
      if (!staged || fault) await discardFiles(contentsOf(staged ?? []));
      else committing = this.#commit(staged, batch.length).catch((error: unknown) => void (fault ??= error));
    }
    await committing;
    if (fault && !signal.aborted) this.#reportUnstored(changed.slice(this.progress.handled), fault);
    return { ...summary, cancelled: signal.aborted };
  }

  #reportUnstored(files: Found[], fault: unknown): void {
    const reason = `Not stored. ${explainStorageFault(fault)}`;
    this.#summary.failed = this.#summary.failed.concat(files.map(({ path }) => ({ path, reason })));
    this.#parts.pipeline.stallOn(fault);
  }

  async #leaveOutUnchanged(files: Found[]): Promise<Found[]> {
    const { role, watched } = this.#options;
    const changed: Found[] = [];
    for (const [index, file] of files.entries()) {
      if (index % 1000 === 999) await setImmediate();
      if (this.cancellation.signal.aborted) break;
      const known = this.#parts.store.assets.bySource(file.path);
      const isUnchanged =
        known?.signature === signatureOf(file.stats) &&
        (!known.trashed || watched) &&
        (!role || role === known.roleOverride) &&
        !showsMoreOfTheTree(file.name, known.name);
      if (isUnchanged) {
        this.#summary.unchanged++;
        this.#summary.ids.push(known.id);
        this.#summary.outcomes.push('unchanged');
      } else changed.push(file);
    }
    return changed;
  }

  async #stage(batch: Found[]): Promise<Staged[]> {
    const { signal } = this.cancellation;
    const faults: unknown[] = [];
    const stageOne = async (file: Found): Promise<Staged[]> => {
      try {
        const { content, signature } = await readSource(file, () => this.#parts.session.scratchFile(), signal);
        return [
          {
            content,
            arrival: { path: file.path, name: file.name, signature, sha256: content.sha256, size: content.size },
          },
        ];
      } catch (error) {
        if (!(error instanceof SourceError)) faults.push(error);
        else if (!signal.aborted) this.#summary.failed.push({ path: file.path, reason: error.message });
        return [];
      }
    };
    // Many small files hide each other's latency. A few large ones already fill the disk's pipe.
    const concurrency = sum(batch.map(({ stats }) => stats.size)) / batch.length > MiB ? 4 : 16;
    const staged = (await pMap(batch, (file) => (faults.length > 0 ? [] : stageOne(file)), { concurrency })).flat();
    if (faults.length === 0) return staged;
    await discardFiles(contentsOf(staged));
    throw faults[0];
  }

  async #commit(staged: Staged[], handled: number): Promise<void> {
    const { store, vault, pipeline, onChange } = this.#parts;
    const records = await vault.put(contentsOf(staged), () =>
      staged.map(({ arrival }) =>
        store.assets.record(arrival, this.#options.role, { staysTrashed: !!this.#options.watched }),
      ),
    );
    for (const { id, outcome } of records) {
      this.#summary[outcome]++;
      this.#summary.ids.push(id);
      this.#summary.outcomes.push(outcome);
    }
    this.progress.handled += handled;
    const owed = records.filter(({ outcome }) => outcome === 'added' || outcome === 'updated').map(({ id }) => id);
    const isFreshSave = this.#options.watched && this.progress.total === records.length;
    if (this.#hasWoken || (this.#options.watched && !isFreshSave)) pipeline.dispatcher.wake(owed);
    else pipeline.dispatcher.wakeFirst(owed, isFreshSave ? undefined : this.#startedAt);
    this.#hasWoken = true;
    onChange();
  }
}

function contentsOf(staged: Staged[]): Content[] {
  return staged.map(({ content }) => content);
}

/** Runs any number of imports side by side, so that one dropped file never waits for a folder of thousands. */
export class Importer {
  readonly #parts: Parts;
  readonly #running = new Map<Import, Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async run(paths: string[], options: ImportOptions = {}): Promise<ImportSummary> {
    const job = new Import(this.#parts, options);
    const result = job.run(paths);
    this.#running.set(job, result);
    if (!options.watched) this.#parts.onChange();
    try {
      return await result;
    } finally {
      this.#running.delete(job);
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

  /** What was stored so far stays. */
  async cancel(): Promise<void> {
    for (const job of this.#running.keys()) job.cancellation.abort();
    await Promise.allSettled(this.#running.values());
  }
}
