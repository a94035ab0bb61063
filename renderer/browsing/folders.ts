import { folderOf } from '../../shared/words.ts';

/** The folder itself while any of `paths` is in it, or else the nearest above it that is still there. '' is the top. */
export function nearestFolder(folder: string, paths: string[]): string {
  while (folder && !paths.some((path) => `${path}/`.startsWith(`${folder}/`))) folder = folderOf(folder);
  return folder;
}
