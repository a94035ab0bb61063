import { closeSync, existsSync, fsync, mkdirSync, openSync, statfsSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import pRetry from 'p-retry';
import { codeOf } from './faults.ts';

const isWindows = process.platform === 'win32';

export async function syncFile(path: string): Promise<void> {
  // Windows flushes only a handle that may write.
  await flush(path, 'r+');
}

/** Makes a rename durable. Windows cannot open a folder, and journals renames by itself. */
export async function syncFolder(path: string): Promise<void> {
  if (!isWindows) await flush(path, 'r');
}

/** Only the wait for the disk leaves this thread. Handing over the quick calls too would cost more than they do. */
async function flush(path: string, flags: string, bytes?: Uint8Array): Promise<void> {
  const file = openSync(path, flags);
  try {
    if (bytes) writeFileSync(file, bytes);
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

export function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  return flush(path, 'wx', bytes);
}

/** On Windows, a virus scanner holds a new file for a moment. */
export function moveIntoPlace(from: string, to: string): Promise<void> {
  if (!isWindows) return rename(from, to);
  const shouldRetry = ({ error }: { error: Error }): boolean => ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error));
  return pRetry(() => rename(from, to), { retries: 7, minTimeout: 25, shouldRetry });
}

/** Never makes the parent: a vanished library must not be made anew, and Node reports a read-only one as missing. */
export function ensureFolder(path: string): void {
  try {
    if (!existsSync(path)) mkdirSync(path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Infinite on a file system that does not say. */
export function freeBytesIn(folder: string): number {
  const { bavail, bsize, blocks } = statfsSync(folder);
  return blocks > 0 ? bavail * bsize : Infinity;
}

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** For `.catch`: a missing file is an answer, and any other failure is still thrown. */
export function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null;
  throw error;
}
