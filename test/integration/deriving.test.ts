import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit, sha256Of } from '../support/faults/audit.ts';
import { outcomesOf, rig, standings, widthsOf } from '../support/faults/rig.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, importAll } from '../support/library.ts';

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
  await library.workThrough(library.edits.retry());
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

test('a result for an original that has been replaced is refused', async () => {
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
