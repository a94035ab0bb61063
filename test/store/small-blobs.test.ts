import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit, blobIn, inDatabase } from '../support/faults/audit.ts';
import { damage } from '../support/faults/storage.ts';
import { savePictures } from '../support/images.ts';
import { importAll, openLibrary, temporaryFolder } from '../support/library.ts';

const COUNT = 62;

async function withManyIcons() {
  const [folder, art] = [temporaryFolder(), temporaryFolder()];
  const library = await openLibrary({ folder });
  const paths = await savePictures(art, COUNT);
  const assets = await importAll(library, paths);
  return { library, folder, assets, paths };
}

test('icons that come in bulk take no file each, and are backed up and cleaned up like the rest', async () => {
  const { library, folder, assets } = await withManyIcons();
  const areFiles = assets.map(({ sha256 }) => existsSync(blobIn(folder, sha256)));
  // The first batches are of 2, 4 and 8.
  expect(areFiles).toEqual(assets.map((_asset, index) => index < 14));

  const backup = temporaryFolder();
  expect(await library.upkeep.backUp(backup)).toMatchObject({ damaged: 0 });
  expect(audit(backup).assets).toHaveLength(COUNT);

  const ids = assets.map(({ id }) => id);
  await library.edits.setTrashed(ids, true);
  await library.upkeep.emptyTrash(ids);
  expect(inDatabase(folder, (db) => db.prepare('SELECT * FROM chunks').all())).toEqual([]);
  expect(readdirSync(join(folder, 'blobs'), { recursive: true }).filter((name) => name.length > 1)).toEqual([]);
});

test.for(['altered', 'missing'])('one that is %s is found, and is mended by importing it alone', async (fault) => {
  const { library, folder, assets, paths } = await withManyIcons();
  damage(folder, assets.at(-1).sha256, fault);
  expect((await library.upkeep.verify(false)).damage).toMatchObject([{ kind: 'original', fault }]);
  await importAll(library, paths.slice(-1));
  expect((await library.upkeep.verify(false)).damage).toEqual([]);
});
