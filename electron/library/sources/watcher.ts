import { existsSync, lstatSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { feedChanges } from './change-feed.ts';
import { isClutterFolder } from './clutter.ts';
import { routeFrom } from './root-map.ts';
import type { Findings } from './walk.ts';

export interface WatcherParts {
  /** Compares paths in the folder with the library. A scan of the whole reports the links that it meets. */
  scan(paths: string[], onLinks?: (links: Findings['links']) => void): Promise<void>;
  /** How long a file must go without an event before it is read. */
  settleMs: number;
  /** Something has changed, and will be scanned once it has settled. */
  onEvent?(): void;
  onAway?(): Promise<void>;
  /** The library's own files and folders. */
  ownPaths: string[];
  onProblem(text: string): void;
}

/** The two halves of a rename arrive apart, so the wait is this much longer, and they are read together. */
const TOGETHER = 1.125;
/** Events get lost, above all on network drives, so the whole folder is compared now and then. */
const RESCAN_MS = 120_000;
/** While it is away, or gives no events. */
const POLL_MS = 3000;

/** Follows one folder. Events are hints: a scan decides what has changed. */
export class FolderWatcher {
  /** Why it gives no events, if it gives none. */
  problem: string | null = null;
  readonly #folder: string;
  readonly #parts: WatcherParts;
  /** The time of each path's last event. */
  readonly #settling = new Map<string, number>();
  #links: Findings['links'] = [];
  #stopFeed: (() => Promise<void>) | undefined;
  /** A folder or a link has appeared, whose contents the system does not watch by itself. */
  #isFeedStale = true;
  #settleTimer: NodeJS.Timeout | undefined;
  #rescanTimer: NodeJS.Timeout | undefined;
  #turn = Promise.resolve();
  #isClosed = false;

  constructor(folder: string, parts: WatcherParts) {
    this.#folder = folder;
    this.#parts = parts;
  }

  /** Resolves once the folder is being followed and all that it holds has been imported. */
  rescan(): Promise<void> {
    return this.#inTurn(() => this.#scanAll());
  }

  /** One scan at a time, so that an older save can never land after a newer one. */
  #inTurn(scan: () => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn.then(async () => {
      if (this.#isClosed) return;
      await scan().catch(
        (error: unknown) => this.#isClosed || this.#parts.onProblem(`${this.#folder}: ${messageOf(error)}`),
      );
    }));
  }

  async #scanAll(): Promise<void> {
    const startedAt = performance.now();
    try {
      if (!existsSync(this.#folder)) {
        this.#isFeedStale = true;
        return await this.#parts.onAway?.();
      }
      // The feed comes before the scan, so that no save falls between the two.
      do {
        if (this.#isFeedStale) await this.#renewFeed();
        await this.#scan([this.#folder], (links) => {
          this.#isFeedStale ||= JSON.stringify(links) !== JSON.stringify(this.#links);
          this.#links = links;
        });
      } while (this.#isFeedStale && !this.#isClosed);
    } finally {
      // Polling a large folder takes no more than a tenth of the time.
      const poll = Math.max(POLL_MS, 10 * (performance.now() - startedAt));
      this.#rescanIn(this.problem || this.#isFeedStale ? Math.min(poll, RESCAN_MS) : RESCAN_MS);
    }
  }

  #rescanIn(delay: number): void {
    clearTimeout(this.#rescanTimer);
    if (this.#isClosed) return;
    this.#rescanTimer = setTimeout(() => {
      this.#isFeedStale ||= !!this.problem;
      void this.rescan();
    }, delay);
  }

  async #renewFeed(): Promise<void> {
    const told = this.problem;
    this.#isFeedStale = false;
    this.problem = null;
    await this.#stopFeed?.();
    this.#stopFeed = await feedChanges(this.#folder, this.#links, this.#parts.ownPaths, {
      changed: (path, isNew) => this.#noteChange(path, isNew),
      failed: (problem) => {
        if (!told && !this.problem)
          this.#parts.onProblem(`${this.#folder} cannot be watched, so it is compared every few seconds. ${problem}`);
        this.problem = problem;
        this.#rescanIn(POLL_MS);
      },
    });
  }

  #noteChange(path: string, isNew: boolean): void {
    if (routeFrom(this.#folder, path).split('/').some(isClutterFolder)) return;
    this.#isFeedStale ||= path === this.#folder || (isNew && isFolderOrLink(path));
    this.#settling.set(path, performance.now());
    this.#settleTimer ??= setTimeout(() => this.#takeSettled(), this.#parts.settleMs * TOGETHER);
    this.#parts.onEvent?.();
  }

  #takeSettled(): void {
    const { settleMs } = this.#parts;
    const now = performance.now();
    const settled = [...this.#settling].flatMap(([path, at]) => (now - at >= settleMs ? path : []));
    for (const path of settled) this.#settling.delete(path);
    const oldest = this.#settling.values().reduce((a, b) => Math.min(a, b), Infinity);
    this.#settleTimer =
      oldest === Infinity ? undefined : setTimeout(() => this.#takeSettled(), oldest + settleMs * TOGETHER - now);
    if (settled.length === 0) return;
    void this.#inTurn(() => (this.#isFeedStale || !existsSync(this.#folder) ? this.#scanAll() : this.#scan(settled)));
  }

  async #scan(paths: string[], onLinks?: (links: Findings['links']) => void): Promise<void> {
    if (!this.#isClosed) await this.#parts.scan(paths, onLinks);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#rescanTimer);
    await this.#turn;
    await this.#stopFeed?.();
    clearTimeout(this.#settleTimer);
  }
}

function isFolderOrLink(path: string): boolean {
  try {
    return !lstatSync(path).isFile();
  } catch {
    return false;
  }
}
