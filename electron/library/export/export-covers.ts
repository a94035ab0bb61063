import { stat } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import type { CoverReport, Framing, Point, StoreId } from '../../../shared/covers/model.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import type { Source, TaskInput } from '../../../shared/tasks.ts';
import { explainFileFault, LibraryError } from '../faults.ts';
import { assertReadable } from '../ingest/read-source.ts';
import { WorkerPool } from '../pipeline/worker-pool.ts';
import { ExportFolder, outgoing } from './export-folder.ts';

/** Enough for 4K key art, portrait art and a logo. */
const USUAL_ALLOWANCE = 640 * MiB;
const SHEET_NAME = 'contact-sheet.jpg';

export async function exportCovers(pool: WorkerPool, order: TaskInput<'covers'>, target: string): Promise<CoverReport> {
  const fileSize = sum([...order.art.values()].map((source) => (typeof source === 'string' ? 0 : source.content.size)));
  const [folder, { covers, sheet }] = await Promise.all([
    ExportFolder.open(target),
    pool.run('covers', order, { fileSize, urgent: true, allowance: USUAL_ALLOWANCE }),
  ]);
  const files = covers.flatMap(({ file, bytes }) => (file && bytes ? outgoing(file, bytes) : []));
  if (sheet) files.push(outgoing(SHEET_NAME, sheet));
  const results = await folder.write(files);
  const problems = new Map(
    results.flatMap((result, index) =>
      typeof result === 'object' ? [[files[index]!.file, explainFileFault(result.error)]] : [],
    ),
  );
  const sheetProblem = problems.get(SHEET_NAME);
  if (sheetProblem) throw new LibraryError(`The covers were written, but not ${SHEET_NAME}: ${sheetProblem}`);
  return {
    folder: folder.path,
    covers: covers.map(({ bytes: _bytes, ...cover }) => {
      const problem = cover.file && problems.get(cover.file);
      return problem ? { ...cover, file: null, note: `${cover.file}: ${problem}` } : cover;
    }),
  };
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
    return { name: basename(path), content: { path, size: stats.size, sha256: '' } };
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
  if (order.focus) framing.focus[framing.keyArt!] = order.focus;
  const pool = new WorkerPool({});
  const title = parse(order.keyArt).name;
  return exportCovers(pool, { title, framing, art, stores: order.stores, sheet: order.sheet }, target).finally(() =>
    pool.close(),
  );
}
