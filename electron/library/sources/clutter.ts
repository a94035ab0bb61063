import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { isJunk } from 'junk';

const SYSTEM_FOLDERS =
  /^(\.(artkiln|git|svn|hg|godot|import|plastic|AppleDouble|Spotlight-V100|Trashes|Trash-\d+|fseventsd|TemporaryItems)|__MACOSX|\$RECYCLE\.BIN|RECYCLER|System Volume Information|lost\+found|@eaDir|#recycle)$/i;
const SIDECARS =
  /\.(meta|import|tmp|crdownload|part)$|^(thumbs\.db|desktop\.ini|\.gdignore|\.gitkeep|\.artkiln-.*|artkiln\.db.*)$/i;

export const isClutterFolder = (name: string): boolean => SYSTEM_FOLDERS.test(name);
export const isClutterFile = (name: string): boolean => isJunk(name) || SIDECARS.test(name);

/** Told by what it holds, since an artist may have a folder of that name too. */
export async function isLibraryPart(folder: string): Promise<boolean> {
  const name = basename(folder);
  const holds = name === 'blobs' ? /^[0-9a-f]$/ : /(^|-)sessions$/.test(name) ? /^[0-9a-f-]{36}$/ : null;
  if (!holds) return false;
  const names = await readdir(folder);
  if (name !== 'blobs' || !names[0] || !holds.test(names[0]))
    return names.length > 0 && names.every((each) => holds.test(each));
  return (await readdir(`${folder}/${names[0]}`).catch(() => ['not a folder'])).every((each) =>
    /^[0-9a-f]{64}$/.test(each),
  );
}
