import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spare } from '../../electron/worker/cores.ts';
import { startHelpers, freeHelper } from '../../electron/worker/encode/texture/helpers.ts';
import { derive } from '../support/derive.ts';
import { audit, blobIn, inDatabase } from '../support/faults/audit.ts';
import { until } from '../support/faults/processes.ts';
import { paint, picture, pngOf, save, savePictures } from '../support/images.ts';
import { assetsIn, cli, importAll, openLibrary, startCli, temporaryFolder } from '../support/library.ts';
import { levelOf, lightOf, rough, textureOf } from '../support/textures.ts';

const recipe = { widths: ['original'], format: 'ktx2', quality: 80, effort: 'fast' };
/** Minutes of work, which no test waits for. */
const endless = { ...recipe, codec: 'astc4x4', effort: 'thorough' };

function withStroke(raster) {
  const data = raster.data.slice();
  for (let y = 70; y < 75; y++) data.fill(250, (y * raster.width + 70) * 3, (y * raster.width + 90) * 3);
  return { ...raster, data };
}

const asEarlier = ({ spec, bytes, digests }) => ({
  spec,
  digests,
  content: { bytes, size: bytes.length, sha256: hash('sha256', bytes) },
});

async function libraryWith(colourRecipe, options = {}) {
  const library = await openLibrary({ workers: 1, ...options });
  await library.edits.setRecipe('color', colourRecipe);
  return library;
}

test.each([
  ['ktx2', 'uastc'],
  ['ktx2', 'astc8x8'],
  ['dds', 'bc6h'],
])('a re-save in %s %s has the bytes of a cold encode', async (format, codec) => {
  const before = rough(200, 136);
  const earlier = asEarlier(await textureOf(before, { format, codec }));
  const [cold, again] = [
    await textureOf(withStroke(before), { format, codec }),
    await textureOf(withStroke(before), { format, codec }, { earlier }),
  ];
  expect([again.bytes.equals(cold.bytes), again.bytes.equals(earlier.content.bytes)]).toEqual([true, false]);
});

test('a re-save takes unchanged tiles from the earlier file, unless that is damaged or of another kind', async () => {
  const [before, format] = [rough(200, 136), 'ktx2'];
  const honest = await textureOf(before, { format });
  // Its digests say that it holds `before`, so red shows wherever it was believed.
  const red = asEarlier({
    ...honest,
    bytes: (
      await textureOf(
        paint(200, 136, () => [255, 0, 0]),
        { format },
      )
    ).bytes,
  });
  const isRedAt = async (earlier, x, y) =>
    (await levelOf((await textureOf(withStroke(before), { format }, { earlier })).bytes)).at(x, y).join() ===
    '255,0,0,255';
  expect([await isRedAt(red, 5, 5), await isRedAt(red, 66, 66)]).toEqual([true, false]);
  expect(await isRedAt({ ...red, content: { ...red.content, sha256: 'other' } }, 5, 5)).toBe(false);
  expect(await isRedAt({ ...red, digests: { ...red.digests, scheme: 'other' } }, 5, 5)).toBe(false);
});

test('more cores give the same bytes', async () => {
  const [raster, floats] = lightOf(256, 160, (x, y) => [x, y, (x * y) % 7]);
  const encode = async () =>
    [
      (await textureOf(rough(320, 256), { format: 'ktx2' })).bytes,
      (await textureOf(raster, { format: 'dds' }, { floats })).bytes,
    ].map((bytes) => hash('sha256', bytes));
  const alone = await encode();
  spare.cores = 1;
  startHelpers();
  await until(() => freeHelper(false));
  expect(await encode()).toEqual(alone);
  spare.cores = 0;
});

test.each(['fs', 'db'])('a library in %s mode lends a re-save its earlier texture', async (storage) => {
  const path = join(temporaryFolder(), 'wall.png');
  const before = rough(200, 136);
  const library = await libraryWith(recipe, { storage });
  const saveAndBuild = async (raster) =>
    (await importAll(library, [save(path, await pngOf(raster))], { role: 'color' }))[0].variants[0].sha256;
  const first = await saveAndBuild(before);
  // The first texture is said to hold the second save, so it is taken whole if it is used at all.
  const cold = await textureOf(withStroke(before), { format: 'ktx2' });
  const relabel = (db) =>
    db.prepare(`UPDATE builds SET result = ? WHERE kind = 'variant'`).run(JSON.stringify(cold.digests));
  inDatabase(library.folder, relabel, { readonly: false });
  expect(await saveAndBuild(withStroke(before))).toBe(first);
  if (storage === 'db') return;
  rmSync(blobIn(library.folder, first));
  const other = rough(200, 136, 5);
  expect(await saveAndBuild(other)).toBe(hash('sha256', (await textureOf(other, { format: 'ktx2' })).bytes));
});

