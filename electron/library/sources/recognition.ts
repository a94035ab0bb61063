import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { hashOfFile, isWithin } from '../disk/files.ts';
import type { Root, SampledFile } from '../store/roots.ts';
import type { Store } from '../store/store.ts';

export type Folder = Pick<Root, 'path' | 'loose'>;

const SAMPLE_SIZE = 16;

/** Some of the files that the library has from a folder, in whichever root, by their paths from it. */
export function sampleOf({ roots }: Pick<Store, 'roots'>, all: Root[], folder: Folder): SampledFile[] {
  return all
    .filter((root) => (folder.loose ? root === folder : isWithin(folder.path, root.path)))
    .flatMap((root) =>
      roots
        .sampleOf(root.id, SAMPLE_SIZE)
        .map(({ path, sha256 }) => ({ path: join(relative(folder.path, root.path), path), sha256 })),
    )
    .sort((a, b) => (a.sha256 < b.sha256 ? -1 : 1))
    .slice(0, SAMPLE_SIZE);
}

export const foundIn = (folder: string, sample: SampledFile[]): SampledFile[] =>
  sample.filter(({ path }) => existsSync(join(folder, path)));

/** Most of the files are there, and one has the same bytes. Names alone prove nothing: any pack has an albedo.png. */
export async function isRecognised(folder: string, sample: SampledFile[]): Promise<boolean> {
  const found = foundIn(folder, sample);
  if (found.length < sample.length / 2) return false;
  for (const { path, sha256 } of found)
    if ((await hashOfFile(join(folder, path)).catch(() => null)) === sha256) return true;
  return false;
}
