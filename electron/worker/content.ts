import { hash, randomUUID, createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AssetError, messageOf } from '../../shared/errors.ts';
import { MiB } from '../../shared/numbers.ts';
import type { Content } from '../../shared/tasks.ts';
import { requireFileWithinLimit } from './decode/faults.ts';

const LARGEST_IN_A_MESSAGE = 8 * MiB;
/** One read, write or hash call takes less than 2 GiB. */
const SLICE = 1024 * MiB;

/** The library's drive refused a write, which is no fault of the asset. */
export class ScratchFault extends Error {
  readonly code: string;

  constructor(cause: NodeJS.ErrnoException) {
    super(cause.message);
    this.code = cause.code ?? 'EIO';
  }
}

export function readContent(content: Content): Buffer {
  if ('bytes' in content) return Buffer.from(content.bytes.buffer, content.bytes.byteOffset, content.bytes.length);
  let file: number | undefined;
  try {
    file = openSync(content.path, 'r');
    const { size } = fstatSync(file);
    requireFileWithinLimit(size);
    const bytes = Buffer.allocUnsafeSlow(size);
    for (let at = 0, read = 1; at < bytes.length && read > 0; at += read) {
      read = readSync(file, bytes, at, Math.min(SLICE, bytes.length - at), at);
    }
    return bytes;
  } catch (error) {
    if (error instanceof AssetError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      throw new AssetError('original-damaged', 'The stored original is missing from the library.');
    }
    throw new AssetError('read-failed', `The stored original could not be read: ${messageOf(error)}`);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function sha256Of(bytes: Uint8Array): string {
  if (bytes.length <= SLICE) return hash('sha256', bytes);
  const digest = createHash('sha256');
  for (let at = 0; at < bytes.length; at += SLICE) digest.update(bytes.subarray(at, at + SLICE));
  return digest.digest('hex');
}

export async function toContent(bytes: Uint8Array, scratch: string): Promise<Content> {
  const identity = { sha256: sha256Of(bytes), size: bytes.length };
  if (bytes.length <= LARGEST_IN_A_MESSAGE) return { ...identity, bytes };
  const path = join(scratch, randomUUID());
  await writeFile(path, bytes).catch(async (error: NodeJS.ErrnoException) => {
    // Half a file would keep the disk full.
    await rm(path, { force: true }).catch(() => {});
    throw new ScratchFault(error);
  });
  return { ...identity, path };
}
