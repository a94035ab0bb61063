import fs, { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import watcher from '@parcel/watcher';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Intake } from '../../electron/library/sources/intake.ts';
import { Roots as RootTable } from '../../electron/library/store/roots.ts';
import { describeImport } from '../../shared/words.ts';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { isWindows, until } from '../support/faults/processes.ts';
import { damage, mount } from '../support/faults/storage.ts';
import { tga } from '../support/format-writers.ts';
import { paint, picture, save, savePictures } from '../support/images.ts';
import { assetsIn, cli, contentsOf, importAll, openLibrary, startCli, temporaryFolder } from '../support/library.ts';

const namesIn = (library, query = {}) => library.catalogue.byIds(library.catalogue.ids(query)).map(({ name }) => name);
const missingIn = (library) => namesIn(library, { shelf: 'missing' });

async function game(...names) {
  const home = join(temporaryFolder(), 'game');
  for (const [seed, name] of names.entries()) save(join(home, 'art', name), await picture(24, 24, seed));
  return { home, art: join(home, 'art'), library: await openLibrary({ folder: join(home, '.artkiln') }) };
}

async function watched(...names) {
  const made = await game(...names);
  await made.library.watching.follow(made.art, { remember: true });
  await made.library.workThrough();
  return made;
}

describe('a checkout', () => {
  test.for([
    ['moved', renameSync],
    ['copied', (from, to) => cpSync(from, to, { recursive: true })],
  ])('that is %s with its library gives a revision, and exports it under the real name', async ([, transport]) => {
    const { home, art, library } = await game('hero.png');
    await importAll(library, [art]);
    await library.close();
    const there = join(temporaryFolder(), 'elsewhere');
    transport(home, there);
    save(join(there, 'art/hero.png'), await picture(30, 30, 5));
    const run = (...args) => startCli([...args, '--library', '.artkiln', '--json'], { cwd: there }).ended;
    expect((await run('import', 'art')).json()).toMatchObject({ added: 0, updated: 1 });
    await run('export', 'out');
    expect(Object.keys(contentsOf(join(there, 'out')))).toEqual(['art', 'art/hero.png-30.webp', 'manifest.json']);
  });

  test('whose art alone has moved and been renamed is followed, edited files too, and so is its watch', async () => {
    const { home, art, library } = await watched('a.png', 'b.png');
    const ids = library.catalogue.ids({});
    renameSync(art, join(home, 'textures'));
    save(join(home, 'textures/b.png'), await picture(30, 30, 7));
    await library.importer.run([join(home, 'textures')]);
    expect([library.catalogue.ids({}), namesIn(library)]).toEqual([ids, ['textures/a.png', 'textures/b.png']]);
    expect(await library.watching.remembered()).toMatchObject([{ path: join(home, 'textures') }]);
  });

  test('whose library alone has moved does not take a stranger beside it for its art', async () => {
    const { art, library } = await watched('a.png');
    await library.close();
    const there = temporaryFolder();
    save(join(there, 'art/unrelated.png'), await picture(8, 8));
    renameSync(library.folder, join(there, '.artkiln'));
    const moved = await openLibrary({ folder: join(there, '.artkiln') });
    await moved.watching.followRemembered();
    expect([namesIn(moved), (await moved.watching.remembered())[0].path]).toEqual([['art/a.png'], art]);
  });
});

