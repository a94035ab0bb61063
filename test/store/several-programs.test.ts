import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { isWindows, until } from '../support/faults/processes.ts';
import { outcomesOf, rig } from '../support/faults/rig.ts';
import { savePictures } from '../support/images.ts';
import { cli, importAll, startCli, temporaryFolder } from '../support/library.ts';

const endings = async (runs) => (await Promise.all(runs)).map(({ status, stderr }) => status && stderr);

describe.for(storageModes)('in %s mode', (storage) => {
  test('the app and several commands share the work: nothing is derived twice, lost or locked out', async () => {
    const { library, art, folder } = await rig({ storage });
    const paths = await savePictures(art, 150, 16);
    library.start();
    const importing = [0, 30, 60].map((start) => ['import', ...paths.slice(start, start + 90)]);
    const commands = [...importing, ['run'], ['clean'], ['verify']];
    const runs = commands.map((args) => cli(...args, '--library', folder, '--workers', '1'));
    await importAll(library, paths.slice(100));
    expect(await endings(runs)).toEqual(commands.map(() => 0));
    const { assets, attempts } = audit(folder);
    expect(assets.map(({ status }) => status)).toEqual(Array(150).fill('done'));
    expect(attempts).toHaveLength(150);
  });
});

test('commands that create one library at once all use the same one', async () => {
  const folder = join(temporaryFolder(), 'library');
  const paths = await savePictures(temporaryFolder(), 6);
  const runs = paths.map((path, n) =>
    cli('import', path, '--no-wait', '--library', folder, '--storage', storageModes[n % 2]),
  );
  expect(await endings(runs)).toEqual(paths.map(() => 0));
  expect(audit(folder).assets).toHaveLength(6);
  expect((await Promise.all(runs)).filter(({ stderr }) => stderr.includes('Created'))).toHaveLength(1);
});

test("an open library hears of a command's import, and does the work", async () => {
  const { library, draw, folder } = await rig();
  let seen;
  library.on('change', () => (seen = library.counts()));
  library.start();
  await cli('import', await draw('a.png'), '--no-wait', '--library', folder);
  await until(() => seen?.done === 1);
  expect(outcomesOf(library, 1)).toEqual(['done']);
});

test.skipIf(isWindows)("a living program's claim is respected, and taken over when it dies", async () => {
  const { library, workers, draw, folder } = await rig({ rules: { 'a.png': 'hold' } });
  const { child } = startCli(['import', await draw('a.png'), '--library', folder], { env: workers.env });
  await workers.started('a.png');
  await importAll(library, [await draw('b.png')]);
  expect(outcomesOf(library, 1)).toEqual([null]);
  child.kill('SIGKILL');
  await once(child, 'exit');
  workers.obey({});
  await library.workThrough();
  expect(outcomesOf(library, 1)).toEqual(['interrupted', 'done']);
});

test.skipIf(isWindows)(
  'a program that leaves just as it is checked on is not taken for a vanished library',
  async () => {
    const { library, open, draw, folder } = await rig();
    await (await open()).importer.run([await draw('a.png')]);
    const sessions = join(folder, 'sessions');
    const [leaver] = fs.readdirSync(sessions);
    intercept(fs, 'readdirSync', (readdirSync, path, options) => {
      const names = readdirSync(path, options);
      if (path === sessions) fs.rmSync(join(sessions, leaver), { recursive: true, force: true });
      return names;
    });

    await library.workThrough();
    expect([fs.existsSync(join(sessions, leaver)), library.activity().stall]).toEqual([false, null]);
  },
);

test('behind a suspended writer, a command says that it waits, and an open library goes on answering', async () => {
  const { library, draw, folder } = await rig();
  const { ids } = await library.importer.run([await draw('a.png')]);
  const suspended = new Database(databaseIn(folder)).exec('BEGIN IMMEDIATE');
  const { output, ended } = startCli(['run', '--library', folder]);
  // This thread holds the lock, so a write that blocked it could never end.
  const editing = library.edits.setRole(ids, 'data');
  await until(() => output.stderr.includes('keeping the library locked') && library.activity().waitingFor);
  expect(library.catalogue.detail(ids[0]).roleOverride).toBe(null);
  suspended.close();
  expect([await editing, (await ended).status]).toEqual([ids, 0]);
});
