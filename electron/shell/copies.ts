import { mkdir, mkdtemp, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { app, nativeImage } from 'electron';
import { hashOfFile } from '../library/library.ts';
import { log } from './log.ts';
import { currentWindow } from './window.ts';

const DRAG_ICON_SIDE = 48;

/** Copies for dragging out and revealing, each in a folder whose name begins with the start of its hash. */
export const copiesFolder = (): string => join(app.getPath('userData'), 'Copies');

/** A copy that was painted on and saved is the user's work, and no longer ours to ignore or delete. */
export async function isUntouchedCopy(path: string): Promise<boolean> {
  if (dirname(dirname(path)) !== copiesFolder()) return false;
  const sha256 = await hashOfFile(path);
  return !!sha256 && basename(dirname(path)).startsWith(sha256.slice(0, 12));
}

export async function clearCopies(): Promise<void> {
  try {
    await mkdir(copiesFolder(), { recursive: true });
    for (const entry of (await readdir(copiesFolder())).filter((name) => /^[0-9a-f]{12}-/.test(name))) {
      const folder = join(copiesFolder(), entry);
      for (const name of await readdir(folder))
        if (await isUntouchedCopy(join(folder, name))) await rm(join(folder, name));
      if ((await readdir(folder)).length === 0) await rmdir(folder);
    }
  } catch (error) {
    log.warn('Old copies were not cleared.', error);
  }
}

export function startDrag(file: string): void {
  // macOS refuses a drag without an icon, and Electron cannot draw WebP.
  const size = { width: DRAG_ICON_SIDE, height: DRAG_ICON_SIDE };
  const icon = nativeImage.createFromBitmap(Buffer.alloc(4 * DRAG_ICON_SIDE ** 2, 160), size);
  currentWindow()?.webContents.startDrag({ file, icon });
}

/** Lends a pasted picture as a file, for as long as it takes to import. */
export async function asPastedFile<Result>(
  png: Uint8Array,
  borrower: (path: string) => Promise<Result>,
): Promise<Result> {
  const localTime = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  const folder = await mkdtemp(join(app.getPath('temp'), 'artkiln-paste-'));
  const path = join(folder, `Pasted ${localTime.slice(0, 19).replace('T', ' ').replaceAll(':', '.')}.png`);
  try {
    await writeFile(path, png);
    return await borrower(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
