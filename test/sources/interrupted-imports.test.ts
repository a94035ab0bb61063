import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { until } from '../support/faults/processes.ts';
import { savePictures } from '../support/images.ts';
import { cli, openLibrary, temporaryFolder } from '../support/library.ts';
import { game } from './folders.ts';

test('a cancelled import keeps what it had stored', async () => {
  const folder = temporaryFolder();
  await savePictures(folder, 100);
  const library = await openLibrary();
  library.on('change', () => library.counts().pending > 0 && void library.importer.cancel());
  const { cancelled, added } = await library.importer.run([folder]);
  expect(cancelled && added > 0 && added < 100).toBe(true);
  expect(library.counts().pending).toBe(added);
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
