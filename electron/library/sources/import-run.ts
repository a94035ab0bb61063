import { accessSync, constants, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pMap from 'p-map';
import { MAX_FILE_BYTES } from '../../../shared/limits.ts';
import type { ImportProgress, ImportSummary, PathProblem } from '../../../shared/model.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import type { Ledger, Turn } from '../builds/ledger.ts';
import { driveProblemOf, explainStorageFault } from '../disk/faults.ts';
import type { Arrival, KnownSource } from '../store/assets.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';
import { Intake, knownAt, type IntakeRules, type Taken } from './intake.ts';
import { markMissing } from './missing.ts';
import { readSource, signatureOf, SourceError } from './read-source.ts';
import type { ChangedFile } from './rename-chains.ts';
import type { RootMap } from './root-map.ts';
import type { Roots } from './roots.ts';
import { walk, type Findings, type Found, type WalkOptions } from './walk.ts';

export interface ImportParts {
  exportTester(): WalkOptions['isExported'];
  store: Pick<Store, 'db' | 'assets' | 'catalogue' | 'games' | 'imports' | 'roots'>;
  session: Session;
  vault: Vault;
  ledger: Ledger;
  roots: Roots;
  /** This many files are about to be stored. */
  onListed(files: number): void;
  onChange(): void;
  onDriveFault(error: unknown): void;
}

export interface ImportOrder extends IntakeRules {
  /** The paths are changes in this watched folder. Only such a scan may find a source missing. */
  watched?: string;
  /** A project's own root, in place of the library's. */
  within?: RootMap;
  /** How long a file must have stood still. */
  quietMs?: number;
  onLinks?(links: Findings['links']): void;
}

type Staged = { found: Found; arrival: Arrival; content: Content };

const BATCH_FILES = 128;
const BATCH_BYTES = 64 * MiB;

const contentsOf = (staged: Staged[]): Content[] => staged.map(({ content }) => content);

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
export class ImportRun {
  readonly progress: ImportProgress = { handled: 0, total: null };
  readonly cancellation = new AbortController();
  readonly #summary: ImportSummary = {
    added: 0,
    updated: 0,
    moved: 0,
    putBack: 0,
    inTrash: 0,
    unchanged: 0,
    missing: [],
    skipped: [],
    failed: [],
    cancelled: false,
    ids: [],
    outcomes: [],
  };
  readonly #parts: ImportParts;
  readonly #order: ImportOrder;
  readonly #intake: Intake;
  readonly #startedAt = Date.now();
  #hasWoken = false;
  /** Set once the library can take nothing more. */
  #driveFault: unknown;

  constructor(parts: ImportParts, order: ImportOrder) {
    this.#parts = parts;
    this.#order = order;
    this.#intake = new Intake(parts.store, parts.ledger, order);
  }

  /** `begin` makes the request durable. If the library refuses that, each file is still reported by name. */
  async run(given: string[], begin?: () => Promise<void>): Promise<ImportSummary> {
    const { store, roots, exportTester } = this.#parts;
    const { watched, onLinks } = this.#order;
    const { signal } = this.cancellation;
    await Promise.resolve(begin?.()).catch((error: unknown) => this.#stopOn(error));
    const paths = await this.#findRoots(given);
    const { files, skipped, failed, unread, links } = await walk(paths, {
      isExported: exportTester(),
      areChanges: !!watched,
      signal,
    });
    onLinks?.(links);
    Object.assign(this.#summary, { skipped, failed });
    await this.take(files);
    if (watched && !signal.aborted && !this.#driveFault) {
      const scan = { folder: watched, paths, unread, seen: new Set(this.#summary.ids) };
      this.#summary.missing = await markMissing(store, roots.map(), scan);
    }
    return { ...this.#summary, cancelled: signal.aborted };
  }

  /** Stores those of the files that have changed. */
  async take(files: Found[]): Promise<ImportSummary> {
    const { onListed, onChange } = this.#parts;
    const changed = await this.#leaveOutUnchanged(files);
    this.progress.total = changed.length;
    onChange();
    onListed(changed.length);
    await this.#intake.followChains(this.#map(), changed).catch((error: unknown) => this.#stopOn(error));
    await this.#storeAll(changed.map(({ found }) => found));
    return { ...this.#summary, cancelled: this.cancellation.signal.aborted };
  }

  #map(): RootMap {
    return this.#order.within ?? this.#parts.roots.map();
  }

  /** Returns the paths as the library knows them. One that cannot be read is left for the walk to report. */
  async #findRoots(given: string[]): Promise<string[]> {
    const { roots } = this.#parts;
    const { watched } = this.#order;
    await roots.followLibrary().catch((error: unknown) => this.#stopOn(error));
    const map = roots.map();
    const paths = watched ? given : given.map((path) => attempt(() => roots.pathOf(path, map)) ?? resolve(path));
    const folders = watched
      ? [{ folder: watched, name: basename(watched) }]
      : paths.map((folder, index) => ({ folder, name: basename(resolve(given[index]!)) }));
    const readable = folders.filter(({ folder }) =>
      attempt(() => statSync(folder).isDirectory() && (accessSync(folder, constants.R_OK), true)),
    );
    await roots.ensureForAll(readable).catch((error: unknown) => this.#stopOn(error));
    return paths;
  }

  #stopOn(error: unknown): void {
    if (!driveProblemOf(error)) throw error;
    this.#driveFault ??= error;
    this.#parts.onDriveFault(error);
  }

  async #leaveOutUnchanged(files: Found[]): Promise<ChangedFile[]> {
    const map = this.#map();
    const changed: ChangedFile[] = [];
    for (const [index, file] of files.entries()) {
      if (index % 1000 === 999) await setImmediate();
      if (this.cancellation.signal.aborted) break;
      const known = knownAt(this.#parts.store, map, file);
      if (known && this.#isUnchanged(file, known) && !(await this.#needsMending(file, known)))
        this.#count({ id: known.id, outcome: 'unchanged' });
      else changed.push({ found: file, known });
    }
    return changed;
  }

  #isUnchanged(file: Found, known: KnownSource): boolean {
    const { role, isByHand } = this.#order;
    if (known.signature !== signatureOf(file.stats) || known.missing || (role && role !== known.roleOverride))
      return false;
    return !(isByHand && known.trashed) && !this.#intake.takesOver(file, known);
  }

  /** Reading back every stored original of a large folder would be a verify, so those are judged by their size. */
  async #needsMending({ isNamed, stats }: Found, { sha256, sourceHash, errorCode }: KnownSource): Promise<boolean> {
    const { vault } = this.#parts;
    if (!this.#order.isByHand || sha256 !== sourceHash) return false;
    if (errorCode === 'original-damaged' || !vault.seemsWhole({ sha256, size: stats.size })) return true;
    return !!isNamed && !!(await vault.faultOf(sha256));
  }

  #count({ id, outcome }: Taken): void {
    this.#summary[outcome]++;
    // Scripts that read the JSON know these as updated.
    if (outcome === 'putBack') this.#summary.updated++;
    this.#summary.ids.push(id);
    this.#summary.outcomes.push(outcome);
  }

  async #storeAll(files: Found[]): Promise<void> {
    const setAside: Found[] = [];
    // The next batch is read while the last is made durable.
    let committing = Promise.resolve();
    for (const batch of inBatches(files)) {
      const last = committing;
      const staging = this.#stage(batch);
      committing = this.#commit(staging, last, batch.length).catch(() => void setAside.push(...batch));
      await Promise.allSettled([staging, last]);
    }
    await committing;
    // One file, such as one too large for the disk, may have spoilt its batch. Each is tried alone, the smallest first.
    for (const file of setAside.sort((a, b) => a.stats.size - b.stats.size))
      await this.#commit(this.#stage([file]), committing, 1).catch((error: unknown) => this.#giveUp(file, error));
  }

  #giveUp({ path }: Found, error: unknown): void {
    const problem = driveProblemOf(error);
    if (problem && !(problem === 'full' && this.#parts.vault.hasRoomForSmallFiles())) this.#stopOn(error);
    if (!this.cancellation.signal.aborted)
      this.#summary.failed.push({ path, reason: `Not stored. ${explainStorageFault(error)}` });
    this.progress.handled++;
  }

  /** Fails as a whole where the library does. A file that cannot be read comes back as its reason. */
  async #stage(batch: Found[]): Promise<(Staged | PathProblem)[]> {
    const { session, vault } = this.#parts;
    const { signal } = this.cancellation;
    if (signal.aborted) return [];
    if (this.#driveFault) throw this.#driveFault;
    const bytes = sum(batch.map(({ stats }) => (stats.size > MAX_FILE_BYTES ? 0 : stats.size)));
    vault.assertRoomFor(bytes);
    const faults: unknown[] = [];
    const stageOne = async (found: Found): Promise<(Staged | PathProblem)[]> => {
      try {
        const { content, signature } = await readSource(found, () => session.scratchFile(), {
          signal,
          quietMs: this.#order.quietMs,
        });
        return [
          { found, content, arrival: { file: found.path, signature, sha256: content.sha256, size: content.size } },
        ];
      } catch (error) {
        if (!(error instanceof SourceError)) faults.push(error);
        return error instanceof SourceError && !signal.aborted ? [{ path: found.path, reason: error.message }] : [];
      }
    };
    // Many small files hide each other's latency. A few large ones already fill the disk's pipe.
    const concurrency = bytes / batch.length > MiB ? 4 : 16;
    const results = (await pMap(batch, (file) => (faults.length > 0 ? [] : stageOne(file)), { concurrency })).flat();
    if (faults.length === 0) return results;
    await discardFiles(contentsOf(results.filter(isStaged)));
    throw faults[0];
  }

  async #commit(staging: Promise<(Staged | PathProblem)[]>, after: Promise<void>, handled: number): Promise<void> {
    const { vault, ledger, store, onChange } = this.#parts;
    await Promise.allSettled([staging, after]);
    const results = await staging;
    const staged = results.filter(isStaged);
    const taken =
      staged.length === 0
        ? []
        : await vault
            .put(contentsOf(staged), () => this.#intake.take(this.#map(), staged))
            .finally(() => discardFiles(contentsOf(staged)));
    for (const each of taken) this.#count(each);
    this.#summary.failed.push(...results.filter((result): result is PathProblem => !isStaged(result)));
    this.progress.handled += handled;
    const owed = taken
      .filter(({ id, outcome }) => outcome !== 'unchanged' && store.catalogue.isPending(id))
      .map(({ id }) => id);
    ledger.wake(owed, this.#turnOf(handled));
    onChange();
  }

  /** A drop goes ahead of the backlog, and so does a fresh save. A whole watched folder does not. */
  #turnOf(files: number): Turn {
    const isFirstBatch = !this.#hasWoken;
    this.#hasWoken = true;
    if (!isFirstBatch) return 'next';
    if (!this.#order.watched) return { firstSince: this.#startedAt };
    return this.progress.total === files ? 'first' : 'next';
  }
}

const isStaged = (result: Staged | PathProblem): result is Staged => 'content' in result;

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
