import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeImport } from '../../shared/words.ts';
import { damage } from '../support/faults/storage.ts';
import { tga } from '../support/format-writers.ts';
import { paint, picture, save } from '../support/images.ts';
import { assetsIn, contentsOf, importAll, openLibrary, temporaryFolder } from '../support/library.ts';
import { game } from './folders.ts';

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
