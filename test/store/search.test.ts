import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, namesIn } from '../sources/folders.ts';
import { save } from '../support/images.ts';
import { openLibrary, temporaryFolder } from '../support/library.ts';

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
