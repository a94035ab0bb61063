import fs from 'node:fs';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { rig, standings } from '../support/faults/rig.ts';
import { damage } from '../support/faults/storage.ts';
import { cli, importAll, temporaryFolder } from '../support/library.ts';

async function withOneAsset(storage) {
  const parts = await rig({ storage });
  const [asset] = await importAll(parts.library, [await parts.draw('a.png', 1300)]);
  return { ...parts, asset };
}

describe.for(storageModes)('in %s mode', (storage) => {
  test('the command reports damaged variants and originals, and repairs them only when asked', async () => {
    const { library, asset, folder } = await withOneAsset(storage);
    await library.close();
    damage(folder, asset.sha256, 'altered');
    damage(folder, asset.variants[0].sha256, 'missing');
    damage(folder, asset.variants[1].sha256, 'altered');
    async function verify(...flags) {
      const { status, json } = await cli('verify', ...flags, '--json', '--library', folder);
      return [
        status,
        ...json()
          .damage.map(({ kind, fault, repaired }) => `${kind} ${fault} ${repaired}`)
          .sort(),
      ];
    }
    const found = ['original altered', 'variant altered', 'variant missing'];
    expect(await verify()).toEqual([1, ...found.map((line) => `${line} false`)]);
    expect(await verify('--repair')).toEqual([0, ...found.map((line) => `${line} true`)]);
    expect(await verify()).toEqual([0]);
    expect(audit(folder).assets).toMatchObject([{ status: 'done' }]);
  });

  test('a damaged original is an error, and is restored only from a source with the same hash', async () => {
    const { library, draw, folder } = await rig({ storage });
    const { ids } = await library.importer.run([await draw('kept.png'), await draw('changed.png')]);
    for (const { sha256 } of library.catalogue.byIds(ids)) damage(folder, sha256, 'missing');
    await draw('changed.png');
    await library.workThrough();
    expect(library.catalogue.causes()).toEqual([{ code: 'original-damaged', assets: 2 }]);
    const { damage: found } = await library.upkeep.verify(true);
    expect(found.filter(({ repaired }) => !repaired)).toMatchObject([{ name: 'changed.png' }]);
    await library.workThrough();
    expect(standings(library)).toEqual({ 'kept.png': 'done', 'changed.png': 'original-damaged' });
  });

  test('a variant found damaged by a preview or an export is rebuilt by itself', async () => {
    const { library, workers, asset, folder } = await withOneAsset(storage);
    damage(folder, asset.variants[1].sha256, 'missing');
    await expect(library.pictures.picture({ kind: 'variant', ...asset.variants[1] })).rejects.toThrow('missing');
    await library.workThrough();
    damage(folder, asset.variants[2].sha256, 'altered');
    expect((await library.export(temporaryFolder())).failed).toHaveLength(1);
    await library.workThrough();
    expect(workers.ends().map(({ made }) => made)).toEqual([[1300, 1200, 800], [1200], [800]]);
    expect(audit(folder).assets).toMatchObject([{ status: 'done' }]);
  });
});

test('a file on a bad sector counts as damage, and does not end the check', async () => {
  const { library, asset } = await withOneAsset('fs');
  intercept(fs, 'createReadStream', (real, path, options) =>
    path.endsWith(asset.variants[0].sha256)
      ? new Readable().destroy(Object.assign(new Error('i/o error'), { code: 'EIO' }))
      : real(path, options),
  );
  expect(await library.upkeep.verify(true)).toMatchObject({
    damage: [{ kind: 'variant', repaired: true }],
    rebuilding: [1],
  });
});
