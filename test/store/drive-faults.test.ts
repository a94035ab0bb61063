import fs, { existsSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { MiB } from '../../shared/numbers.ts';
import { audit } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { isWindows, until } from '../support/faults/processes.ts';
import { outcomesOf, rig, standings } from '../support/faults/rig.ts';
import { bytesUnder, mount, saveHeavy, smallDisk } from '../support/faults/storage.ts';
import { savePictures } from '../support/images.ts';
import { cli, importAll, openLibrary, temporaryFolder } from '../support/library.ts';

/** Strikes with work in flight and more waiting. `cause` returns the function that clears it. */
async function expectPauseAndResume({ waiting = 80, ...options }, words, cause) {
  const { library, workers, art, draw, folder } = await rig({ ...options, rules: { 'held.png': 'hold' } });
  await library.importer.run([await draw('held.png'), ...(await savePictures(art, waiting))]);
  const late = await draw('late.png');
  library.start();
  await workers.started('held.png');
  const clear = cause(folder);
  workers.obey({});
  expect(await until(() => library.activity().stall)).toMatch(words);
  expect(await library.importer.run([late])).toMatchObject({
    added: 0,
    failed: [{ path: late, reason: expect.stringMatching(new RegExp(`^Not stored.*${words}`)) }],
  });
  expect(library.activity().error).toBe(0);
  expect(library.activity().pending).toBeGreaterThan(0);
  clear();
  // Work in flight may land before the pause lifts.
  await until(() => library.activity().pending === 0 && !library.activity().stall);
  await importAll(library, [late]);
  expect(library.activity()).toMatchObject({ done: waiting + 2, error: 0, stall: null });
  expect(audit(folder).assets).toHaveLength(waiting + 2);
}

describe.skipIf(isWindows).for(storageModes)('in %s mode', (storage) => {
  test('a full disk pauses work, which resumes when there is room', async (context) => {
    const { folder, fill } = smallDisk(context);
    await expectPauseAndResume({ storage, folder }, 'disk is full', fill);
  });

  test('a vanished library pauses work, is not made anew, and resumes when it is back', async () => {
    await expectPauseAndResume({ storage }, 'folder is gone', (folder) => {
      renameSync(folder, `${folder}-away`);
      return () => {
        expect(existsSync(folder)).toBe(false);
        renameSync(`${folder}-away`, folder);
      };
    });
  });

  test.for([33, 60])(
    'a %i MiB file too large for the disk is not stored and leaves nothing behind',
    async (size, context) => {
      const { folder } = smallDisk(context);
      const { library, art, draw } = await rig({ storage, folder });
      library.start();
      await importAll(library, [await saveHeavy(join(art, 'first.png'), 10)]);
      // Once idle, a portable library copies its log into its file.
      await until(() => storage === 'fs' || statSync(join(folder, 'artkiln.db')).size > 10 * MiB);
      const before = bytesUnder(folder);
      const { failed } = await library.importer.run([await saveHeavy(join(art, 'huge.png'), size)]);
      expect(failed).toMatchObject([{ reason: expect.stringContaining('disk is full') }]);
      expect(bytesUnder(folder)).toBeLessThan(before + MiB);
      await until(() => !library.activity().stall);
      expect(await importAll(library, [await draw('small.png')])).toMatchObject([{ status: 'done' }]);
    },
  );

  test('a library that has filled its disk can still be emptied', async (context) => {
    const { folder } = smallDisk(context);
    const { library, art } = await rig({ storage, folder });
    for (let n = 0; (await library.importer.run([await saveHeavy(join(art, `${n}.png`), 0.2)])).added;) n++;
    await library.edits.setTrashed(library.catalogue.ids({}), true);
    expect(await library.upkeep.emptyTrash()).toBeGreaterThan(20 * MiB);
    expect(bytesUnder(folder)).toBeLessThan(2 * MiB);
  });

  test('a command on a read-only library says so and changes nothing', async (context) => {
    const { library, draw, folder } = await rig({ storage });
    await library.importer.run([await draw('a.png')]);
    await library.close();
    const unmount = mount(context, folder, '--bind', '-o', 'ro', folder);
    const { status, stderr } = await cli('run', '--library', folder);
    unmount();
    expect(status).toBe(2);
    expect(stderr).toMatch(/read-only|can be written to/);
    expect(audit(folder).builds).toMatchObject([{ status: 'pending', attempt: 0 }]);
  });
});

test('a library that turns read-only pauses work, which resumes when it can be written', async (context) => {
  // So few that each result is a new file. This mount does not stop writes to the database, which is open already.
  await expectPauseAndResume({ waiting: 6 }, 'read-only', (folder) =>
    mount(context, folder, '--bind', '-o', 'ro', folder),
  );
});

test.skipIf(isWindows)('a drive that is away only while a worker reads does not condemn the original', async () => {
  const { library, workers, draw, folder } = await rig({ rules: { 'a.png': 'hold' } });
  const importing = importAll(library, [await draw('a.png')]);
  await workers.started('a.png');
  renameSync(join(folder, 'blobs'), join(folder, 'away'));
  workers.obey({ 'a.png': 'hold-reply' });
  await until(() => workers.ends('a.png')[0]);
  renameSync(join(folder, 'away'), join(folder, 'blobs'));
  workers.obey({});
  await importing;
  expect(standings(library)).toEqual({ 'a.png': 'done' });
  expect(outcomesOf(library, 1)).toEqual(['failed', 'done']);
});

test('an import that is under way when work resumes is not cut short', async (context) => {
  const { folder, fill } = smallDisk(context);
  const { library, art, draw } = await rig({ folder });
  library.start();
  await importAll(library, [await draw('a.png')]);
  const clear = fill();
  await library.importer.run([await draw('b.png')]);
  clear();
  const failures = [];
  // One import after another, each through a temporary file, so that the moment of resuming falls inside one.
  const keepImporting = async (name) => {
    const path = await saveHeavy(join(art, name), 8.1);
    while (library.activity().stall) {
      utimesSync(path, 1, 1);
      failures.push(...(await library.importer.run([path])).failed);
    }
  };
  expect(library.activity().stall).toMatch('disk is full');
  await Promise.all(['1.png', '2.png'].map(keepImporting));
  expect(failures).toEqual([]);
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
