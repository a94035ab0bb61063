import { readdir, stat } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import type { CoverFile, CoverReport, Framing, Point, StoreId } from '../../../shared/covers/model.ts';
import { fileNameOf, slots } from '../../../shared/covers/slots.ts';
import { extensionOf } from '../../../shared/formats.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Source, TaskInput } from '../../../shared/tasks.ts';
import { explainFileFault, LibraryError } from '../disk/faults.ts';
import { fold, portableSegment } from '../disk/names.ts';
import { WorkerPool } from '../executors/worker-pool.ts';
import { assertReadable } from '../sources/read-source.ts';
import { Mirror, wantedBytes } from './mirror.ts';
import { readRecord } from './mirror-record.ts';

/** Enough for 4K key art, portrait art and a logo. */
const USUAL_ALLOWANCE = 640 * MiB;
const SHEET_NAME = 'contact-sheet.jpg';

type CoverOrder = Omit<TaskInput<'covers'>, 'sheet'> & { sheet: boolean; owner?: string };

/** A game's own folder under `parent`: its title, with a number where another game has that one in any spelling. */
export async function folderForGame(parent: string, title: string, owner: string): Promise<string> {
  const name = portableSegment(title.trim() || 'Untitled game');
  const siblings = await readdir(parent).catch(() => []);
  const ownersOf = (sibling: string): (string | undefined)[] =>
    [...readRecord(join(parent, sibling)).values()].map((written) => written.owner);
  const own = siblings.find((sibling) => fold(sibling).startsWith(fold(name)) && ownersOf(sibling).includes(owner));
  if (own && /^( \(\d+\))?$/.test(fold(own).slice(fold(name).length))) return join(parent, own);
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? name : `${name} (${copy})`;
    const alike = siblings.filter((sibling) => fold(sibling) === fold(candidate));
    if (!alike.flatMap(ownersOf).some(Boolean)) return join(parent, alike[0] ?? candidate);
  }
}

/** The sheet shows the whole folder, so it takes in the covers of the stores that are not being exported now. */
async function coversLeftIn(mirror: Mirror, stores: StoreId[]): Promise<Record<string, Uint8Array>> {
  const left: Record<string, Uint8Array> = {};
  for (const slot of slots.filter(({ store }) => !stores.includes(store))) {
    const bytes = await mirror.readOwn(fileNameOf(slot));
    if (bytes) left[slot.key] = bytes;
  }
  return left;
}

/** A slot whose art could not be read has that art's problem as its note, which a decoder begins with the art's name. */
function lacksItsArt({ note }: CoverFile, art: CoverOrder['art']): boolean {
  return [...art.values()].some((source) =>
    typeof source === 'string' ? note === source : note?.startsWith(`${source.name}: `),
  );
}

export function exportCovers(pool: WorkerPool, { owner, ...order }: CoverOrder, target: string): Promise<CoverReport> {
  const fileSize = sum([...order.art.values()].map((source) => (typeof source === 'string' ? 0 : source.content.size)));
  pool.warmUp(1);
  return Mirror.hold(target, { owner }, async (mirror) => {
    const hasSheet = order.sheet || !!(await mirror.readOwn(SHEET_NAME));
    const sheet = hasSheet ? { otherCovers: await coversLeftIn(mirror, order.stores) } : null;
    const made = await pool.run('covers', { ...order, sheet }, { fileSize, urgent: true, allowance: USUAL_ALLOWANCE });
    const wanted = made.covers.flatMap(({ file, bytes }) => (file && bytes ? wantedBytes(file, bytes) : []));
    if (made.sheet) wanted.push(wantedBytes(SHEET_NAME, made.sheet));
    // Art that cannot be read says nothing against the last good cover.
    const judged = made.covers.filter((cover) => !lacksItsArt(cover, order.art));
    const inScope = new Set(
      slots
        .filter(({ store, name }) => judged.some((cover) => cover.store === store && cover.slot === name))
        .map(fileNameOf),
    );
    const { removed, released, failed } = await mirror.sync({ wanted, isStale: (file) => inScope.has(file) });

    const covers = made.covers.map(({ bytes: _bytes, ...cover }): CoverFile => {
      if (!cover.file || !failed.has(cover.file)) return cover;
      return { ...cover, file: null, note: `${cover.file}: ${explainFileFault(failed.get(cover.file))}` };
    });
    const problems = [
      ...[...failed].flatMap(([path, error]) =>
        made.covers.some(({ file }) => file === path) ? [] : { path, reason: explainFileFault(error) },
      ),
      ...released.map((path) => ({ path, reason: 'It is out of date, but was edited, so it is left as it is.' })),
    ];
    const sheetFile = made.sheet && !failed.has(SHEET_NAME) ? SHEET_NAME : null;
    return { folder: mirror.path, covers, sheet: sheetFile, removed, problems };
  });
}

export interface LooseCoverOrder {
  keyArt: string;
  portraitArt?: string;
  logo?: string;
  focus?: Point;
  stores: StoreId[];
  sheet: boolean;
}

async function looseSource(path: string): Promise<Source | string> {
  try {
    const stats = await stat(path);
    assertReadable(stats);
    return { name: basename(path), extension: extensionOf(path), content: { path, size: stats.size, sha256: '' } };
  } catch (error) {
    return `${path}: ${explainFileFault(error)}`;
  }
}

/** Covers straight from files, with no library. */
export async function exportLooseCovers(order: LooseCoverOrder, target: string): Promise<CoverReport> {
  const framing: Framing = { focus: {}, slots: {} };
  const art = new Map<number, Source | string>();
  for (const part of ['keyArt', 'portraitArt', 'logo'] as const) {
    const path = order[part];
    if (path !== undefined) art.set((framing[part] = art.size + 1), await looseSource(path));
  }
  const keyArt = art.get(framing.keyArt!);
  if (typeof keyArt === 'string') throw new LibraryError(keyArt);
  if (order.focus) framing.focus[framing.keyArt!] = order.focus;
  const pool = new WorkerPool({});
  const title = parse(order.keyArt).name;
  return exportCovers(pool, { title, framing, art, stores: order.stores, sheet: order.sheet }, target).finally(() =>
    pool.close(),
  );
}