describe('a folder is not mistaken for another', () => {
  test.for([
    ['other files', ['a.png'], 'private.png'],
    ['a file of the same name', ['a.png'], 'a.png'],
    ['files, where its own had none', [], 'private.png'],
  ])('by a library that has moved out into one with %s', async ([, names, stranger]) => {
    const { home, art, library: unused } = await game(...names);
    await unused.close();
    const library = await openLibrary({ folder: join(art, 'lib') });
    await library.watching.follow(art, { remember: true });
    await library.close();
    save(join(home, stranger), await picture(8, 8, 9));
    renameSync(join(art, 'lib'), join(home, 'lib'));
    renameSync(art, join(temporaryFolder(), 'archived'));
    const moved = await openLibrary({ folder: join(home, 'lib') });
    await moved.watching.followRemembered();
    expect(await moved.watching.remembered()).toMatchObject([{ path: art, state: 'away' }]);
    expect(audit(moved.folder).revisions).toHaveLength(names.length);
  });

  test('by its name and the names of its files', async () => {
    const [{ art, library }, other] = [await game('a.png', 'b.png'), await game('x.png', 'y.png', 'a.png', 'b.png')];
    await library.importer.run([art]);
    rmSync(art, { recursive: true });
    for (const name of ['x.png', 'y.png']) rmSync(join(other.art, name));
    expect(await library.importer.run([other.art])).toMatchObject({ added: 2, updated: 0 });
    expect(namesIn(library, { folder: 'art~2' })).toHaveLength(2);
  });

  test('by an old draft of a file whose drive is away', async () => {
    const { home, art, library } = await game('hero.png');
    const draft = save(join(home, 'archive/first_draft.png'), readFileSync(join(art, 'hero.png')));
    await library.importer.run([art]);
    const [hero] = await importAll(library, [save(join(art, 'hero.png'), await picture(30, 30, 4))]);
    renameSync(art, `${art}.away`);
    expect(await library.importer.run([draft])).toMatchObject({ added: 1, moved: 0 });
    expect(library.catalogue.detail(hero.id)).toMatchObject({ name: 'art/hero.png', sha256: hero.sha256 });
  });

  test('but is known by the files of the roots inside it', async () => {
    const [{ home, art, library: unused }, library] = [await game('a.png', 'b.png'), await openLibrary()];
    await unused.close();
    await library.importer.run([art]);
    await library.importer.run([home]);
    renameSync(home, `${home}2`);
    save(join(`${home}2`, 'art/a.png'), await picture(30, 30, 4));
    expect(await library.importer.run([`${home}2`])).toMatchObject({ added: 0, moved: 0, updated: 1 });
    expect(assetsIn(library).map(({ exportName }) => exportName)).toEqual(['art/a.png', 'art/b.png']);
  });

  test('and many at once cost no more looks at the roots than a few', async () => {
    const looksFor = async (count) => {
      const names = Array.from({ length: count }, (_, n) => `${n}/a.png`);
      const { art, library } = await game(...names);
      const listing = vi.spyOn(RootTable.prototype, 'all');
      const commits = vi.spyOn(Intake.prototype, 'take');
      await library.importer.run(names.map((name) => join(art, name, '..')));
      const looks = listing.mock.calls.length - commits.mock.calls.length;
      for (const spy of [listing, commits]) spy.mockRestore();
      return looks;
    };
    expect(await looksFor(30)).toBe(await looksFor(2));
  });
});

