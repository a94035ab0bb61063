import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isJunk } from 'junk';
import pMap from 'p-map';
import type { Content } from '../../../shared/tasks.ts';
import { DamagedBlob } from '../blobs/blob-store.ts';
import { FileBlobs } from '../blobs/file-blobs.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import { explainFileFault, LibraryError } from '../disk/faults.ts';
import { FOLDER_LOCK_NAME, whileFolderLocked } from '../disk/file-lock.ts';
import {
  draftIn,
  isDraftName,
  isWithin,
  makeFolders,
  moveIntoPlace,
  realPath,
  syncFile,
  syncFolder,
} from '../disk/files.ts';
import { BLOBS_FOLDER, DATABASE_NAME, DRAFT_NAME } from '../store/database-file.ts';
import { connect, type Store } from '../store/store.ts';

export interface BackupParts {
  store: Pick<Store, 'db' | 'folder' | 'mode' | 'isAlone' | 'holdings' | 'chunks'>;
  vault: Vault;
}

const FILES_PER_SYNC = 64;

/** Returns how many were too damaged to copy. */
async function copyBlobs(vault: Vault, hashes: string[], target: string): Promise<number> {
  const blobs = new FileBlobs(target, async () => draftIn(target));
  let damaged = 0;
  const copy = async (sha256: string): Promise<Content[]> => {
    const content = { sha256, size: 0, path: draftIn(target) };
    try {
      await writeFile(content.path, vault.read(sha256));
      return [content];
    } catch (error) {
      await discardFiles([content]);
      if (!(error instanceof DamagedBlob)) throw error;
      damaged++;
      return [];
    }
  };
  for (let start = 0; start < hashes.length; start += FILES_PER_SYNC) {
    const copies = hashes.slice(start, start + FILES_PER_SYNC).map(copy);
    // After a failure, nothing may still be writing when the folder is emptied.
    await Promise.allSettled(copies);
    await blobs.write((await Promise.all(copies)).flat());
  }
  return damaged;
}

async function countDamaged(vault: Vault, hashes: string[]): Promise<number> {
  return (await pMap(hashes, (sha256) => vault.faultOf(sha256), { concurrency: 8 })).filter(Boolean).length;
}

/** Clears what an unfinished backup left, which its draft database shows. Throws if the folder holds anything else. */
async function requireEmpty(folder: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => name !== FOLDER_LOCK_NAME && !isJunk(name));
  const isOurs = (name: string): boolean => name === BLOBS_FOLDER || name.startsWith(DRAFT_NAME) || isDraftName(name);
  if (names.length > 0 && !(names.includes(DRAFT_NAME) && names.every(isOurs)))
    throw new Error('The folder is not empty.');
  for (const name of [...names.filter((each) => each !== DRAFT_NAME), DRAFT_NAME])
    await rm(join(folder, name), { recursive: true, force: true });
}

/** A backup stays as it was taken: opening it watches nothing and resumes no import. */
async function stopAutomaticWork(path: string): Promise<void> {
  const copy = connect(path, { alone: true });
  try {
    await copy.db.write(() => {
      copy.roots.pauseWatching();
      copy.imports.forgetAll();
      copy.sessions.removeAll();
    });
  } finally {
    copy.close();
  }
}

async function copyLibrary({ store, vault }: BackupParts, folder: string): Promise<number> {
  const draft = join(folder, DRAFT_NAME);
  const moment = store.isAlone ? null : connect(store.db.path);
  const { db, holdings, chunks } = moment ?? store;
  let hashes: string[] | undefined;
  const freeze = (): string[] => {
    if (!hashes) moment?.db.freeze();
    return (hashes ??= [...new Set(holdings.all().map(({ sha256 }) => sha256))]);
  };
  // A library that cannot take a pin cannot be cleaned up either, and whatever did go would be counted as damaged.
  const pin = store.isAlone ? null : await vault.pin(freeze).catch(() => null);
  try {
    freeze();
    await db.copyTo(draft);
    const { rows = [], files = [] } = Object.groupBy(freeze(), (sha256) => (chunks.has(sha256) ? 'rows' : 'files'));
    const damaged = (await countDamaged(vault, rows)) + (await copyBlobs(vault, files, folder));
    await stopAutomaticWork(draft);
    await syncFile(draft);
    await moveIntoPlace(draft, join(folder, DATABASE_NAME));
    await syncFolder(folder);
    return damaged;
  } finally {
    moment?.close();
    if (pin) vault.letGo(pin);
  }
}

/** Copies the library as it is at one moment, while work goes on. The database lands last, so half a backup never opens. */
export async function backUp(parts: BackupParts, given: string): Promise<{ folder: string; damaged: number }> {
  try {
    await makeFolders(given);
    const folder = realPath(given);
    if (parts.store.mode === 'fs' && isWithin(parts.store.folder, folder)) throw new Error('It is inside the library.');
    return await whileFolderLocked(folder, undefined, async () => {
      await requireEmpty(folder);
      await writeFile(join(folder, DRAFT_NAME), '');
      const damaged = await copyLibrary(parts, folder).catch(async (error: unknown) => {
        await requireEmpty(folder).catch(() => {});
        throw error;
      });
      return { folder, damaged };
    });
  } catch (error) {
    throw new LibraryError(`Cannot back up to ${given}: ${explainFileFault(error)}`);
  }
}
