import { createHash, hash, subtle } from 'node:crypto';
import { createReadStream, readFile, type Stats } from 'node:fs';
import { rm, stat, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MAX_FILE_BYTES } from '../../../shared/limits.ts';
import { MiB } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';
import { formatCount } from '../../../shared/words.ts';
import { CHUNK_BYTES } from '../blobs/blob-store.ts';
import { discardFiles } from '../blobs/vault.ts';
import { explainFileFault } from '../disk/faults.ts';

/** A fault of the user's file, as opposed to one of the library. */
export class SourceError extends Error {}

const LARGEST_IN_MEMORY = 8 * MiB;
/** More is worth handing to another thread, and would hold up the window. */
const LARGEST_HASHED_HERE = MiB / 4;
/** A file written to this recently may not be finished. */
const QUIET_MS = 250;
const TRIES = 12;

/** Changes whenever the bytes may have. The change time catches tools that restore the modification time. */
export function signatureOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}`;
}

export const sizeIn = (signature: string): number => parseInt(signature, 10);

export function assertReadable(stats: Stats): void {
  if (!stats.isFile()) throw new SourceError('Not a file.');
  if (stats.size > MAX_FILE_BYTES)
    throw new SourceError(`The file is larger than the limit of ${formatCount(MAX_FILE_BYTES / MiB)} MiB.`);
}

function asSourceError(error: unknown): never {
  throw new SourceError(explainFileFault(error));
}

async function copy(source: string, path: string, signal?: AbortSignal): Promise<Content> {
  const digest = createHash('sha256');
  let size = 0;
  async function* chunks(): AsyncIterable<Buffer> {
    try {
      for await (const chunk of createReadStream(source, { highWaterMark: CHUNK_BYTES, end: MAX_FILE_BYTES, signal })) {
        digest.update(chunk as Buffer);
        size += (chunk as Buffer).length;
        yield chunk as Buffer;
      }
    } catch (error) {
      asSourceError(error);
    }
  }
  try {
    await writeFile(path, chunks());
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
  return { sha256: digest.digest('hex'), size, path };
}

async function load(source: string): Promise<Content> {
  // The callback form costs half as much as the one in fs/promises, which tells on thousands of icons.
  const bytes = await promisify(readFile)(source).catch(asSourceError);
  const sha256 =
    bytes.length <= LARGEST_HASHED_HERE
      ? hash('sha256', bytes)
      : Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
  return { sha256, size: bytes.length, bytes };
}

export interface Stillness {
  signal?: AbortSignal;
  quietMs?: number;
}

/** Accepts a reading only if the file stood still from before it until after it. */
export async function whileStill<Value>(
  { path, stats }: { path: string; stats?: Stats },
  { signal, quietMs = QUIET_MS }: Stillness,
  read: (size: number) => Promise<Value>,
  discard?: (value: Value) => Promise<void>,
): Promise<{ value: Value; signature: string }> {
  let before = stats ?? (await stat(path).catch(asSourceError));
  for (let tries = 0; tries < TRIES; tries++) {
    if (signal?.aborted) throw new SourceError('The import was cancelled.');
    assertReadable(before);
    const age = Date.now() - before.mtimeMs;
    // A file that has moved once gets a full pause, whatever its clock says.
    if (tries > 0 || Math.abs(age) < quietMs) await setTimeout(tries > 0 ? QUIET_MS : quietMs - age);
    const value = await read(before.size);
    const after = await stat(path).catch(() => null);
    if (after && signatureOf(after) === signatureOf(before)) return { value, signature: signatureOf(after) };
    await discard?.(value);
    before = after ?? (await stat(path).catch(asSourceError));
  }
  throw new SourceError('The file is still being written. Import it again once it is saved.');
}

/** Copies and hashes a file that is not being written. */
export async function readSource(
  file: { path: string; stats?: Stats },
  scratchFile: () => Promise<string>,
  stillness: Stillness = {},
): Promise<{ content: Content; signature: string }> {
  const read = async (size: number): Promise<Content> =>
    size <= LARGEST_IN_MEMORY ? load(file.path) : copy(file.path, await scratchFile(), stillness.signal);
  const { value: content, signature } = await whileStill(file, stillness, read, (stale) => discardFiles([stale]));
  if (signature.startsWith(`${content.size}:`)) return { content, signature };
  await discardFiles([content]);
  throw new SourceError('Its drive gave more or less of it than it holds. Import it again.');
}
