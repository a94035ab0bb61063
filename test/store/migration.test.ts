import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tryLock } from '../../electron/library/disk/file-lock.ts';
import { storageModes } from '../../shared/model.ts';
import { audit, inDatabase } from '../support/faults/audit.ts';
import { isWindows } from '../support/faults/processes.ts';
import { mount } from '../support/faults/storage.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, cli, contentsOf, openLibrary, temporaryFolder } from '../support/library.ts';
import { builtCli, root } from '../support/paths.ts';

/** A copy of a released library with its sources and its export, as if it had been made where the copy is. */
function released(storage) {
  const home = join(temporaryFolder(), 'game');
  cpSync(join(root, 'test/fixtures/format-1', storage), home, { recursive: true });
  const folder = join(home, 'library');
  const rehome = (table, column) => `UPDATE ${table} SET ${column} = replace(${column}, '/tmp/format-1', '${home}');`;
  const sql = rehome('assets', 'source_path') + rehome('revisions', 'source_path') + rehome('watched_folders', 'path');
  inDatabase(folder, (db) => db.exec(sql), { readonly: false });
  const expected = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8').replaceAll('/tmp/format-1', home));
  return { home, folder, expected, out: join(home, 'out') };
}

const versionOf = (folder) =>
  inDatabase(folder, (db) => db.pragma('user_version', { simple: true }), { readonly: false });
const withoutManifest = ({ 'manifest.json': _manifest, ...files }) => files;

function expectWhole(library, { details, recipes, games, counts }) {
  for (const { thumbnail, ...detail } of details)
    expect(library.catalogue.detail(detail.id)).toMatchObject({
      ...detail,
      thumbnail: thumbnail && { sha256: thumbnail.sha256 },
    });
  expect([library.recipes(), library.covers.games()]).toEqual([recipes, games]);
  expect(library.counts()).toMatchObject({ ...counts, oldestPendingSeconds: expect.any(Number) });
}

describe.skipIf(isWindows).for(storageModes)('a library of format 1 in %s mode', (storage) => {
  test('opens whole, and exports under the same names without encoding anything', async () => {
    const { home, folder, expected, out } = released(storage);
    const library = await openLibrary({ folder });
    expectWhole(library, expected);
    expect(await library.watching.remembered()).toMatchObject([
      { path: join(home, 'watched'), folder: 'watched', state: 'watched' },
    ]);
    expect(library.catalogue.ids({ search: 'revised' })).toHaveLength(1);
    expect((await library.upkeep.verify(false)).damage).toEqual([]);

    const before = withoutManifest(contentsOf(out));
    const summary = await library.export(out, { originals: true });
    expect(summary).toMatchObject({ failed: [], left: [], outOfDate: ['art/broken-later.png', 'art/resaved.png'] });
    const after = contentsOf(out);
    expect(Object.keys(before).filter((file) => after[file] !== before[file])).toEqual([
      'art/deleted.png',
      'art/deleted.png-24.webp',
      'art/trashed.png',
      'art/trashed.png-24.webp',
    ]);
  });

  test('keeps its variants in use until their replacements are done, and knows its sources again', async () => {
    const { home, folder, expected } = released(storage);
    const library = await openLibrary({ folder });
    const exportNames = () => assetsIn(library).map(({ id, name, exportName }) => [id, name, exportName]);
    const [names, variants] = [exportNames(), assetsIn(library).map((asset) => asset.variants)];
    library.setPaused(true);
    library.start();
    await expect.poll(() => library.counts().done).toBe(0);
    await library.upkeep.cleanUp();
    expect(assetsIn(library).map((asset) => asset.variants)).toEqual(variants);

    library.setPaused(false);
    await library.workThrough();
    const errors = assetsIn(library).flatMap(({ name, error }) => (error ? name : []));
    expect(errors).toEqual(['art/broken-later.png', 'art/words.png']);
    await library.upkeep.cleanUp();
    const oldInUse = `SELECT DISTINCT name FROM results JOIN builds b ON b.id = build JOIN assets a ON a.id = asset
      WHERE key LIKE 'format 1%' AND NOT trashed`;
    expect(inDatabase(folder, (db) => db.prepare(oldInUse).pluck().all())).toEqual(['art/broken-later.png']);
    expect(
      await library.importer.run([join(home, 'watched'), join(home, 'other/art'), join(home, 'one/alone.png')]),
    ).toMatchObject({ added: 0, unchanged: 3 });
    expect(exportNames()).toEqual(names);
    const { ids } = await library.importer.run([save(join(home, 'art/new.png'), await picture(8, 8))]);
    expect(ids[0]).toBeGreaterThan(Math.max(...expected.details.map(({ id }) => id)));
    expect(library.catalogue.detail(ids[0]).name).toBe('art/new.png');
    audit(folder, { isDefaultRecipe: false });
  });

  test('is still format 1 after a kill at any statement of its migration', async () => {
    const { folder, expected } = released(storage);
    for (let dieAt = 1; ; dieAt += 9) {
      const { signal } = spawnSync(
        process.execPath,
        ['--import', join(root, 'test/support/faults/in-migration.ts'), builtCli, 'status', '--library', folder],
        {
          env: { ...process.env, DIE_AT: String(dieAt) },
        },
      );
      if (signal !== 'SIGKILL') {
        expect(dieAt).toBeGreaterThan(50);
        break;
      }
      expect(versionOf(folder)).toBe(1);
    }
    expectWhole(await openLibrary({ folder }), expected);
  });

  test('is exported from a read-only drive, and stays format 1', async (context) => {
    const { folder } = released(storage);
    const unmount = mount(context, folder, '--bind', '-o', 'ro', folder);
    const result = await cli('export', temporaryFolder(), '--library', folder, '--json');
    unmount();
    expect([result.status, result.json().written > 10, versionOf(folder)]).toEqual([0, true, 1]);
  });
});

