import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultRecipes } from '../../shared/recipe.ts';
import { sha256Of } from '../support/faults/audit.ts';
import { isWindows } from '../support/faults/processes.ts';
import { picture, save } from '../support/images.ts';
import { cli, contentsOf, importAll, openLibrary, temporaryFolder } from '../support/library.ts';
import { manifestIn } from './manifest-in.ts';

const filesIn = (folder) =>
  Object.entries(contentsOf(folder)).flatMap(([name, kind]) => (kind === 'folder' ? [] : name));
const narrow = { ...defaultRecipes.color, widths: [10] };

async function exported(names, { top = 'art', ...options } = {}) {
  const art = join(temporaryFolder(), top);
  for (const [seed, name] of names.entries()) save(join(art, name), await picture(40, 40, seed));
  const library = await openLibrary();
  const assets = await importAll(library, [art], { role: 'color' });
  const out = temporaryFolder();
  await library.export(out, options);
  return { library, art, out, assets };
}

test('a pending or broken asset keeps its last good files, marked out of date, until new ones replace them', async () => {
  const { library, art, out } = await exported(['a.png', 'b.png']);
  await importAll(library, [save(join(art, 'b.png'), 'a broken save')]);
  await library.close();
  const run = (...args) => cli(...args, '--library', library.folder);
  await run('recipe', 'color', '--widths', '10', '--no-wait');
  expect(await run('export', out)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/a\.png: Out of date[^]*b\.png: Out of date/),
  });
  expect(manifestIn(out)).toMatchObject([{ outOfDate: true, variants: [{ width: 40 }] }, { outOfDate: true }]);
  await run('run');
  await run('export', out);
  expect(filesIn(out)).toEqual(['art/a.png-10.webp', 'art/b.png-40.webp', 'manifest.json']);
  expect(manifestIn(out).map(({ outOfDate }) => outOfDate)).toEqual([undefined, true]);
});

test("stale files go, with their folders, but never the user's, an edited one, or a source", async () => {
  const { library, out, assets } = await exported(['edited.png', 'gone/a.png', 'meta/b.png', 'reused.png'], {
    originals: true,
  });
  save(join(out, 'art/meta/b.png-40.webp.meta'), 'a sidecar');
  writeFileSync(join(out, 'art/edited.png-40.webp'), 'repainted');
  await library.importer.run([join(out, 'art/reused.png')]);
  await library.edits.setTrashed(
    assets.map(({ id }) => id),
    true,
  );
  const { left } = await library.export(out);
  expect(left.map(({ path }) => path).sort()).toEqual(['art/edited.png-40.webp', 'art/reused.png']);
  expect(filesIn(out).filter((file) => file.startsWith('art/'))).toEqual([
    'art/edited.png-40.webp',
    'art/meta/b.png-40.webp.meta',
    'art/reused.png',
  ]);
  expect(existsSync(join(out, 'art/gone'))).toBe(false);
});

test('exporting one folder keeps the others as they were, but not what the library no longer has', async () => {
  const { library, out, assets } = await exported(['one/a.png', 'one/deleted.png', 'two/b.png']);
  await library.edits.setTrashed([assets[1].id], true);
  await library.upkeep.emptyTrash();
  await library.workThrough(await library.edits.setRecipe('color', narrow));
  await library.export(out, { scope: { folder: 'art/one' } });
  expect(filesIn(out)).toEqual(['art/one/a.png-10.webp', 'art/two/b.png-40.webp', 'manifest.json']);
  expect(manifestIn(out).map(({ name }) => name)).toEqual(['art/one/a.png', 'art/two/b.png']);
});

test("a name that another asset has taken does not keep the first one's art", async () => {
  const { library, art, out } = await exported(['hero.png']);
  renameSync(join(art, 'hero.png'), join(art, 'villain.png'));
  await importAll(library, [art]);
  await importAll(library, [save(join(art, 'hero.png'), 'a broken save')]);
  await library.export(out);
  expect(filesIn(out)).toEqual(['art/villain.png-40.webp', 'manifest.json']);
  expect(manifestIn(out).map(({ name }) => name)).toEqual(['art/villain.png']);
});

