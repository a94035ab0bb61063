import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Intake } from '../../electron/library/sources/intake.ts';
import { Roots as RootTable } from '../../electron/library/store/roots.ts';
import { audit } from '../support/faults/audit.ts';
import { until } from '../support/faults/processes.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, contentsOf, importAll, openLibrary, startCli, temporaryFolder } from '../support/library.ts';
import { game, missingIn, namesIn, watched } from './folders.ts';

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