test.skipIf(isWindows)('a checkout that was moved before the upgrade keeps its assets', async () => {
  const { home } = released('fs');
  renameSync(home, `${home}-moved`);
  save(join(`${home}-moved`, 'art/revised.png'), await picture(50, 4, 99));
  const library = await openLibrary({ folder: join(`${home}-moved`, 'library') });
  expect(await library.importer.run([join(`${home}-moved`, 'art')])).toMatchObject({ added: 0 });
});

test.skipIf(isWindows).for([
  ['copied after', true, (from, to) => cpSync(from, to, { recursive: true })],
  ['copied before', false, (from, to) => cpSync(from, to, { recursive: true })],
  ['moved before', false, renameSync],
])('a checkout that was %s the upgrade takes its folders along', async ([, isUpgraded, transport]) => {
  const { home, folder } = released('fs');
  if (isUpgraded) await cli('status', '--library', folder);
  const there = join(temporaryFolder(), 'elsewhere');
  transport(home, there);
  save(join(there, 'art/revised.png'), await picture(50, 4, 99));
  const library = await openLibrary({ folder: join(there, 'library') });
  await library.importer.run([join(there, 'art')]);
  const revised = library.catalogue.ids({ search: 'revised' }).map((id) => library.catalogue.detail(id));
  expect(revised).toMatchObject([{ name: 'art/revised.png', sourcePath: join(there, 'art/revised.png') }]);
  expect(await library.watching.remembered()).toMatchObject([{ path: join(there, 'watched') }]);
});

test.skipIf(isWindows)('a library that never moved does not take a copy of its art for the art', async () => {
  const { home, folder } = released('fs');
  cpSync(join(home, 'watched'), join(folder, 'watched'), { recursive: true });
  const library = await openLibrary({ folder });
  await library.watching.followRemembered();
  expect(await library.watching.remembered()).toMatchObject([{ path: join(home, 'watched') }]);
});

test.skipIf(isWindows)('a library is not upgraded while a released program is running in it', async () => {
  const [{ folder }, session] = [released('fs'), randomUUID()];
  inDatabase(folder, (db) => db.prepare('INSERT INTO sessions VALUES (?)').run(session), { readonly: false });
  mkdirSync(join(folder, 'sessions', session), { recursive: true });
  const lock = tryLock(join(folder, 'sessions', session, 'lock'));
  const refused = await cli('status', '--library', folder);
  lock.release();
  expect([refused.status, refused.stderr, versionOf(folder)]).toEqual([2, expect.stringContaining('older Artkiln'), 1]);
  expect([(await cli('status', '--library', folder)).status, versionOf(folder)]).toEqual([0, 2]);
});