test('exporting one folder follows a rename in another, and marks what has changed there', async () => {
  const { library, art, out } = await exported(['ui/a.png', 'props/b.png', 'props/c.png', 'props/d.png'], {
    originals: true,
  });
  renameSync(join(art, 'props/b.png'), join(art, 'props/b2.png'));
  save(join(art, 'props/c.png'), await picture(50, 50, 8));
  save(join(art, 'props/new.png'), await picture(50, 50, 9));
  await importAll(library, [art]);
  await library.export(out, { scope: { folder: 'art/ui' } });
  expect(manifestIn(out).map(({ name, outOfDate }) => [name, outOfDate])).toEqual([
    ['art/props/b2.png', undefined],
    ['art/props/c.png', true],
    ['art/props/d.png', undefined],
    ['art/ui/a.png', undefined],
  ]);
  expect(filesIn(out).filter((file) => file.includes('props'))).toEqual(
    ['b2', 'c', 'd'].flatMap((name) => [`art/props/${name}.png`, `art/props/${name}.png-40.webp`]),
  );
});

test("a fresh library may replace another's file of the same name, and says so", async () => {
  const [{ out }, other] = [await exported(['a.png', 'hero.png']), await exported(['a.png', 'b.png', 'hero.png'])];
  expect(await other.library.export(out)).toMatchObject({
    failed: [],
    left: [{ path: 'art/hero.png-40.webp', reason: expect.stringContaining('Another library') }],
  });
  expect((await other.library.export(out)).left).toEqual([]);
});

test('exports that run at once, from one library or two, lose nothing of each other', async () => {
  const names = ['a', 'b', 'c'].flatMap((folder) => [1, 2, 3, 4].map((n) => `${folder}/${n}.png`));
  const [{ library }, other] = [await exported(names), await exported(['x.png'], { top: 'ui' })];
  const out = temporaryFolder();
  const parts = ['a', 'b', 'c'].map((folder) =>
    cli('export', out, '--only', `art/${folder}`, '--library', library.folder),
  );
  await Promise.all([...parts, other.library.export(out)]);
  expect(manifestIn(out)).toHaveLength(13);
  await library.workThrough(await library.edits.setRecipe('color', narrow));
  expect(await library.export(out)).toMatchObject({
    written: 12,
    removed: 12,
    failed: [],
    left: [{ reason: expect.stringContaining('1 asset of another library') }],
  });
  expect(filesIn(out)).toContain('ui/x.png-40.webp');
});

test.for([
  ['was copied without its hidden record', (out) => rmSync(join(out, '.artkiln-export.json'))],
  [
    'git turned to CRLF',
    (out) =>
      ['manifest.json', '.artkiln-export.json'].forEach((name) =>
        writeFileSync(join(out, name), readFileSync(join(out, name), 'utf8').replaceAll('\n', '\r\n')),
      ),
  ],
  [
    'a kill left drafts in',
    (out) => ['.', 'art'].forEach((folder) => save(join(out, folder, `.artkiln-${randomUUID()}`), 'half')),
  ],
  ['a power cut left an empty file in', (out) => writeFileSync(join(out, 'art/a.png-40.webp'), '')],
])('a folder that %s is brought up to date like any other', async ([, spoil]) => {
  const { library, art, out: first } = await exported(['a.png', 'b.png'], { originals: true });
  const [out, clean] = [temporaryFolder(), temporaryFolder()];
  cpSync(first, out, { recursive: true });
  spoil(out);
  await importAll(library, [
    save(join(art, 'a.png'), await picture(40, 40, 8)),
    save(join(art, 'b.png'), await picture(50, 50, 9)),
  ]);
  expect((await library.export(out, { originals: true })).failed).toEqual([]);
  await library.export(clean, { originals: true });
  expect(contentsOf(out)).toEqual(contentsOf(clean));
});

test('a manifest that was edited is left alone, and said to be', async () => {
  const { library, out } = await exported(['a.png']);
  const edited = readFileSync(join(out, 'manifest.json'), 'utf8').replace('"color"', '"mine"');
  writeFileSync(join(out, 'manifest.json'), edited);
  expect((await library.export(out)).failed).toMatchObject([
    { path: 'manifest.json', reason: expect.stringContaining('edited') },
  ]);
  expect(readFileSync(join(out, 'manifest.json'), 'utf8')).toBe(edited);
});

test.skipIf(isWindows)('no entry of a record, and no link, makes it remove a file outside its folder', async () => {
  const { library, out } = await exported(['a.png']);
  const outside = save(join(temporaryFolder(), 'precious.png'), 'precious');
  symlinkSync(join(outside, '..'), join(out, 'art/link'));
  const record = JSON.parse(readFileSync(join(out, '.artkiln-export.json'), 'utf8'));
  const [, , owner] = record.files[0];
  for (const file of [`..${outside.slice(outside.indexOf('/', 1))}`, outside, 'art/link/precious.png'])
    record.files.push([file, [sha256Of('precious')], owner]);
  writeFileSync(join(out, '.artkiln-export.json'), JSON.stringify(record));
  expect(await library.export(out)).toMatchObject({ removed: 0 });
  expect(existsSync(outside)).toBe(true);
});
