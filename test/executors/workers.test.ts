import { readdirSync } from 'node:fs';
import { getPriority } from 'node:os';
import { describe, expect, test } from 'vitest';
import { MiB } from '../../shared/numbers.ts';
import { audit } from '../support/faults/audit.ts';
import { isRunning, isWindows, signal, until } from '../support/faults/processes.ts';
import { outcomesOf, rig, standings } from '../support/faults/rig.ts';
import { importAll, startCli } from '../support/library.ts';

test('a worker that dies is replaced, and its job is done by the next', async () => {
  const { library, workers, draw } = await rig({ workers: 1, rules: { 'a.png': 'hold' } });
  const importing = importAll(library, [await draw('a.png')]);
  signal((await workers.started('a.png')).pid, 'SIGKILL');
  workers.obey({});
  expect(await importing).toMatchObject([{ status: 'done' }]);
  expect(outcomesOf(library, 1)).toEqual(['failed', 'done']);
});

test.skipIf(process.platform !== 'linux')('every thread of a worker runs below normal priority', async () => {
  const { library, workers, draw } = await rig({ workers: 1 });
  await importAll(library, [await draw('a.png', 1300)]);
  const threads = readdirSync(`/proc/${workers.starts()[0].pid}/task`).map(Number);
  expect(threads.length).toBeGreaterThan(4);
  expect(threads.filter((thread) => getPriority(thread) <= 0)).toEqual([]);
});

test('a file is not blamed for a worker that died idle just before it came', async () => {
  const { library, workers, draw } = await rig({ workers: 1, retryDelays: [] });
  const next = await draw('b.png');
  await importAll(library, [await draw('a.png')]);
  const [{ pid }] = workers.starts();
  signal(pid, 'SIGKILL');
  await until(() => !signal(pid, 0));
  expect(await importAll(library, [next])).toMatchObject([{ status: 'done' }]);
});

test('a file is not blamed for a worker that is slow to start', async () => {
  const { library, draw } = await rig({ watchdogSeconds: 3, retryDelays: [], rules: { startUpMs: 4200 } });
  expect(await importAll(library, [await draw('a.png')])).toMatchObject([{ status: 'done' }]);
});

test('workers that cannot start pause the work, which resumes once they can', async () => {
  const { library, workers, draw } = await rig({ rules: { startUp: 'crash' } });
  await expect(importAll(library, [await draw('a.png')])).rejects.toThrow(/cannot start.*a part is missing/);
  expect(standings(library)).toEqual({ 'a.png': 'pending' });
  workers.obey({});
  await until(() => library.counts().done === 1);
});

test('closing does not wait for a stuck worker, ends it, and leaves its work pending', async () => {
  const { library, workers, draw, folder } = await rig({ watchdogSeconds: 3600, rules: { 'a.png': 'hang' } });
  library.start();
  await library.importer.run([await draw('a.png')]);
  const { pid } = await workers.started('a.png');
  await library.close();
  expect(isRunning(pid)).toBe(false);
  expect(audit(folder).builds).toMatchObject([{ status: 'pending', claimed_by: null, strikes: 0 }]);
});

describe.skipIf(isWindows)('when the program is killed', () => {
  test.for(['hold', 'hang'])(
    'no worker outlives it, and the next launch claims its work at once (%s)',
    async (rule) => {
      const { library, workers, draw, folder } = await rig({ rules: { 'a.png': rule } });
      const { child, ended } = startCli(['import', await draw('a.png'), '--library', folder], { env: workers.env });
      const { pid } = await workers.started('a.png');
      child.kill('SIGKILL');
      await ended;
      await until(() => !isRunning(pid));
      workers.obey({});
      expect(outcomesOf(library, 1)).toEqual([null]);
      library.start();
      expect(outcomesOf(library, 1)).toEqual(['interrupted']);
      await library.workThrough();
      expect(standings(library)).toEqual({ 'a.png': 'done' });
    },
  );

  test('more often than a file may fail, the file is still not an error', async () => {
    const { library, workers, draw, folder } = await rig({ rules: { 'a.png': 'hold' } });
    await library.importer.run([await draw('a.png')]);
    for (const [launch, name] of ['SIGKILL', 'SIGINT', 'SIGTERM', 'SIGHUP'].entries()) {
      const { child, ended } = startCli(['run', '--library', folder], { env: workers.env, detached: true });
      await until(() => workers.starts()[launch]);
      signal(-child.pid, name);
      await ended;
    }
    workers.obey({});
    await library.workThrough();
    expect(outcomesOf(library, 1)).toEqual([...Array(4).fill('interrupted'), 'done']);
  });
});

test('the pool admits by decoded size: files that are small on disk but large in memory take turns', async () => {
  const { library, workers, draw } = await rig({ memoryBudget: 100 * MiB });
  await importAll(library, [await draw('a.png', 1500, 1500), await draw('b.png', 1500, 1500)]);
  expect(library.counts().done).toBe(2);
  const entries = workers.entries();
  const decodes = entries.filter(({ allowance, made }) => made || allowance > 50 * MiB);
  expect(decodes.map(({ event }) => event)).toEqual(['start', 'end', 'start', 'end']);
});
