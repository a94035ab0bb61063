import { existsSync, lstatSync, opendirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../disk/faults.ts';
import { realPath } from '../disk/files.ts';
import { fold } from '../disk/names.ts';
import type { Root } from '../store/roots.ts';

export const deviceOf = (folder: string): string => String(statSync(folder, { bigint: true }).dev);

export function isEmptyFolder(folder: string): boolean {
  const listing = opendirSync(folder);
  try {
    return !listing.readSync();
  } finally {
    listing.closeSync();
  }
}

/** A drive that is unplugged leaves no folder, or else an empty one on another device. Nothing can be said of its files. */
export function isAway({ path, device }: Root): boolean {
  try {
    return isEmptyFolder(path) && deviceOf(path) !== device;
  } catch {
    return true;
  }
}

/** True only where the system says that there is no such file, not where it cannot be looked at. */
export function isGone(file: string): boolean {
  try {
    lstatSync(file);
    // Where letter case makes no difference, a file still answers to the name that it was renamed from.
    const real = existsSync(file) ? realPath(file) : file;
    return real !== file && fold(real) === fold(file);
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(codeOf(error));
  }
}

/** For a root inside another, where no folder usually means a deleted one: the drive that it was on is not there. */
export function isUnplugged(root: Root): boolean {
  if (!root.device || !isAway(root)) return false;
  let nearest = root.path;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  return !existsSync(nearest) || deviceOf(nearest) !== root.device;
}
