import { join } from 'node:path';
import { picture, save } from '../support/images.ts';
import { openLibrary, temporaryFolder } from '../support/library.ts';

export const namesIn = (library, query = {}) =>
  library.catalogue.byIds(library.catalogue.ids(query)).map(({ name }) => name);
export const missingIn = (library) => namesIn(library, { shelf: 'missing' });

export async function game(...names) {
  const home = join(temporaryFolder(), 'game');
  for (const [seed, name] of names.entries()) save(join(home, 'art', name), await picture(24, 24, seed));
  return { home, art: join(home, 'art'), library: await openLibrary({ folder: join(home, '.artkiln') }) };
}

export async function watched(...names) {
  const made = await game(...names);
  await made.library.watching.follow(made.art, { remember: true });
  await made.library.workThrough();
  return made;
}

export async function folderOf(...names) {
  const folder = join(temporaryFolder(), 'props');
  for (const [seed, name] of names.entries()) save(join(folder, name), await picture(24, 24, seed));
  return folder;
}
