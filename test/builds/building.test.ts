import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../electron/library/executors/worker-pool.ts';
import { Builds } from '../../electron/library/store/builds.ts';
import { storageModes } from '../../shared/model.ts';
import { SHARP_VERSION } from '../../shared/plan/specs.ts';
import { audit, sha256Of } from '../support/faults/audit.ts';
import { isRunning, until } from '../support/faults/processes.ts';
import { outcomesOf, rig, standings, widthsOf } from '../support/faults/rig.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, importAll } from '../support/library.ts';
import { root } from '../support/paths.ts';

describe.for(storageModes)('in %s mode', (storage) => {
  test('1600×1000 gives 1600, 1200 and 800, and 600×400 gives 600', async () => {
    const { library, draw } = await rig({ storage });
    const assets = await importAll(library, [await draw('big.png', 1600, 1000), await draw('small.png', 600, 400)]);
    const describeVariant = async ({ sha256 }) => {
      const { format, width, height } = await sharp(
        (await library.pictures.picture({ kind: 'variant', sha256 })).bytes,
      ).metadata();
      return `${format} ${width}×${height}`;
    };
    expect(await Promise.all(assets.map(({ variants }) => Promise.all(variants.map(describeVariant))))).toEqual([
      ['webp 1600×1000', 'webp 1200×750', 'webp 800×500'],
      ['webp 600×400'],
    ]);
  });

  test('bad input becomes an error that keeps its original, and its neighbours finish', async () => {
    const { library, draw, art, folder } = await rig({ storage });
    const whole = await picture(200, 200);
    const bad = { 'corrupt.png': Buffer.from(whole).fill(7, 100, 900), 'empty.png': '', 'notes.png': 'buy more milk' };
    const paths = Object.entries(bad).map(([name, bytes]) => save(join(art, name), bytes));
    const assets = await importAll(library, [await draw('a.png'), ...paths, await draw('z.png')]);
    expect(standings(library)).toEqual({
      'a.png': 'done',
      'corrupt.png': 'corrupt',
      'empty.png': 'empty',
      'notes.png': 'not-an-image',
      'z.png': 'done',
    });
    const kept = audit(folder).revisions.map(({ sha256 }) => sha256);
    expect(kept).toEqual(expect.arrayContaining(Object.values(bad).map(sha256Of)));
    for (const { id } of assets.slice(1, -1)) expect(outcomesOf(library, id)).toEqual(['failed']);
  });
});

test('when the third variant fails the asset is not done, and a retry makes only that one', async () => {
  const { library, workers, draw } = await rig({ rules: { failWidth: 800 }, retryDelays: [] });
  const [asset] = await importAll(library, [await draw('a.png', 1600, 20)]);
  expect(asset).toMatchObject({ status: 'error', error: { code: 'encode-failed' }, variants: [] });
  workers.obey({});
  await library.workThrough(await library.edits.retry());
  expect(assetsIn(library).map(widthsOf)).toEqual([[1600, 1200, 800]]);
  expect(workers.ends().map(({ made }) => made)).toEqual([[1600, 1200], [800]]);
});

test('identical bytes under two names are encoded once', async () => {
  const { library, workers, draw, art } = await rig();
  const first = await draw('a.png', 900);
  const assets = await importAll(library, [first, save(join(art, 'b.png'), readFileSync(first))]);
  expect(assets.map(widthsOf)).toEqual([
    [900, 800],
    [900, 800],
  ]);
  expect(workers.ends().flatMap(({ made }) => made)).toEqual([900, 800]);
});

test('a result for an original that has been replaced does not count for the asset', async () => {
  const { library, workers, draw } = await rig({ rules: { 'a.png': 'hold' } });
  library.start();
  const { ids } = await library.importer.run([await draw('a.png', 40)]);
  await workers.started('a.png');
  await library.edits.replaceSource(ids[0], await draw('other.png', 50));
  workers.obey({});
  await library.workThrough();
  expect(assetsIn(library).map(widthsOf)).toEqual([[50]]);
  expect(outcomesOf(library, ids[0])).toEqual(['interrupted', 'done']);
});

