import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Content } from '../../../shared/tasks.ts';
import { FileBlobs } from '../blobs/file-blobs.ts';
import { DamagedBlob, discardFiles } from '../blobs/vault.ts';
import { explainFileFault, LibraryError } from '../faults.ts';
import { isWithin, moveIntoPlace, syncFile, syncFolder } from '../files.ts';
import type { Parts } from '../parts.ts';
import { DATABASE_NAME } from '../store/database-file.ts';
import { openStore } from '../store/store.ts';

const FILES_PER_SYNC = 64;

/** Returns how many were too damaged to copy. */
async function copyBlobs({ vault }: Parts, hashes: string[], target: string): Promise<number> {
  const draftPath = (): string => join(target, `.artkiln-${randomUUID()}`);
  const blobs = new FileBlobs(target, draftPath);
  let damaged = 0;
  const copy = async (sha256: string): Promise<Content[]> => {
    const content = { sha256, size: 0, path: draftPath() };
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

async function countDamaged({ vault }: Parts, hashes: string[]): Promise<number> {
  return (await pMap(hashes, (sha256) => vault.faultOf(sha256), { concurrency: 8 })).filter(Boolean).length;
}

async function removeDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder))
    if (/^(blobs$|artkiln\.new|\.artkiln-)/.test(name)) await rm(join(folder, name), { recursive: true });
}

/** Copies the library as it is at one moment, while work goes on. The database lands last, so half a backup never opens. */
export async function backUp(parts: Parts, given: string): Promise<{ folder: string; damaged: number }> {
  const { store, vault } = parts;
  const snapshot = openStore(store.folder);
  let unfinished: string | undefined;
  try {
    await mkdir(given, { recursive: true });
    const folder = await realpath(given);
    if (isWithin(store.folder, folder)) throw new Error('It is inside the library.');
    if ((await readdir(folder)).length > 0) throw new Error('The folder is not empty.');
    unfinished = folder;
    const draft = join(folder, 'artkiln.new');
    let hashes: string[] = [];
    let damaged = 0;
    const freeze = (): string[] => {
      snapshot.db.freeze();
      return (hashes = [...new Set(snapshot.holdings.all().map(({ sha256 }) => sha256))]);
    };
    const copyAll = async (): Promise<void> => {
      await snapshot.db.copyTo(draft);
      damaged = await (store.settings.storage() === 'fs' ? copyBlobs : countDamaged)(parts, hashes, folder);
    };
    await vault.whilePinned(freeze, copyAll, () => {});
    await syncFile(draft);
    await moveIntoPlace(draft, join(folder, DATABASE_NAME));
    await syncFolder(folder);
    return { folder, damaged };
  } catch (error) {
    if (unfinished) await removeDrafts(unfinished).catch(() => {});
    throw new LibraryError(`Cannot back up to ${given}: ${explainFileFault(error)}`);
  } finally {
    snapshot.db.close();
  }
}
