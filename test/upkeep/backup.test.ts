import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test, vi } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { damage, saveHeavy, smallDisk } from '../support/faults/storage.ts';
import { save, savePictures } from '../support/images.ts';
import { cli, contentsOf, importAll, openLibrary, temporaryFolder } from '../support/library.ts';

describe.for(storageModes)('in %s mode', (storage) => {
  test('a backup taken during work opens as a library, and finishes that work', async () => {
    const { library, open, workers, art, draw } = await rig({ storage, rules: { 'held.png': 'hold' } });
    await importAll(library, [await saveHeavy(join(art, 'heavy.png'), 3)]);
    await library.importer.run([await draw('held.png')]);
    await workers.started('held.png');
    const importing = library.importer.run(await savePictures(art, 40));
    const { folder, damaged } = await library.upkeep.backUp(temporaryFolder());
    await importing;
    expect(damaged).toBe(0);
    expect(audit(folder).assets.slice(0, 2)).toMatchObject([{ status: 'done' }, { status: 'pending' }]);
    workers.obey({});
    const copy = await open({ folder });
    await copy.workThrough();
    expect(copy.counts()).toMatchObject({ done: audit(folder).assets.length, error: 0 });
  });

  test('a backup is whole although the trash is emptied while it runs', async () => {
    const { library, art } = await rig({ storage });
    const assets = await importAll(library, await savePictures(art, 80, 8));
    await library.edits.setTrashed(
      assets.map(({ id }) => id),
      true,
    );
    const target = temporaryFolder();
    const { backup } = Database.prototype;
    // After the backup has chosen its moment, and before it has copied anything.
    const copying = vi.spyOn(Database.prototype, 'backup').mockImplementation(async function (path) {
      await library.upkeep.emptyTrash();
      return backup.call(this, path);
    });
    expect(await library.upkeep.backUp(target).finally(() => copying.mockRestore())).toMatchObject({ damaged: 0 });
    expect(library.counts().trash).toBe(0);
    expect(audit(target).assets).toHaveLength(80);
  });

  test('a backup of a damaged library says so', async () => {
    const { library, draw, folder } = await rig({ storage });
    await library.importer.run([await draw('a.png')]);
    damage(folder, library.catalogue.detail(1).sha256, 'altered');
    const result = await cli('backup', temporaryFolder(), '--library', folder);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('1 damaged file') });
  });

  test('a backup that runs out of room says so, and leaves its folder empty', async (context) => {
    const target = smallDisk(context).folder;
    const { library, art } = await rig({ storage });
    await library.importer.run([await saveHeavy(join(art, 'a.png'), 25), await saveHeavy(join(art, 'b.png'), 25)]);
    await expect(library.upkeep.backUp(target)).rejects.toThrow(/Cannot back up.*disk is full/);
    expect(readdirSync(target)).toEqual([]);
  });
});

test('a backup is refused inside the library, or into a folder that holds anything', async () => {
  const { library, art, draw, folder } = await rig();
  const path = await draw('a.png');
  await expect(library.upkeep.backUp(join(folder, 'copy'))).rejects.toThrow('inside the library');
  await expect(library.upkeep.backUp(art)).rejects.toThrow('not empty');
  expect(existsSync(path)).toBe(true);
});

test('of two backups to one folder, one is whole and the other is refused', async () => {
  const { library, art } = await rig();
  await library.importer.run(await savePictures(art, 100, 8));
  const target = temporaryFolder();
  const results = await Promise.all([1, 2].map(() => cli('backup', target, '--library', library.folder)));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1]);
  expect(audit(target).assets).toHaveLength(100);
});

test('what an interrupted backup left does not block the next', async () => {
  const { library, draw } = await rig();
  await library.importer.run([await draw('a.png')]);
  const target = temporaryFolder();
  for (const name of [
    'artkiln.new',
    'artkiln.new-journal',
    'blobs/0/half',
    `.artkiln-${randomUUID()}`,
    '.artkiln-lock',
  ])
    save(join(target, name), '');
  await library.upkeep.backUp(target);
  expect([readdirSync(target).sort(), audit(target).assets.length]).toEqual([['artkiln.db', 'blobs'], 1]);
});

test('opening a backup as the app does watches nothing and changes nothing, until that is asked for', async () => {
  const { library, art, draw } = await rig();
  await draw('a.png');
  await library.watching.follow(art, { remember: true });
  await library.workThrough();
  const { folder } = await library.upkeep.backUp(temporaryFolder());
  await draw('later.png');
  const before = contentsOf(folder);
  const backup = await openLibrary({ folder });
  await Promise.all([backup.workThrough(), backup.importer.resume(), backup.watching.followRemembered()]);
  expect(await backup.watching.remembered()).toMatchObject([{ state: 'paused' }]);
  await backup.close();
  expect(contentsOf(folder)).toEqual(before);
});