describe('a rename', () => {
  test('onto a name that another has just given up is followed, however long the chain', async () => {
    const { art, library } = await game('f1.png', 'f2.png', 'f3.png', 'f4.png');
    const { ids } = await library.importer.run([art]);
    for (const n of [4, 3, 2, 1]) renameSync(join(art, `f${n}.png`), join(art, `f${n + 1}.png`));
    expect(await library.importer.run([art])).toMatchObject({ moved: 4, added: 0, updated: 0, ids });
    expect(namesIn(library)).toEqual([2, 3, 4, 5].map((n) => `art/f${n}.png`));
    expect(audit(library.folder).revisions).toHaveLength(4);
  });

  test('is not seen in a copy that was kept before an edit', async () => {
    const { art, library } = await game('hero.png');
    const [{ id }] = await importAll(library, [art]);
    cpSync(join(art, 'hero.png'), join(art, 'old.png'));
    save(join(art, 'hero.png'), await picture(30, 30, 4));
    expect(await library.importer.run([art])).toMatchObject({ added: 1, updated: 1 });
    expect(library.catalogue.detail(id).name).toBe('art/hero.png');
  });

  test('is followed when the folder is imported again, with its role and history, and encodes nothing', async () => {
    const { art, library } = await game('a.png', 'twins/one.png');
    cpSync(join(art, 'twins/one.png'), join(art, 'twins/two.png'));
    const [a, one, two] = await importAll(library, [art]);
    await library.workThrough(await library.edits.setRole([a.id], 'data'));
    const { attempts } = audit(library.folder);
    renameSync(join(art, 'a.png'), join(art, 'knight.png'));
    renameSync(join(art, 'twins'), join(art, 'pair'));
    expect(await library.importer.run([art])).toMatchObject({ moved: 3, added: 0, ids: [a.id, one.id, two.id] });
    expect(assetsIn(library)).toMatchObject([
      { name: 'art/knight.png', role: 'data', status: 'done' },
      { exportName: 'art/pair/one.png' },
      {},
    ]);
    expect(audit(library.folder).attempts).toEqual(attempts);
  });

  test('a week of renames, edits and a branch switch in a watched folder leaves as many assets as files', async () => {
    const { art, library } = await watched('hero.png', 'wall.png');
    const [first, ids] = [readFileSync(join(art, 'hero.png')), library.catalogue.ids({})];
    renameSync(join(art, 'hero.png'), join(art, 'knight.png'));
    mkdirSync(join(art, 'new/deep'), { recursive: true });
    renameSync(join(art, 'wall.png'), join(art, 'new/deep/wall.png'));
    await until(() => namesIn(library).join() === 'art/knight.png,art/new/deep/wall.png');
    save(join(art, 'knight.png'), await picture(40, 40, 8));
    save(join(art, 'new/deep/wall.png'), await picture(40, 40, 9));
    await until(() => assetsIn(library).every(({ facts }) => facts.width === 40));
    rmSync(join(art, 'knight.png'));
    save(join(art, 'hero.png'), first);
    await until(() => namesIn(library)[0] === 'art/hero.png');
    expect([library.catalogue.ids({}), missingIn(library)]).toEqual([ids, []]);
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

describe('a folder dropped again', () => {
  test('leaves a replaced or restored revision, which only the file itself takes over from', async () => {
    const { home, art, library } = await game('a.png', 'b.png');
    const [a, b] = await importAll(library, [art]);
    await library.edits.replaceSource(a.id, save(join(home, 'other.png'), await picture(30, 30, 4)));
    await library.workThrough();
    await library.upkeep.pruneRevisions();
    await importAll(library, [save(join(art, 'b.png'), await picture(30, 30, 5))]);
    await library.edits.restoreRevision(b.id, b.sha256);
    expect(await library.importer.run([art])).toMatchObject({ unchanged: 2, updated: 0 });
    expect(await importAll(library, [join(art, 'a.png')])).toMatchObject([{ sha256: a.sha256 }]);
  });

  test('says what it put back from the trash', async () => {
    const { art, library } = await game('a.png', 'b.png');
    const [{ id }] = await importAll(library, [art]);
    await library.edits.setTrashed([id], true);
    const summary = await library.importer.run([art]);
    expect([summary.updated, describeImport(summary)]).toEqual([
      1,
      '1 put back from the trash, 1 already in the library',
    ]);
  });
});

describe('a file dropped by hand', () => {
  test('becomes current again, even after its revision was deleted', async () => {
    const { art, library } = await game('a.png');
    const [v1] = await importAll(library, [art]);
    const [v2] = await importAll(library, [save(join(art, 'a.png'), await picture(30, 30, 4))]);
    await library.edits.restoreRevision(v1.id, v1.sha256);
    await library.upkeep.pruneRevisions();
    expect(await importAll(library, [art])).toMatchObject([{ sha256: v2.sha256, status: 'done' }]);
  });

  test.for(['missing', 'altered'])('mends an original that is %s', async (fault) => {
    const { art, library } = await game('a.png');
    const [{ sha256 }] = await importAll(library, [art]);
    damage(library.folder, sha256, fault);
    await library.importer.run([join(art, 'a.png')]);
    expect((await library.upkeep.verify(false)).damage).toEqual([]);
  });

  test('of another format is read, and exported, as what it is', async () => {
    const { art, home, library } = await game();
    const [{ id }] = await importAll(library, [save(join(art, 'a.ktx'), 'KTX, by its name')]);
    await library.edits.replaceSource(id, save(join(home, 'b.tga'), tga(paint(8, 8, () => [1, 2, 3, 255]))));
    await library.workThrough();
    await library.export(join(home, 'out'), { originals: true });
    expect(Object.keys(contentsOf(join(home, 'out')))).toEqual(['a.ktx-8.webp', 'a.ktx.tga', 'manifest.json']);
  });
});

test("deleting old revisions keeps a broken asset's last good one, and its variants", async () => {
  const { art, library } = await game('a.png');
  await importAll(library, [art]);
  const [good] = await importAll(library, [save(join(art, 'a.png'), await picture(30, 30, 4))]);
  await importAll(library, [save(join(art, 'a.png'), 'a broken save')]);
  expect((await library.upkeep.report()).oldRevisions.count).toBe(1);
  await library.upkeep.pruneRevisions();
  expect(library.catalogue.detail(good.id)).toMatchObject({
    variants: good.variants,
    revisions: [{}, { sha256: good.sha256 }],
  });
});

describe('an import that is cut short', () => {
  async function interrupted(stop) {
    const { art, library } = await game();
    await savePictures(art, 200, 8);
    library.on('change', () => library.counts().pending > 0 && void stop(library));
    await library.importer.run([art], { role: 'data' });
    await library.close();
    expect(audit(library.folder).assets.length).toBeLessThan(200);
    await cli('run', '--library', library.folder);
    return audit(library.folder).assets;
  }

  test('by a quit is finished by the next run, with its role', async () => {
    const assets = await interrupted((library) => library.close());
    expect(assets.map(({ status, role }) => `${status} ${role}`)).toEqual(Array(200).fill('done data'));
  });

  test.for([
    ['is finished by the next run', false, ['data']],
    ['is not, if it was cancelled', true, []],
  ])('by a quit, while another program has the write lock, %s', async ([, isCancelled, roles]) => {
    const { art, library } = await game('a.png');
    const other = new Database(databaseIn(library.folder)).exec('BEGIN IMMEDIATE');
    const dropped = library.importer.run([art], { role: 'data' }).catch(() => {});
    await until(() => library.activity().waitingFor);
    if (isCancelled) void library.importer.cancel();
    await Promise.all([library.close(), dropped]);
    other.close();
    await cli('run', '--library', library.folder);
    expect(audit(library.folder).assets.map(({ role }) => role)).toEqual(roles);
  });

  test('by the user is not', async () => {
    expect((await interrupted((library) => library.importer.cancel())).length).toBeLessThan(200);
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
