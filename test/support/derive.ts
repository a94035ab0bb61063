import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultRecipes } from '../../shared/recipe.ts';
import { save } from './images.ts';
import { importAll, openLibrary, temporaryFolder } from './library.ts';

/** Takes one file through a real library, and gives each variant with its bytes. */
export async function derive(name, bytes, { role, recipe } = {}) {
  const library = await openLibrary({ workers: 1 });
  if (recipe) await library.edits.setRecipe(role, { ...defaultRecipes[role], ...recipe });
  const [asset] = await importAll(library, [save(join(temporaryFolder(), name), await bytes)], { role });
  const read = async (variant) => ({
    ...variant,
    file: readFileSync(await library.pictures.copyOut(asset.id, variant.id, temporaryFolder())),
  });
  return { ...asset, library, variants: await Promise.all(asset.variants.map(read)) };
}

export const sizesOf = ({ variants }) => variants.map(({ width, height, format }) => `${width}×${height} ${format}`);
