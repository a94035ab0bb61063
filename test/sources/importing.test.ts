import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isWindows } from '../support/faults/processes.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, cli, contentsOf, importAll, openLibrary, temporaryFolder } from '../support/library.ts';
import { folderOf, game, namesIn } from './folders.ts';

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

describe('names', () => {
  test('importing a parent folder renames no export, and joins the trees', async () => {
    const { home, art, library } = await game('a.png');
    await importAll(library, [art, save(join(home, 'ui/alone.png'), await picture(8, 8, 3))]);
    const out = temporaryFolder();
    await library.export(out);
    const before = contentsOf(out);
    await importAll(library, [home]);
    await library.export(out);
    expect(contentsOf(out)).toEqual(before);
    expect(library.catalogue.folders().map(({ path }) => path)).toEqual(['game/art', 'game/ui']);
    expect((await cli('export', out, '--only', 'art', '--library', library.folder)).status).toBe(0);
  });

  test('two folders with one name stay apart, and a watched subfolder shows its assets', async () => {
    const [{ art, library }, other] = [await game('a.png', 'sub/b.png'), await game('z.png', 'a.png')];
    await library.importer.run([art, other.art]);
    expect(namesIn(library, { folder: 'art~2' })).toEqual(['art~2/a.png', 'art~2/z.png']);
    await library.watching.follow(join(art, 'sub'), { remember: true });
    const [{ folder }] = await library.watching.remembered();
    expect(namesIn(library, { folder })).toEqual(['art/sub/b.png']);
  });

  test("clutter is told by kind, and only an export that is untouched is Artkiln's own", async () => {
    const { art, library } = await game('robot.part/arm.png', 'sessions/b.png', '$RECYCLE.BIN/c.png');
    await importAll(library, [art]);
    await library.export(join(art, 'out'));
    save(join(art, 'out/art/sessions/b.png-24.webp'), await picture(9, 9));
    await library.importer.run([art]);
    expect(namesIn(library)).toEqual([
      'art/out/art/sessions/b.png-24.webp',
      'art/robot.part/arm.png',
      'art/sessions/b.png',
    ]);
  });

  test.runIf(process.platform === 'linux')('a name that is not UTF-8 fails the import, and says why', async () => {
    const { art, library } = await game('a.png');
    mkdirSync(Buffer.from(`${art}/d\xe9cor`, 'latin1'));
    writeFileSync(Buffer.from(`${art}/caf\xe9.png`, 'latin1'), await picture(8, 8));
    const { status, stderr } = await cli('import', art, '--library', library.folder);
    expect([status, stderr.match(/not valid UTF-8/g).length]).toEqual([1, 2]);
  });
});
