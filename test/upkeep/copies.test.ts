import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs, { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { isWindows, until } from '../support/faults/processes.ts';
import { rig } from '../support/faults/rig.ts';
import { mount, saveHeavy, smallDisk } from '../support/faults/storage.ts';
import { picture, save, savePictures } from '../support/images.ts';
import { cli, contentsOf, importAll, openLibrary, startCli, temporaryFolder } from '../support/library.ts';
import { builtCli } from '../support/paths.ts';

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

test('an idle portable library is whole in its one file, which opens under any name and claims nothing around it', async () => {
  const { library, art } = await rig({ storage: 'db' });
  await importAll(library, await savePictures(art, 5));
  await setTimeout(100);
  const desktop = temporaryFolder();
  const file = join(desktop, 'My game (copy).db');
  await expect
    .poll(
      async () => (
        cpSync(databaseIn(library.folder), file),
        (await cli('status', '--json', '--library', file)).json().done
      ),
    )
    .toBe(5);
  save(join(desktop, 'sessions/art.png'), await picture(8, 8, 77));
  const run = (...args) => cli(...args, '--json', '--library', file);
  expect((await run('import', desktop)).json()).toMatchObject({ added: 1, done: 6 });
  expect((await run('backup', join(desktop, 'backup'))).status).toBe(0);
  expect((await run('verify')).json().damage).toEqual([]);
  expect(readdirSync(desktop).sort()).toEqual(['My game (copy).db', 'backup', 'sessions']);
});

describe.skipIf(isWindows).for(storageModes)('in %s mode', (storage) => {
  async function expectToGetOut(folder) {
    const [out, backup] = [temporaryFolder(), temporaryFolder()];
    expect(await cli('export', out, '--originals', '--library', folder)).toMatchObject({
      status: 0,
      stdout: '6 written\n',
    });
    expect(await cli('backup', backup, '--library', folder)).toMatchObject({ status: 0, stderr: '' });
    expect(audit(backup).assets).toHaveLength(3);
  }

  test('export and backup work from a full disk, open or closed', async (context) => {
    const { folder, fill } = smallDisk(context);
    const { library, art } = await rig({ storage, folder });
    await importAll(library, await savePictures(art, 3));
    const clear = fill();
    expect(await library.upkeep.backUp(temporaryFolder())).toMatchObject({ damaged: 0 });
    clear();
    await library.close();
    fill();
    await expectToGetOut(folder);
  });

  test('export and backup work from a read-only drive', async (context) => {
    const { library, art, folder } = await rig({ storage });
    await importAll(library, await savePictures(art, 3));
    await library.close();
    mount(context, folder, '--bind', '-o', 'ro', folder);
    await expectToGetOut(folder);
  });

  test('a file too large for the disk does not stop the small ones around it', async (context) => {
    const { library, art, draw } = await rig({ storage, folder: smallDisk(context).folder });
    await Promise.all([draw('a.png'), saveHeavy(join(art, 'b.png'), 60), draw('c.png'), draw('d.png')]);
    library.start();
    expect(await library.importer.run([art])).toMatchObject({ added: 3, failed: [{ path: join(art, 'b.png') }] });
    await library.workThrough();
    expect(library.activity()).toMatchObject({ done: 3, stall: null });
  });
});

test.runIf(process.platform === 'linux')(
  'a library on a network drive is refused, but can still be exported from',
  async () => {
    const { library, draw, folder } = await rig();
    await importAll(library, [await draw('a.png')]);
    await library.close();
    const NFS = 0x6969;
    intercept(fs, 'statfsSync', (statfs, path) => ({ ...statfs(path), type: NFS }));
    for (const place of [folder, temporaryFolder()])
      await expect(openLibrary({ folder: place })).rejects.toThrow('network drive');
    expect(await (await openLibrary({ folder, onlyToRead: true })).export(temporaryFolder())).toMatchObject({
      written: 1,
    });
  },
);

test.skipIf(isWindows)('a failed import exits with 1 although its reader has gone', () => {
  const folder = temporaryFolder();
  const words = [
    process.execPath,
    builtCli,
    'import',
    save(join(folder, 'bad.png'), 'words'),
    '--library',
    join(folder, 'library'),
  ];
  expect(spawnSync('bash', ['-o', 'pipefail', '-c', '"$@" 2>&1 | true', '-', ...words]).status).toBe(1);
});

test('behind a suspended writer, a command says that it waits, and an open library goes on answering', async () => {
  const { library, draw, folder } = await rig();
  const { ids } = await library.importer.run([await draw('a.png')]);
  const suspended = new Database(databaseIn(folder)).exec('BEGIN IMMEDIATE');
  const { output, ended } = startCli(['run', '--library', folder]);
  // This thread holds the lock, so a write that blocked it could never end.
  const editing = library.edits.setRole(ids, 'data');
  await until(() => output.stderr.includes('keeping the library locked') && library.activity().waitingFor);
  expect(library.catalogue.detail(ids[0]).roleOverride).toBe(null);
  suspended.close();
  expect([await editing, (await ended).status]).toEqual([ids, 0]);
});
