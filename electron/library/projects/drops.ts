import { createReadStream, existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative } from 'node:path';
import type { ImportSummary, PathProblem } from '../../../shared/model.ts';
import { explainFileFault } from '../disk/faults.ts';
import { hashOfFile, isWithin, makeFolders, realPath, replaceFile } from '../disk/files.ts';
import { isClutterFile } from '../sources/clutter.ts';
import { walk } from '../sources/walk.ts';

export type Overwriting = 'replace' | 'keep-both' | 'cancel';

export interface Copy {
  from: string;
  to: string;
  /** Another file has that name. */
  isTaken?: boolean;
}

export interface Drop {
  copies: Copy[];
  /** Those that are among the sources already, and where. */
  present: Copy[];
  failed: PathProblem[];
}

/** Where dropped files and folders would go. What is in the source folder already stays where it is. */
export async function planDrop(paths: string[], source: string, into: string): Promise<Drop> {
  const { copies, present, failed }: Drop = { copies: [], present: [], failed: [] };
  // The folder that is open may have been renamed since.
  while (into !== source && !existsSync(into)) into = dirname(into);
  for (const path of paths) {
    const isFile = !isClutterFile(basename(path));
    const findings = await walk([path], { areChanges: true, isIgnored: (each) => each === source });
    failed.push(
      ...findings.failed,
      ...(existsSync(path) || !isFile ? [] : [{ path, reason: 'It is no longer there.' }]),
    );
    for (const { path: from, realPath: real } of [...findings.files, ...findings.others]) {
      const to = join(into, relative(dirname(path), from));
      const held = await hashOfFile(to).catch(() => 'unreadable');
      if (isWithin(source, real)) present.push({ from, to: real });
      else if (held === (await hashOfFile(realPath(from)).catch(() => ''))) present.push({ from, to });
      else copies.push({ from, to, isTaken: !!held });
    }
  }
  return { copies, present, failed };
}

/** Counts in the files that were there already, which a scan has no news of. `idOf` knows those that are assets. */
export function withPresent(
  summary: ImportSummary,
  present: Copy[],
  idOf: (path: string) => number | undefined,
): ImportSummary {
  const found = present.map(({ from, to }) => ({ path: from, id: idOf(to) }));
  const scanned = new Set(summary.ids);
  const ids = [...new Set(found.flatMap(({ id }) => (id === undefined || scanned.has(id) ? [] : id)))];
  const reason = 'In the source folder already, but no picture, or left out by "ignore" in artkiln.json';
  return {
    ...summary,
    unchanged: summary.unchanged + ids.length,
    ids: [...summary.ids, ...ids],
    outcomes: [...summary.outcomes, ...ids.map(() => 'unchanged' as const)],
    skipped: [...summary.skipped, ...found.flatMap(({ path, id }) => (id === undefined ? { path, reason } : []))],
  };
}

function freeNameLike(path: string): string {
  const { dir, name, ext } = parse(path);
  for (let copy = 2; ; copy++)
    if (!existsSync(join(dir, `${name} ${copy}${ext}`))) return join(dir, `${name} ${copy}${ext}`);
}

/** Only a file that the user was asked about is replaced. Returns those that could not be copied. */
export async function copyIn(copies: Copy[], overwriting: Overwriting): Promise<PathProblem[]> {
  const failed: PathProblem[] = [];
  const written = new Set<string>();
  for (const { from, to: wanted, isTaken } of copies) {
    const replaces = isTaken && overwriting === 'replace' && !written.has(wanted);
    const to = replaces || !existsSync(wanted) ? wanted : freeNameLike(wanted);
    try {
      await makeFolders(dirname(to));
      await replaceFile(to, createReadStream(from));
      written.add(to);
    } catch (error) {
      failed.push({ path: from, reason: explainFileFault(error) });
    }
  }
  return failed;
}