test('a long encode shows progress, outlives the watchdog, lets a drop pass, and gives way to a newer save', async () => {
  const art = temporaryFolder();
  const library = await libraryWith(endless, { watchdogSeconds: 0.5 });
  const path = save(join(art, 'wall.png'), await pngOf(rough(1024, 1024)));
  const {
    ids: [id],
  } = await library.importer.run([path], { role: 'color' });
  library.start();
  await once(library, 'progress');
  const early = library.activity().encoding[id];

  const dropped = await importAll(library, await savePictures(join(art, 'maps'), 5), { role: 'data' });
  expect(dropped.map(({ status }) => status)).toEqual(Array(5).fill('done'));
  // Without them, the watchdog would end it after three seconds.
  for (let reports = 0; reports < 11; reports++) await once(library, 'progress');
  const { encoding, batch } = library.activity();
  expect([encoding[id] > early, batch.fraction > 0]).toEqual([true, true]);
  expect(
    library.catalogue
      .detail(id)
      .attempts.map(({ outcome }) => outcome)
      .sort(),
  ).toEqual(['done', null]);

  const [saved] = await importAll(library, [save(path, await picture(8, 8))], { role: 'color' });
  expect([saved.id, saved.status, saved.variants[0].width, library.activity().encoding]).toEqual([id, 'done', 8, {}]);
});

test('every thumbnail of a backlog is made before any long encode', async () => {
  const art = temporaryFolder();
  const library = await libraryWith(endless);
  for (const seed of [1, 2, 3]) save(join(art, `${seed}.png`), await pngOf(rough(512, 512, seed)));
  await library.importer.run([art], { role: 'color' });
  library.start();
  await once(library, 'progress');
  expect(assetsIn(library).map(({ status, thumbnail }) => [status, !!thumbnail])).toEqual(
    Array(3).fill(['pending', true]),
  );
});

test('a kill during an encode loses nothing', async () => {
  const [folder, raster] = [temporaryFolder(), rough(768, 768)];
  const path = save(join(temporaryFolder(), 'wall_albedo.png'), await pngOf(raster));
  await cli('recipe', 'color', '--format', 'ktx2', '--widths', 'original', '--library', folder);
  const { child, ended } = startCli(['import', path, '--library', folder]);
  await until(() =>
    inDatabase(folder, (db) => db.prepare('SELECT 1 FROM builds WHERE slow AND claimed_by IS NOT NULL').get()),
  );
  child.kill('SIGKILL');
  await ended;
  const library = await openLibrary({ folder });
  expect(library.counts().pending).toBe(1);
  await library.workThrough();
  const [{ variants }] = assetsIn(library);
  expect(
    readFileSync(blobIn(folder, variants[0].sha256)).equals((await textureOf(raster, { format: 'ktx2' })).bytes),
  ).toBe(true);
  await library.close();
  audit(folder, { isDefaultRecipe: false });
});

test('ETC1S over its limit is an error that another recipe mends', async () => {
  const { library, id, error } = await derive('wall.png', picture(3100, 3100), {
    role: 'color',
    recipe: { ...recipe, codec: 'etc1s' },
  });
  expect(error).toMatchObject({ code: 'unsuitable-settings', message: expect.stringContaining('A maxSize of 3072') });
  await library.edits.setRecipe('color', { ...recipe, codec: 'etc1s', widths: [64] });
  await library.workThrough();
  expect(library.catalogue.detail(id)).toMatchObject({ status: 'done', variants: [{ codec: 'etc1s', levels: 7 }] });
});

test('the command sets a codec and mipmaps, hands them back to the role, and refuses what cannot be', async () => {
  const library = temporaryFolder();
  const set = (...words) => cli('recipe', 'data', ...words, '--library', library);
  expect((await set('--format', 'ktx2', '--codec', 'etc1s', '--mipmaps', 'off')).stdout).toContain(
    '--codec etc1s --mipmaps off',
  );
  expect(await set('--format', 'dds')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot hold etc1s'),
  });
  expect((await set('--format', 'dds', '--codec', 'auto')).stdout).toContain('--codec auto --mipmaps off');
});
