import { randomUUID } from 'node:crypto';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { MiB } from '../../shared/numbers.ts';
import { audit, blobIn, inDatabase, sha256Of } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { bytesUnder, saveHeavy } from '../support/faults/storage.ts';
import { save, savePictures } from '../support/images.ts';
import { importAll } from '../support/library.ts';

describe.for(storageModes)('in %s mode', (storage) => {
  test('emptying the trash and pruning revisions really return the space, and keep what a twin uses', async () => {
    const { library, art, folder } = await rig({ storage });
    const [trashed, twin, revised] = ['trashed.png', 'twin.png', 'revised.png'].map((name) => join(art, name));
    await saveHeavy(twin, 4);
    cpSync(twin, join(art, 'kept.png'), { preserveTimestamps: true });
    await importAll(library, [await saveHeavy(trashed, 8), twin, join(art, 'kept.png'), await saveHeavy(revised, 8)]);
    await importAll(library, [await saveHeavy(revised, 0)]);
    await library.edits.setTrashed([1, 2], true);
    await library.upkeep.cleanUp();
    expect(bytesUnder(folder)).toBeGreaterThan(20 * MiB);
    expect(await library.upkeep.emptyTrash()).toBeGreaterThan(8 * MiB);
    expect(await library.upkeep.pruneRevisions()).toBeGreaterThan(8 * MiB);
    expect(bytesUnder(folder)).toBeLessThan(5 * MiB);
    expect(audit(folder).assets).toMatchObject([{ name: 'kept.png' }, { name: 'revised.png' }]);
  });

  test('variants that a new recipe leaves stale are reported, then removed', async () => {
    const { library, draw } = await rig({ storage });
    const [{ variants }] = await importAll(library, [await draw('a.png', 1300)], { role: 'color' });
    await library.workThrough(
      await library.edits.setRecipe('color', { ...library.recipes().color, widths: [1300, 1200] }),
    );
    const [kept, stale] = [variants[0].bytes + variants[1].bytes, variants[2].bytes];
    expect(await library.upkeep.report()).toMatchObject({ variantBytes: kept + stale, reclaimableBytes: stale });
    expect(await library.upkeep.cleanUp()).toBe(stale);
    expect(await library.upkeep.report()).toMatchObject({ variantBytes: kept, reclaimableBytes: 0 });
    expect((await library.upkeep.verify(false)).damage).toEqual([]);
  });

  test('clean-up in another program, over and over during an import, removes nothing in use', async () => {
    const { library, open, art, folder } = await rig({ storage });
    const cleaner = await open();
    await savePictures(art, 60);
    await saveHeavy(join(art, 'heavy.png'), 6);
    let isImporting = true;
    library.start();
    const importing = importAll(library, [art]).finally(() => (isImporting = false));
    let freed = 0;
    for (; isImporting; await setImmediate()) freed += await cleaner.upkeep.cleanUp();
    await importing;
    expect(freed).toBe(0);
    expect(audit(folder).assets.map(({ status }) => status)).toEqual(Array(61).fill('done'));
  });
});

test('what a killed import left behind is counted and removed', async () => {
  const { library, folder } = await rig();
  const [session, orphan] = [randomUUID(), Buffer.alloc(1000)];
  const leftovers = [save(blobIn(folder, sha256Of(orphan)), orphan), save(join(folder, 'sessions', session, 'a'), 'b')];
  const pin = `INSERT INTO sessions VALUES ('${session}'); INSERT INTO pins VALUES (1, '${session}', '["${sha256Of(orphan)}"]')`;
  inDatabase(folder, (db) => db.exec(pin), { readonly: false });
  expect((await library.upkeep.report()).reclaimableBytes).toBe(1000);
  expect(await library.upkeep.cleanUp()).toBe(1000);
  expect(leftovers.filter(existsSync)).toEqual([]);
});
