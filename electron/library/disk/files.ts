import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  fsync,
  mkdirSync,
  openSync,
  realpathSync,
  statfsSync,
  writeFile as writeToDescriptor,
  writeFileSync,
} from 'node:fs';
import { chmod, lstat, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import pRetry from 'p-retry';
import { MiB } from '../../../shared/numbers.ts';
import { codeOf } from './faults.ts';

const LARGEST_QUICK_WRITE = MiB / 4;

const isWindows = (): boolean => process.platform === 'win32';

export async function syncFile(path: string): Promise<void> {
  // Windows flushes only a handle that may write.
  await flush(path, 'r+');
}

/** Makes a rename durable. Windows cannot open a folder, and journals renames by itself. */
export async function syncFolder(path: string): Promise<void> {
  if (!isWindows()) await flush(path, 'r');
}

/** Only the wait for the disk leaves this thread. Handing over the quick calls too would cost more than they do. */
async function flush(path: string, flags: string, bytes?: Uint8Array): Promise<void> {
  const file = openSync(path, flags);
  try {
    if (bytes && bytes.length <= LARGEST_QUICK_WRITE) writeFileSync(file, bytes);
    else if (bytes) await promisify(writeToDescriptor)(file, bytes);
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

export function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  return flush(path, 'wx', bytes);
}

/** On Windows a virus scanner holds a new file for a moment, and nothing replaces a file that Perforce left read-only. */
export function moveIntoPlace(from: string, to: string): Promise<void> {
  if (!isWindows()) return rename(from, to);
  return pRetry(() => rename(from, to), {
    retries: 7,
    minTimeout: 25,
    shouldRetry: ({ error }) => ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error)),
    onFailedAttempt: () => chmod(to, 0o666).catch(() => {}),
  });
}

export const draftIn = (folder: string): string => join(folder, `.artkiln-${randomUUID()}`);
export const isDraftName = (name: string): boolean => /^\.artkiln-[0-9a-f-]{36}$/.test(name);

/** Never leaves half a file under the real name. `lastCheck` may throw, to leave what is there. */
export async function replaceFile(
  path: string,
  data: Uint8Array | string | AsyncIterable<Uint8Array>,
  lastCheck?: () => void,
): Promise<void> {
  const draft = draftIn(dirname(path));
  try {
    await writeFile(draft, data);
    lastCheck?.();
    await moveIntoPlace(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Windows refuses to make a drive's root, even where it is there already. */
export async function makeFolders(path: string): Promise<void> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) await mkdir(path, { recursive: true });
}

/** The system's answer has the true letter case, but Windows gives none on RAM disks and some mounted drives. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!['EISDIR', 'UNKNOWN'].includes(codeOf(error))) throw error;
    return realpathSync(path);
  }
}

/** The real path of its folder, with its own name: a link to a file stays itself. */
export const placeOf = (path: string): string => join(realPath(dirname(path)), basename(path));

export const NOT_A_FILE = 'not a plain file';

/** Null where nothing is there. A link or a folder has no file's hash. */
export async function hashOfFile(path: string): Promise<string | null> {
  let stats = await lstat(path).catch(nullIfMissing);
  if (!stats) return null;
  // Windows reports OneDrive's files as links, though they lead nowhere else.
  if (stats.isSymbolicLink() && existsSync(path) && realPath(path) === placeOf(path)) stats = await stat(path);
  if (!stats.isFile()) return NOT_A_FILE;
  const digest = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: Math.min(MiB, stats.size + 1) }))
    digest.update(chunk as Buffer);
  return digest.digest('hex');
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
