import {
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  appendFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { picture, save, savePictures } from '../support/images.ts';
import { assetsIn, importAll, openLibrary, temporaryFolder } from '../support/library.ts';

const namesIn = (library, query = {}) => library.catalogue.byIds(library.catalogue.ids(query)).map(({ name }) => name);
const isWindows = process.platform === 'win32';

async function folderOf(...names) {
  const folder = join(temporaryFolder(), 'props');
  for (const [seed, name] of names.entries()) save(join(folder, name), await picture(24, 24, seed));
  return folder;
}

test('a folder keeps its tree, and everything left out has a reason', async () => {
  const clutter = ['Thumbs.db', '.DS_Store', '._wall.png', 'wall.png.meta', 'wall.png.import', '.git/logo.png'];
  const folder = await folderOf('wall.png', 'door/albedo.png', 'notes.txt', ...clutter);
  const library = await openLibrary();
  const summary = await library.importer.run([folder, join(folder, 'absent.png')]);
  expect(namesIn(library)).toEqual(['props/door/albedo.png', 'props/wall.png']);
  expect(library.catalogue.folders()).toEqual([
    { path: 'props', assets: 1 },
    { path: 'props/door', assets: 1 },
  ]);
  expect(summary.skipped.map(({ reason }) => reason).sort()).toEqual([...clutter.map(() => 'Clutter'), 'Not an image']);
  expect(summary.failed).toEqual([{ path: join(folder, 'absent.png'), reason: 'No such file or folder.' }]);
});

test.skipIf(isWindows)('link loops end, and a folder is named by its own place', async () => {
  const folder = await folderOf('real/wall.png');
  symlinkSync(folder, join(folder, 'real/loop'));
  symlinkSync(join(folder, 'real'), join(folder, 'alias'));
  symlinkSync('self.png', join(folder, 'self.png'));
  const library = await openLibrary();
  const { skipped, failed } = await library.importer.run([folder]);
  expect(namesIn(library)).toEqual(['props/real/wall.png']);
  expect([skipped.length, failed.length]).toEqual([2, 1]);
});

test('formats that cannot be read, and Git LFS pointers, end as named errors', async () => {
  const folder = temporaryFolder();
  save(join(folder, 'hero.xcf'), 'gimp xcf v011\0');
  save(join(folder, 'wall.png'), `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12\n`);
  const assets = await importAll(await openLibrary(), [folder]);
  expect(assets.map(({ error }) => error.code)).toEqual(['unsupported', 'lfs-pointer']);
});

test('a file past 2 GiB is refused without being stored', async () => {
  const path = save(join(temporaryFolder(), 'huge.png'), '');
  truncateSync(path, 2 ** 31 + 1);
  const library = await openLibrary();
  expect((await library.importer.run([path])).failed).toEqual([{ path, reason: expect.stringContaining('2,040 MiB') }]);
  expect(library.counts().originalBytes).toBe(0);
});

test('new bytes at a path are a revision: old previews stay until it is done, and the old one can be restored', async () => {
  const path = save(join(temporaryFolder(), 'wall.png'), await picture(900, 90, 1));
  const library = await openLibrary();
  const [first] = await importAll(library, [path]);
  save(path, readFileSync(path));
  expect(await library.importer.run([path])).toMatchObject({ unchanged: 1, updated: 0 });

  library.setPaused(true);
  save(path, await picture(500, 50, 2));
  expect(await library.importer.run([path])).toMatchObject({ updated: 1, ids: [first.id] });
  expect(library.catalogue.detail(first.id)).toMatchObject({
    status: 'pending',
    variants: first.variants,
    thumbnail: first.thumbnail,
  });
  library.setPaused(false);
  await library.workThrough();
  expect(library.catalogue.detail(first.id)).toMatchObject({
    variants: [{ width: 500 }],
    revisions: [{}, { sha256: first.sha256 }],
  });

  await library.edits.restoreRevision(first.id, first.sha256);
  await library.workThrough();
  expect(assetsIn(library)).toEqual([first]);

  // Version control touches files without changing them, which must not undo the restore.
  save(path, readFileSync(path));
  await library.watching.follow(join(path, '..'), { remember: false });
  expect(assetsIn(library)).toMatchObject([{ sha256: first.sha256, status: 'done' }]);
});

test('two files with one name are both kept, and a file dropped alone later joins its folder', async () => {
  const [one, other] = [await folderOf('a.png'), await folderOf('b.png', 'a.png')];
  const library = await openLibrary();
  await library.importer.run([join(one, 'a.png'), join(other, 'a.png')]);
  expect(namesIn(library)).toEqual(['a.png', 'a.png']);
  await library.importer.run([one]);
  expect(assetsIn(library)).toMatchObject([
    { folder: '', exportName: 'a~2.png' },
    { folder: 'props', exportName: 'a.png' },
  ]);
  expect(namesIn(library, { search: 'props' })).toEqual(['a.png']);
});

test('a cancelled import keeps what it had stored', async () => {
  const folder = temporaryFolder();
  await savePictures(folder, 100);
  const library = await openLibrary();
  library.on('change', () => library.counts().pending > 0 && void library.importer.cancel());
  const { cancelled, added } = await library.importer.run([folder]);
  expect(cancelled && added > 0 && added < 100).toBe(true);
  expect(library.counts().pending).toBe(added);
});

test('search takes substrings, any case, CJK and punctuation as plain text', async () => {
  const names = [
    'T_Door_N.png',
    '石壁テクスチャ.png',
    'Ele\u0301phant.png',
    '100%_#1.png',
    'tile_10.png',
    'tile_2.png',
  ];
  const library = await openLibrary();
  await library.importer.run([await folderOf(...names)]);
  const found = (search) => namesIn(library, { search }).map((name) => name.slice('props/'.length));
  expect(found('oOR_n')).toEqual(['T_Door_N.png']);
  for (const search of ['壁', '石壁', 'テクスチャ']) expect(found(search)).toEqual(['石壁テクスチャ.png']);
  expect(found('ELÉPH')).toEqual(['Eléphant.png']);
  expect(found('%')).toEqual(['100%_#1.png']);
  expect(found('png tile')).toEqual(['tile_2.png', 'tile_10.png']);
  for (const search of ['"tile', 'til*', "' OR 1=1 --", 'NEAR(tile)']) expect(found(search)).toEqual([]);
});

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

test('searches and folders with over a thousand matches give the same answers as small ones', async () => {
  const folder = join(temporaryFolder(), 'big');
  for (let n = 0; n < 1100; n++) save(join(folder, n < 1050 ? 'many' : 'many2', `tile_${n}.png`), String(n));
  const { importer, catalogue } = await openLibrary();
  await importer.run([folder]);
  const counts = (query) => [catalogue.count(query), catalogue.ids(query).length];
  expect(counts({ search: 'tile' })).toEqual([1100, 1100]);
  expect(counts({ search: 'tile _109' })).toEqual([11, 11]);
  expect(counts({ folder: 'big/many' })).toEqual([1050, 1050]);
  expect(counts({ folder: 'big/many2', search: 'png', shelf: 'pending' })).toEqual([50, 50]);
  expect(catalogue.byIds(catalogue.ids({ search: 'tile' }, 9, 2))).toMatchObject([
    { name: 'big/many/tile_9.png' },
    { name: 'big/many/tile_10.png' },
  ]);
});
