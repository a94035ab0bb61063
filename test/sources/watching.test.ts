import fs, { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import watcher from '@parcel/watcher';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { isWindows, until } from '../support/faults/processes.ts';
import { mount } from '../support/faults/storage.ts';
import { picture, save, savePictures } from '../support/images.ts';
import { assetsIn, openLibrary, temporaryFolder } from '../support/library.ts';
import { folderOf, game, missingIn, namesIn, watched } from './folders.ts';

describe('a watched folder', () => {
  const settled = (library, check) => expect.poll(() => assetsIn(library), { timeout: 30_000 }).toMatchObject(check);
  async function watching(folder, options) {
    const library = await openLibrary(options);
    library.start();
    await library.watching.follow(folder, { remember: true });
    return library;
  }

  test('turns a save by rename, and a slow copy, into one done asset each', async () => {
    const folder = await folderOf('door.png');
    const library = await watching(folder);
    writeFileSync(join(folder, 'ps1A2B.tmp'), await picture(300, 200));
    rmSync(join(folder, 'door.png'));
    renameSync(join(folder, 'ps1A2B.tmp'), join(folder, 'door.png'));
    const slow = await picture(500, 400);
    mkdirSync(join(folder, 'new'));
    for (let part = 0; part < 5; part++) {
      appendFileSync(
        join(folder, 'new/slow.png'),
        slow.subarray(Math.floor((slow.length * part) / 5), Math.floor((slow.length * (part + 1)) / 5)),
      );
      await setTimeout(300);
    }
    await settled(library, [
      { name: 'props/door.png', status: 'done', facts: { width: 300 } },
      { name: 'props/new/slow.png', status: 'done', facts: { width: 500 } },
    ]);
  });

  test('finds what changed while closed, keeps what was deleted, and leaves the trash alone', async () => {
    const folder = await folderOf('changed.png', 'deleted.png', 'trashed.png');
    const before = await watching(folder);
    await before.edits.setTrashed(before.catalogue.ids({ search: 'trashed' }), true);
    await before.close();
    save(join(folder, 'changed.png'), await picture(70, 70));
    save(join(folder, 'trashed.png'), readFileSync(join(folder, 'trashed.png')));
    rmSync(join(folder, 'deleted.png'));
    const after = await openLibrary({ folder: before.folder });
    await after.watching.followRemembered();
    await after.workThrough();
    expect(assetsIn(after)).toMatchObject([{ facts: { width: 70 } }, { name: 'props/deleted.png', status: 'done' }]);
  });

  test("never imports the library's own files or its exports", async () => {
    const folder = await folderOf('door.png');
    const library = await watching(folder, { folder: join(folder, 'library') });
    await library.workThrough();
    await library.export(join(folder, 'out'), { originals: true });
    await library.export(folder);
    save(join(folder, 'later.png'), await picture(20, 20, 5));
    await settled(library, [{ name: 'props/door.png' }, { name: 'props/later.png' }]);
    expect(await library.importer.run([folder])).toMatchObject({ added: 0, unchanged: 2 });
  });
});

describe('watching', () => {
  test.skipIf(isWindows)('sees saves and deletes under a linked folder, and behind a linked file', async () => {
    const [{ art, library }, shared] = [await game('a.png'), await game('b.png', 'c.png')];
    const target = save(join(shared.home, 'logo.png'), await picture(8, 8, 7));
    symlinkSync(shared.art, join(art, 'shared'));
    symlinkSync(target, join(art, 'logo.png'));
    await library.watching.follow(art, { remember: true });
    save(join(shared.art, 'b.png'), await picture(40, 40, 5));
    save(target, await picture(40, 40, 6));
    rmSync(join(shared.art, 'c.png'));
    await until(() => audit(library.folder).revisions.length === 6 && library.counts().missing === 1);
    renameSync(shared.art, `${shared.art}-unplugged`);
    await library.watching.rescan();
    expect(missingIn(library)).toEqual(['art/shared/c.png']);
  });

  test("says when the system's limit is reached, and goes on by comparing", async () => {
    const refusal = vi
      .spyOn(watcher, 'subscribe')
      .mockRejectedValue(new Error("inotify_add_watch on '/art' failed: No space left on device"));
    onTestFinished(() => refusal.mockRestore());
    const { art, library } = await game('a.png');
    const problems = [];
    library.on('watchProblem', (text) => problems.push(text));
    await library.watching.follow(art, { remember: true });
    save(join(art, 'b.png'), await picture(8, 8, 5));
    await until(() => namesIn(library).length === 2);
    expect(problems).toEqual([expect.stringContaining('max_user_watches')]);
    expect(await library.watching.remembered()).toMatchObject([{ state: 'polled' }]);
  });
});

describe('a source is missing', () => {
  test('when an imported folder inside a watched one is deleted, but not when its drive is away', async () => {
    const { art, library } = await game('a.png', 'deleted/b.png', 'usb/c.png');
    await library.importer.run([join(art, 'deleted'), join(art, 'usb')]);
    await library.watching.follow(art, { remember: true });
    const db = new Database(databaseIn(library.folder));
    db.exec(`UPDATE roots SET device = 'another' WHERE name = 'usb'`).close();
    for (const path of ['deleted', 'usb/c.png']) rmSync(join(art, path), { recursive: true });
    await library.watching.rescan();
    expect(missingIn(library)).toEqual(['deleted/b.png']);
  });

  test('once it is deleted from a watched folder: it leaves the export, keeps its original, and can return', async () => {
    const { art, library } = await watched('a.png', 'b.png');
    const [out, bytes] = [temporaryFolder(), readFileSync(join(art, 'a.png'))];
    await library.export(out);
    rmSync(join(art, 'a.png'));
    await until(() => library.counts().missing === 1);
    expect(missingIn(library)).toEqual(['art/a.png']);
    expect(await library.export(out)).toMatchObject({ removed: 1, unchanged: 1 });
    await library.upkeep.pruneRevisions();
    expect(audit(library.folder).revisions).toHaveLength(2);
    save(join(art, 'a.png'), bytes);
    await until(() => library.counts().missing === 0);
    expect(await library.export(out)).toMatchObject({ written: 1 });
  });

  test('never by a one-off import, a folder that has gone, or one that cannot be read', async () => {
    const { art, library } = await game('a.png', 'locked/b.png');
    await library.importer.run([art]);
    rmSync(join(art, 'locked/b.png'));
    await library.importer.run([art]);
    intercept(fs.promises, 'readdir', (readdir, path, options) =>
      path.endsWith('locked')
        ? Promise.reject(Object.assign(new Error('denied'), { code: 'EACCES' }))
        : readdir(path, options),
    );
    await library.watching.follow(art, { remember: true });
    renameSync(art, `${art}-away`);
    await library.watching.rescan();
    expect([missingIn(library), (await library.watching.remembered())[0].state]).toEqual([[], 'away']);
  });

  test('never by an unplugged drive that leaves its mount point', async (context) => {
    const drive = temporaryFolder();
    const unplug = mount(context, drive, '-t', 'tmpfs', 'tmpfs');
    await savePictures(drive, 2);
    const library = await openLibrary();
    await library.watching.follow(drive, { remember: true });
    unplug();
    await library.watching.rescan();
    expect([namesIn(library).length, missingIn(library)]).toEqual([2, []]);
  });
});
