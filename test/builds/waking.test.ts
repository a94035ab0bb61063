import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { audit, databaseIn } from '../support/faults/audit.ts';
import { until } from '../support/faults/processes.ts';
import { outcomesOf, rig } from '../support/faults/rig.ts';
import { savePictures } from '../support/images.ts';
import { openLibrary, temporaryFolder } from '../support/library.ts';

test('114 files with no worker count 50 drops, which survive a restart', async () => {
  const { library, open, art } = await rig();
  await library.importer.run(await savePictures(art, 114, 8));
  expect(library.counts().queueDrops).toBe(50);
  await library.close();
  expect((await open()).counts().queueDrops).toBe(50);
});

test("counting a drop waits for another program's lock without blocking, and is saved once that is free", async () => {
  const { library, folder, open, art } = await rig();
  const paths = await savePictures(art, 80, 8);
  const onlooker = await open();
  const { ids } = await library.importer.run(paths);
  await until(() => onlooker.counts().queueDrops === 16);
  // The change commits at once. This thread then takes the lock before its drops are saved, and keeps it.
  const changing = library.edits.setRole(ids, 'data');
  const other = new Database(databaseIn(folder)).exec('BEGIN IMMEDIATE');
  await changing;
  await until(() => library.activity().waitingFor);
  const { queueDrops } = library.counts();
  expect([queueDrops > 16, onlooker.counts().queueDrops]).toEqual([true, 16]);
  other.close();
  await until(() => onlooker.counts().queueDrops === queueDrops);
  expect(library.activity()).toMatchObject({ stall: null, waitingFor: null });
});

test('duplicate wake-ups build once', async () => {
  const { library, workers, draw } = await rig({ rules: { 'a.png': 'hold' } });
  const wakeAgain = () => library.edits.hurry([1, 1, 1]);
  await library.importer.run([await draw('a.png')]);
  wakeAgain();
  library.start();
  await workers.started('a.png');
  wakeAgain();
  workers.obey({});
  await library.workThrough();
  // Anything woken before this one has had its turn by the time this is done.
  await library.importer.run([await draw('b.png')]);
  await library.workThrough();
  expect(outcomesOf(library, 1)).toEqual(['done']);
  expect(workers.starts('a.png')).toHaveLength(1);
});

test('1,000 pending rows drain in one launch', async () => {
  const first = await openLibrary();
  await first.importer.run(await savePictures(temporaryFolder(), 1000, 8));
  await first.close();
  const library = await openLibrary({ folder: first.folder });
  expect(library.counts().pending).toBe(1000);
  await library.workThrough();
  expect(library.counts()).toMatchObject({ done: 1000, error: 0 });
  expect(audit(library.folder).attempts).toHaveLength(1000);
});

test('a live import that overflows the queue drains without a restart', async () => {
  const { library, workers, art } = await rig({ workers: 1, rules: { startUpMs: 500 } });
  await savePictures(art, 300, 8);
  library.start();
  await library.importer.run([art]);
  await library.workThrough();
  expect(library.counts()).toMatchObject({ done: 300, error: 0 });
  expect(library.counts().queueDrops).toBeGreaterThan(0);
  expect(workers.starts()).toHaveLength(300);
});

test('a fresh drop goes ahead of the backlog, which runs oldest first', async () => {
  const { library: first, open, workers, art, draw } = await rig({ workers: 1 });
  const backlog = Array.from({ length: 60 }, (_, n) => `picture_${n}.png`);
  await first.importer.run(await savePictures(join(art, 'old'), backlog.length, 8));
  await first.close();
  workers.obey(Object.fromEntries(backlog.map((name) => [name, 'hold'])));
  const library = await open();
  library.start();
  await workers.started(backlog[0]);
  await library.workThrough((await library.importer.run([await draw('fresh.png')])).ids);
  expect(library.counts()).toMatchObject({ done: 1, pending: 60 });
  workers.obey({});
  await library.workThrough();
  expect(workers.starts().flatMap(({ name }) => (name === 'fresh.png' ? [] : name))).toEqual(backlog);
});
