import { sep } from 'node:path';
import { signatureAt } from '../outputs/mirror.ts';
import type { TargetResult } from './target-folder.ts';

const SHORTEST_PAUSE_MS = 1500;
/** Looking takes no more than this share of the time, however large the target. */
const LARGEST_SHARE = 1 / 200;

function hasDrifted(out: string, { signatures, problems }: TargetResult): boolean {
  try {
    // Whatever stood in a file's way may have gone.
    if (problems.some(({ code }) => code === 'write-failed')) return true;
    return signatures.entries().some(([file, signature]) => !!signature && signature !== signatureAt(out + sep + file));
  } catch {
    return true;
  }
}

/** Mends targets whose folders are no longer as they were left, as after a delete or a checkout. Returns a function that stops it. */
export function followDrift(folders: () => [out: string, TargetResult][], mend: () => Promise<unknown>): () => void {
  let timer: NodeJS.Timeout | undefined = setTimeout(look, SHORTEST_PAUSE_MS);
  async function look(): Promise<void> {
    const before = process.cpuUsage();
    if (folders().some(([out, result]) => hasDrifted(out, result))) await mend();
    const spentMs = process.cpuUsage(before).user / 1000;
    timer &&= setTimeout(look, Math.min(10 * SHORTEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, spentMs / LARGEST_SHARE)));
  }
  return () => void (timer = void clearTimeout(timer));
}
