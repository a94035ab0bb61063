import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/faults/processes.ts';
import { outcomesOf, rig, standings } from '../support/faults/rig.ts';
import { save } from '../support/images.ts';
import { importAll } from '../support/library.ts';

test('a transient fault waits out its backoff as pending, while other work goes on', async () => {
  const { library, draw } = await rig({ rules: { failWidth: 40 }, retryDelays: [59_000] });
  library.start();
  await library.importer.run([await draw('a.png', 40)]);
  await until(() => outcomesOf(library, 1)[0]);
  library.edits.hurry([1]);
  await importAll(library, [await draw('b.png')]);
  expect(standings(library)).toEqual({ 'a.png': 'pending', 'b.png': 'done' });
  expect(outcomesOf(library, 1)).toEqual(['failed']);
});

test('by default a transient fault is tried three times, with longer waits, and each attempt says why', async () => {
  const { library, draw } = await rig({ rules: { failWidth: 40 }, retryDelays: undefined });
  await importAll(library, [await draw('a.png', 40)]);
  const { attempts } = library.catalogue.detail(1);
  expect(attempts.map(({ message }) => message)).toEqual(Array(3).fill(expect.stringContaining('the encoder gave up')));
  // A busy machine can only lengthen these.
  const [third, second, first] = attempts.map(({ startedAt }) => startedAt);
  expect(second - first).toBeGreaterThanOrEqual(500);
  expect(third - second).toBeGreaterThanOrEqual(2000);
});

test('errors are grouped by cause, and retried by selection, by cause or all, with fresh tries', async () => {
  const { library, art, draw } = await rig({ rules: { failWidth: 40 } });
  const paths = [await draw('a.png', 40), await draw('b.png', 40), save(join(art, 'c.png'), ''), await draw('d.png')];
  await importAll(library, paths);
  expect(library.catalogue.causes()).toEqual([
    { code: 'encode-failed', assets: 2 },
    { code: 'empty', assets: 1 },
  ]);
  for (const [filter, owed] of [
    [[2, 4], [2]],
    [{ cause: 'empty' }, [3]],
    [{}, [1, 2, 3]],
  ]) {
    expect((await library.edits.retry(filter)).sort()).toEqual(owed);
    await library.workThrough();
  }
  expect([1, 2, 3, 4].map((id) => outcomesOf(library, id).length)).toEqual([6, 9, 3, 1]);
});

test('replacing the source mends a broken item, and keeps the broken original as a revision', async () => {
  const { library, art, draw } = await rig();
  await importAll(library, [save(join(art, 'a.png'), 'not a picture')]);
  await library.edits.replaceSource(1, await draw('mended.png'));
  await library.workThrough();
  expect(standings(library)).toEqual({ 'a.png': 'done' });
  expect(library.catalogue.detail(1).revisions).toHaveLength(2);
});
