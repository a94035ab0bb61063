import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { isWindows, signal, until } from '../support/faults/processes.ts';
import { outcomesOf, rig, standings } from '../support/faults/rig.ts';
import { savePictures } from '../support/images.ts';
import { importAll } from '../support/library.ts';
import { root } from '../support/paths.ts';

test.for([
  ['crash', 'worker-crashed', {}, 3],
  ['hang', 'timed-out', { watchdogSeconds: 2, retryDelays: [] }, 1],
  ['hog', 'out-of-memory', { retryDelays: [] }, 1],
])('a file that makes its worker %s ends as %s, and costs only itself', async ([rule, code, options, tries]) => {
  const { library, art, draw } = await rig({ workers: 1, rules: { 'poison.png': rule }, ...options });
  const [poison, ...others] = await importAll(library, [await draw('poison.png'), ...(await savePictures(art, 3))]);
  expect(poison.error.code).toBe(code);
  expect(outcomesOf(library, poison.id)).toEqual(Array(tries).fill('failed'));
  expect(others.map(({ id }) => outcomesOf(library, id))).toEqual([['done'], ['done'], ['done']]);
});

test('a hung file holds up nothing, not even the small files that shared its worker', async () => {
  const { library, art, draw } = await rig({ watchdogSeconds: 3600, rules: { 'poison.png': 'hang' } });
  const { ids } = await library.importer.run([await draw('poison.png'), ...(await savePictures(art, 60))]);
  library.start();
  await until(() => library.counts().done === 60);
  expect(outcomesOf(library, ids[0])).toEqual([null]);
});

test('tries are counted across launches, and an error is not tried again by a launch', async () => {
  const { library, open, workers, draw } = await rig({ rules: { 'poison.png': 'crash' } });
  await library.importer.run([await draw('poison.png')]);
  await library.close();
  for (const failures of [1, 2, 3]) {
    const launch = await open();
    const hasFailedAgain = () => outcomesOf(launch, 1)[failures - 1];
    launch.start();
    while (!hasFailedAgain()) await once(launch, 'change');
    await launch.close();
  }
  const last = await open();
  await importAll(last, [await draw('healthy.png')]);
  expect(standings(last)).toEqual({ 'poison.png': 'worker-crashed', 'healthy.png': 'done' });
  expect(workers.starts('poison.png')).toHaveLength(3);
});

test.skipIf(isWindows)("a laptop's sleep does not trip the watchdog", async () => {
  const { library, workers, draw, folder } = await rig({ rules: { 'a.png': 'hold' } });
  await library.importer.run([await draw('a.png')]);
  const options = { folder, workerScript: workers.script, workers: 1, watchdogSeconds: 4 };
  const program = `
    const { Library } = await import(${JSON.stringify(pathToFileURL(join(root, 'electron/library/library.ts')))});
    const library = await Library.open(${JSON.stringify(options)});
    await library.workThrough();
    await library.close();`;
  const child = spawn(process.execPath, ['--eval', `(async () => {${program}})()`], { detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await workers.started('a.png');
  signal(-child.pid, 'SIGSTOP');
  await setTimeout(5500);
  workers.obey({});
  signal(-child.pid, 'SIGCONT');
  await once(child, 'close');
  expect(outcomesOf(library, 1)).toEqual(['done']);
});