test("changing one role's recipe leaves another's running work alone", async () => {
  const { library, workers, draw } = await rig({ rules: { 'a.png': 'hold' } });
  library.start();
  const { ids } = await library.importer.run([await draw('a.png')], { role: 'color' });
  await workers.started('a.png');
  await library.edits.setRecipe('normal', { ...library.recipes().normal, widths: [8] });
  await setTimeout(1200);
  workers.obey({});
  await library.workThrough();
  expect([outcomesOf(library, ids[0]), workers.starts().length]).toEqual([['done'], 1]);
});

test.for([
  ['trashed', (library, id) => library.edits.setTrashed([id], true)],
  [
    'wanted in another format',
    (library) => library.edits.setRecipe('color', { ...library.recipes().color, format: 'png' }),
  ],
])('work on an asset that is then %s is stopped', async ([, unwant]) => {
  const { library, workers, draw } = await rig({ watchdogSeconds: 3600 });
  const [{ id }] = await importAll(library, [await draw('a.png')], { role: 'color' });
  workers.obey({ 'a.png': 'hang' });
  await library.edits.setRecipe('color', { ...library.recipes().color, format: 'jpeg' });
  const { pid } = await until(() => workers.starts()[1]);
  await setTimeout(100);
  workers.obey({});
  await unwant(library, id);
  await until(() => !isRunning(pid));
  await library.workThrough();
  expect(outcomesOf(library, id).slice(0, 2)).toEqual(['done', 'interrupted']);
  expect(library.counts().error).toBe(0);
});

test('a result that nothing wants any more is kept under its key, for whatever wants it later', async () => {
  const { library, workers, draw } = await rig({ rules: { 'a.png': 'hold-reply' } });
  library.start();
  const { ids } = await library.importer.run([await draw('a.png')]);
  await until(() => workers.ends()[0]);
  await library.edits.setTrashed(ids, true);
  workers.obey({});
  await until(() => library.counts().variantBytes > 0);
  await library.edits.setTrashed(ids, false);
  expect([standings(library), workers.starts().length]).toEqual([{ 'a.png': 'done' }, 1]);
});

test('a key gives the same bytes whatever is made beside it', async () => {
  const thumbnails = [];
  for (const widths of [['original', 1200, 800], [500], [1300]]) {
    const { library, art } = await rig();
    await library.edits.setRecipe('color', { ...library.recipes().color, widths });
    thumbnails.push(
      (await importAll(library, [save(join(art, 'a.png'), await picture(1300, 700))]))[0].thumbnail.sha256,
    );
  }
  expect(new Set(thumbnails).size).toBe(1);
});

test.for([
  ['sending a job', WorkerPool.prototype, 'run', (_kind, { source }) => source.name === 'b.png'],
  ['recording a result', Builds.prototype, 'finish', (spec) => spec.width === 33],
  ['planning', Builds.prototype, 'findOrAdd', (spec) => spec.hint?.word === 'albedo'],
])("a bug of ours in %s is that asset's error, and pauses nothing", async ([, owner, method, isHit]) => {
  const real = owner[method];
  const bug = vi.spyOn(owner, method).mockImplementation(function (...args) {
    if (isHit(...args)) throw new TypeError('undefined is not a function');
    return real.apply(this, args);
  });
  onTestFinished(() => bug.mockRestore());
  const { library, draw } = await rig();
  const name = method === 'findOrAdd' ? 'b_albedo.png' : 'b.png';
  await importAll(library, [await draw('a.png'), await draw(name, 33), await draw('c.png')]);
  expect(standings(library)).toEqual({ 'a.png': 'done', [name]: 'internal', 'c.png': 'done' });
});

test('keys name the very sharp that is installed', () => {
  expect(sharp.versions.sharp).toBe(SHARP_VERSION);
  expect(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies.sharp).toBe(SHARP_VERSION);
});
