import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { databaseIn, inDatabase } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { cli } from '../support/library.ts';

async function closedLibrary() {
  const { library, draw, folder, open } = await rig();
  const path = await draw('a.png');
  await library.importer.run([path]);
  await library.close();
  return { folder, open, path, database: databaseIn(folder) };
}

test('a database from a newer Artkiln is refused and left as it is', async () => {
  const { folder, open, database } = await closedLibrary();
  inDatabase(folder, (db) => db.pragma('user_version = 999'), { readonly: false });
  const before = readFileSync(database);
  await expect(open()).rejects.toThrow('newer Artkiln');
  expect(readFileSync(database).equals(before)).toBe(true);
});

test.for([
  ['emptied', (bytes) => bytes.subarray(0, 0)],
  ['cut to one byte', (bytes) => bytes.subarray(0, 1)],
  ['cut in half', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten', (bytes) => bytes.fill('x')],
  ['zeroed after its first page', (bytes) => bytes.fill(0, 4096)],
])('a database that was %s is reported and never replaced', async ([, spoil]) => {
  const { folder, path, database } = await closedLibrary();
  const spoiled = spoil(readFileSync(database));
  writeFileSync(database, spoiled);
  const result = await cli('import', path, '--library', folder);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('database is damaged') });
  expect(readFileSync(database).equals(spoiled)).toBe(true);
});

test('damage deep in the database is found by verify, and no clean-up acts on it', async () => {
  const { folder, database } = await closedLibrary();
  const page = inDatabase(folder, (db) =>
    db.prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'originals'`).pluck().get(),
  );
  writeFileSync(database, readFileSync(database).fill(0, (page - 1) * 4096, page * 4096));
  for (const command of ['verify', 'clean']) {
    const result = await cli(command, '--library', folder);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('database is damaged') });
  }
});

test('a missing database beside stored files is not replaced by an empty one', async () => {
  const { open, database } = await closedLibrary();
  rmSync(database);
  await expect(open()).rejects.toThrow('is missing');
  expect(existsSync(database)).toBe(false);
});
