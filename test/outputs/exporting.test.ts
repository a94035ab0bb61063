import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultRecipes } from '../../shared/recipe.ts';
import { paint, picture, pngOf, save } from '../support/images.ts';
import { assetsIn, importAll, openLibrary, temporaryFolder } from '../support/library.ts';
import { manifestIn } from './manifest-in.ts';

const isLinux = process.platform === 'linux';

async function libraryOf(names, options = {}) {
  const source = join(temporaryFolder(), 'art');
  for (const [seed, name] of names.entries()) save(join(source, name), await picture(900, 45, seed));
  const library = await openLibrary(options);
  await importAll(library, [source]);
  return { library, source, out: temporaryFolder() };
}

test.each(['fs', 'db'])(
  'the manifest describes the files, and originals come back byte for byte (%s)',
  async (storage) => {
    const { library, source, out } = await libraryOf(['door/albedo.png'], { storage });
    expect(await library.export(out, { originals: true })).toMatchObject({ written: 3, failed: [] });
    const [{ name, original, variants }] = manifestIn(out);
    expect([name, ...variants.map(({ file }) => file)]).toEqual([
      'art/door/albedo.png',
      'art/door/albedo.png-900.webp',
      'art/door/albedo.png-800.webp',
    ]);
    for (const { file, sha256 } of [original, ...variants])
      expect(hash('sha256', readFileSync(join(out, file)))).toBe(sha256);
    expect(readFileSync(join(out, original.file))).toEqual(readFileSync(join(source, 'door/albedo.png')));
  },
);

test.runIf(isLinux)('names cannot collide on any system, or leave the target', async () => {
  const names = [
    'a.png',
    'a.tga',
    'A.PNG',
    'a.png-800.webp',
    'CON.png',
    'nul/x.png',
    'dot./x.png',
    '..\\..\\up.png',
    'q?<b>"#%.png',
    '絵🔥.png',
    `${'長'.repeat(83)}.png`,
    `${'長'.repeat(82)}x.png`,
  ];
  const { library, out } = await libraryOf(names);
  expect(await library.export(out, { originals: true })).toMatchObject({ written: names.length * 3, failed: [] });
  const files = manifestIn(out).flatMap(({ original, variants }) => [original, ...variants].map(({ file }) => file));
  expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(names.length * 3);
  for (const file of files) expect(file).not.toMatch(/[\\?<>":*|]|\.\/|(^|\/)(con|nul)[./]/i);
  expect(
    manifestIn(out)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(names.map((name) => `art/${name}`).sort());
});

test('a second export writes only what changed', async () => {
  const { library, source, out } = await libraryOf(['a.png', 'b.png']);
  await library.export(out);
  expect(await library.export(out)).toMatchObject({ written: 0, unchanged: 4 });
  await importAll(library, [save(join(source, 'b.png'), await picture(900, 45, 9))]);
  expect(await library.export(out)).toMatchObject({ written: 2, unchanged: 2, failed: [] });
});

test('a file that it did not write, or that was edited since, is left alone', async () => {
  const { library, out } = await libraryOf(['a.png', 'b.png', 'c.png']);
  const foreign = save(join(out, 'art/a.png-900.webp'), 'mine');
  await library.export(out);
  const edited = join(out, 'art/b.png-800.webp');
  writeFileSync(edited, 'mine');
  const { failed } = await library.export(out);
  expect(failed.map(({ path }) => path)).toEqual(['art/a.png-900.webp', 'art/b.png-800.webp']);
  expect([foreign, edited].map((path) => readFileSync(path, 'utf8'))).toEqual(['mine', 'mine']);
  expect(manifestIn(out).map(({ variants }) => variants.map(({ file }) => file))).toEqual([
    ['art/a.png-800.webp'],
    ['art/b.png-900.webp'],
    ['art/c.png-900.webp', 'art/c.png-800.webp'],
  ]);
});

test('exporting originals over their own sources never makes the sources its to overwrite', async () => {
  const { library, source } = await libraryOf(['a.png']);
  const [{ id, sha256 }] = assetsIn(library);
  await library.export(join(source, '..'), { originals: true });
  await library.edits.replaceSource(id, save(join(temporaryFolder(), 'other.png'), await picture(50, 50, 7)));
  await library.workThrough();
  await library.export(join(source, '..'), { originals: true });
  expect(hash('sha256', readFileSync(join(source, 'a.png')))).toBe(sha256);
});

test.runIf(isLinux)('a link in the target is not followed out of it', async () => {
  const { library, out } = await libraryOf(['deep/a.png']);
  const elsewhere = temporaryFolder();
  symlinkSync(elsewhere, join(out, 'art'));
  expect((await library.export(out)).failed).toHaveLength(2);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('a folder or a selection exports alone, and the trash never does', async () => {
  const { library, out } = await libraryOf(['door/a.png', 'door2/b.png', 'c.png']);
  const [c] = library.catalogue.ids({ search: 'c.png' });
  await library.export(out, { scope: { folder: 'art/door' } });
  expect([existsSync(join(out, 'art/door')), existsSync(join(out, 'art/door2'))]).toEqual([true, false]);
  expect(await library.export(out, { scope: [c] })).toMatchObject({ written: 2 });
  expect(manifestIn(out).map(({ name }) => name)).toEqual(['art/c.png', 'art/door/a.png']);
  await library.edits.setTrashed([c], true);
  await library.export(out);
  expect(manifestIn(out).map(({ name }) => name)).toEqual(['art/door/a.png', 'art/door2/b.png']);
});

test('a recipe change rebuilds only the assets that it affects, and encodes only what is new', async () => {
  const { library, source } = await libraryOf(['wide.png']);
  await importAll(library, [
    save(join(source, 'narrow.png'), await picture(100, 50, 3)),
    save(join(source, 'wall_normal.png'), await pngOf(paint(900, 8, () => [128, 128, 255]))),
  ]);
  const [before] = library.catalogue.withVariants(library.catalogue.ids({ search: 'wide' }));
  const recipe = { ...defaultRecipes.color, widths: ['original', 800, 256] };
  expect(library.edits.recipeImpact('color', recipe)).toEqual({ rebuilds: 1, undecided: 0 });
  expect(await library.edits.setRecipe('color', recipe)).toEqual([before.id]);
  await library.workThrough();
  expect(library.catalogue.detail(before.id).variants).toEqual([
    ...before.variants,
    expect.objectContaining({ width: 256 }),
  ]);
});

test('a role change rebuilds only those assets, and detection can take over again', async () => {
  const { library } = await libraryOf(['a.png', 'b.png']);
  const [a, b] = assetsIn(library);
  expect(await library.edits.setRole([a.id], 'data')).toEqual([a.id]);
  await library.workThrough();
  expect(assetsIn(library)).toMatchObject([{ role: 'data', variants: [{ lossless: true }, { lossless: true }] }, b]);
  await library.edits.setRole([a.id], null);
  await library.workThrough();
  expect(assetsIn(library)).toEqual([a, b]);
});
