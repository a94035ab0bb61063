import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sum } from '../../../shared/numbers.ts';
import { picture, save } from '../images.ts';
import { temporaryFolder } from '../library.ts';
import { blobIn, inDatabase } from './audit.ts';

/** Skips the test where mounting is not allowed. Returns a function that unmounts. */
export function mount({ skip }, folder, ...args) {
  skip(spawnSync('mount', [...args, folder]).status !== 0, 'mounting needs Linux and root');
  let isMounted = true;
  const unmount = () => {
    if (isMounted) spawnSync('umount', ['--lazy', folder]);
    isMounted = false;
  };
  onTestFinished(unmount);
  return unmount;
}

/** A real file system of 48 MiB. `fill` takes every free byte, and returns a function that gives them back. */
export function smallDisk(context) {
  const root = temporaryFolder();
  mount(context, root, '-t', 'tmpfs', '-o', 'size=48m', 'tmpfs');
  function fill() {
    try {
      writeFileSync(join(root, 'ballast'), Buffer.alloc(48 * 2 ** 20));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
    return () => rmSync(join(root, 'ballast'));
  }
  return { folder: join(root, 'library'), fill };
}

/** A small picture in a file of any weight: decoders ignore what follows a PNG. */
export async function saveHeavy(path, mebibytes) {
  return save(path, Buffer.concat([await picture(32, 16), randomBytes(mebibytes * 2 ** 20)]));
}

export const bytesUnder = (folder) =>
  sum(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => statSync(join(parentPath, name)).size),
  );

/** Makes stored bytes `missing` or `altered`, in either storage mode. */
export function damage(folder, sha256, fault) {
  const path = blobIn(folder, sha256);
  if (existsSync(path)) return fault === 'missing' ? rmSync(path) : writeFileSync(path, readFileSync(path).reverse());
  const change = fault === 'missing' ? 'DELETE FROM chunks' : 'UPDATE chunks SET data = zeroblob(length(data))';
  inDatabase(folder, (db) => db.prepare(`${change} WHERE sha256 = ?`).run(sha256), { readonly: false });
}
