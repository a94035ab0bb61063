import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../electron/library/executors/worker-pool.ts';
import { blobIn, inDatabase, sha256Of } from '../support/faults/audit.ts';
import { largestGap, paint, picture, pipelineOf, pixelsOf, pngOf } from '../support/images.ts';
import { contentsOf } from '../support/library.ts';
import { makeProject, oneTarget } from '../support/project.ts';
import { pictureOf, readAtlas, sprite, spriteRaster } from '../support/sprites.ts';

const rasters = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`hero/run_${n + 1}.png`, spriteRaster(20 + 2 * n, 44 - 2 * n, n)]),
);
const files = Object.fromEntries(Object.entries(rasters).map(([name, raster]) => [name, pngOf(raster)]));
const packing = (settings = {}, rules = [], rest = {}) =>
  oneTarget({}, { rules: [{ match: 'hero*/**', atlas: 'sheets/hero', pageSize: 64, ...settings }, ...rules], ...rest });
const atlasOf = (project) => readAtlas(project.at('out/sheets/hero.json'));
const bytesOf = ({ data }) => Buffer.from(data).toString('base64');
const bumps = (width, height, tilt) =>
  paint(width, height, (x, y) => {
    const [u, v] = [0.4 * Math.sin(x / 3 + tilt), 0.4 * Math.cos(y / 3)];
    return [u, v, Math.sqrt(1 - u * u - v * v)].map((part) => Math.round(127.5 + 127.5 * part));
  });

async function started(config, sources = files) {
  const project = await makeProject(config, sources);
  const library = await project.open();
  const build = (options) => library.project.build(options);
  return { project, library, build, report: await build() };
}

async function expectAsClean(project) {
  const clean = await makeProject(project.read('artkiln.json').toString());
  cpSync(project.at('art'), clean.at('art'), { recursive: true, preserveTimestamps: true });
  await (await clean.open()).project.build();
  expect(contentsOf(project.at('out'))).toEqual(contentsOf(clean.at('out')));
}

test.each([{}, { rotate: true, format: 'avif' }, { format: 'webp', atlasFormat: 'phaser', powerOfTwo: true }])(
  'every sprite comes back exactly from its page, with %j',
  async (settings) => {
    const grey = paint(9, 7, (x, y) => [x * 20 + y]);
    const { project, report } = await started(packing(settings), {
      ...files,
      'hero/twin.png': files['hero/run_1.png'],
      'hero/blank.png': pngOf(paint(8, 8, () => [0, 0, 0, 0])),
      'hero/grey.png': pngOf(grey),
      'loose.png': picture(20, 20),
    });
    const { pages, frames, animations } = atlasOf(project);
    expect(report).toMatchObject({ errors: [], warnings: [], encoded: pages.length + 1 });
    expect(pages.length).toBeGreaterThan(2);
    for (const [name, raster] of Object.entries(rasters))
      expect(bytesOf(await pictureOf(frames[name])), name).toBe(bytesOf(raster));
    expect(bytesOf(await pictureOf(frames['hero/blank.png']))).toBe(bytesOf({ data: new Uint8Array(256) }));
    expect(frames['hero/run_1.png']).toMatchObject({ trimmed: true, spriteSourceSize: { x: 2, y: 2, w: 16, h: 40 } });
    expect(frames['hero/twin.png']).toEqual({
      ...frames['hero/run_1.png'],
      ...(settings.atlasFormat && { filename: 'hero/twin.png' }),
    });
    expect(Object.values(frames).some(({ rotated }) => rotated)).toBe(!!settings.rotate);
    expect(animations).toEqual({ 'hero/run': Object.keys(rasters) });

    const { frame, page, rotated } = frames['hero/grey.png'];
    const { at } = await pixelsOf(page.path);
    const corner = rotated ? 6 : 0;
    expect([at(frame.x - 1, frame.y - 1), at(frame.x, frame.y)]).toEqual(
      [0, 1].map(() => [corner, corner, corner, 255]),
    );
    const entry = project.manifest().find(({ file }) => page.path.replaceAll('\\', '/').endsWith(file));
    expect(entry).toMatchObject({ width: page.w, height: page.h, gpuBytes: 4 * page.w * page.h });
    expect(entry.sources).toEqual(
      Object.keys(frames)
        .filter((name) => frames[name].page === page)
        .sort(),
    );
  },
);

test('a repaint rewrites only its page, and going back, renaming and cleaning up encode nothing', async () => {
  const { project, library, build } = await started(packing());
  const before = contentsOf(project.at('out'));
  const { page } = atlasOf(project).frames['hero/run_3.png'];
  await project.put('hero/run_3.png', sprite(24, 40, 99));
  expect((await build({ isCheck: true })).written).toHaveLength(1);
  expect(contentsOf(project.at('out'))).toEqual(before);
  await project.put('hero/run_3.png', sprite(24, 40, 98));
  const repainted = await build();
  expect([repainted.encoded, repainted.written.map((file) => project.at(file))]).toEqual([1, [page.path]]);
  await expectAsClean(project);

  await project.put('hero/run_3.png', files['hero/run_3.png']);
  expect(await build()).toMatchObject({ encoded: 0 });
  expect(contentsOf(project.at('out'))).toEqual(before);
  await library.upkeep.cleanUp();
  renameSync(project.at('art/hero'), project.at('art/heroine'));
  expect(await build()).toMatchObject({ encoded: 0, errors: [] });
  expect(Object.keys(atlasOf(project).animations)).toEqual(['heroine/run']);

  project.configure(oneTarget());
  await build();
  expect(readdirSync(project.at('out')).sort()).toEqual(['artkiln-manifest.json', 'heroine']);
});

test('with trimming off, a repaint that changes the outline moves nothing either', async () => {
  const { project, build } = await started(packing({ trim: false, format: 'webp' }));
  await project.put('hero/run_3.png', sprite(24, 40, 2, 7));
  expect((await build()).written).toEqual([expect.stringMatching(/hero-\d\.webp$/)]);
  await expectAsClean(project);
});

test('a broken or oversized sprite is its own error, and keeps its last good picture', async () => {
  const project = await makeProject(packing(), files);
  await project.build();
  await project.put('hero/run_1.png', 'half a save');
  await project.put('hero/run_2.png', sprite(200, 20));
  await project.put('hero/never.png', sprite(20, 200));
  await project.put('hero/new.png', sprite(10, 10));
  for (let n = 4; n <= 12; n++) rmSync(project.at(`art/hero/run_${n}.png`));
  const { status, errors } = await project.build();
  expect([status, errors.map(({ source, code }) => `${source} ${code}`)]).toEqual([
    1,
    ['art/hero/never.png too-large', 'art/hero/run_1.png not-an-image', 'art/hero/run_2.png too-large'],
  ]);
  const { frames } = atlasOf(project);
  expect(Object.keys(frames)).toEqual(['new', 'run_1', 'run_2', 'run_3'].map((name) => `hero/${name}.png`));
  for (const name of ['hero/run_1.png', 'hero/run_2.png'])
    expect(bytesOf(await pictureOf(frames[name]))).toBe(bytesOf(rasters[name]));
  expect(readdirSync(project.at('out/sheets')).sort()).toEqual(['hero-0.png', 'hero.json']);
});

test('a normal map goes to a twin page, and keeps identical sprites apart', async () => {
  const same = files['hero/run_1.png'];
  const { project, report } = await started(packing({ pageSize: 256 }), {
    ...Object.fromEntries(['a', 'b', 'flat', 'odd'].map((name) => [`hero/${name}.png`, same])),
    'hero/a_n.png': pngOf(bumps(20, 44, 0)),
    'hero/b_normal.png': pngOf(bumps(20, 44, 1)),
    'hero/odd_n.png': pngOf(bumps(30, 30, 0)),
  });
  expect(report.errors).toMatchObject([
    { source: 'art/hero/odd_n.png', message: expect.stringContaining('hero/odd.png') },
  ]);
  const { frames } = atlasOf(project);
  expect(Object.keys(frames)).toEqual(['hero/a.png', 'hero/b.png', 'hero/flat.png', 'hero/odd.png']);
  const middleOf = ({ data, channels }) => [...data.subarray((20 * 20 + 9) * channels).subarray(0, 3)];
  const found = await Promise.all(['a', 'b', 'flat'].map((name) => pictureOf(frames[`hero/${name}.png`], 'normals')));
  expect(found.map(middleOf)).toEqual([middleOf(bumps(20, 44, 0)), middleOf(bumps(20, 44, 1)), [128, 128, 255]]);
});

test('an animated image gives its frames and their times, shrunk by the scale', async () => {
  const colours = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
  ];
  const strip = { ...paint(16, 48, (_x, y) => colours[y >> 4]), pageHeight: 16 };
  const gif = pipelineOf(strip)
    .gif({ delay: [50, 100, 200] })
    .toBuffer();
  const { project } = await started(packing({ scale: 0.5 }), { 'hero/spark.gif': gif });
  const { frames, animations, scale } = atlasOf(project);
  const shown = animations['hero/spark'].map((name) => frames[name]);
  expect([scale, shown.map(({ duration }) => duration), shown[0].sourceSize]).toEqual([
    0.5,
    [50, 100, 200],
    { w: 8, h: 8 },
  ]);
  expect(await Promise.all(shown.map(async (frame) => [...(await pictureOf(frame)).data.subarray(0, 4)]))).toEqual(
    colours,
  );
});

test('sprites with a colour profile keep their own sizes and colours', async () => {
  const tagged = (width, profile) =>
    pipelineOf(paint(width, 10, () => [200, 60, 40]))
      .withIccProfile(profile)
      .png()
      .toBuffer();
  const sources = { 'hero/a.png': tagged(10, 'p3'), 'hero/b.png': tagged(20, 'p3'), 'hero/c.png': tagged(30, 'srgb') };
  const { project } = await started(packing({ pageSize: 256 }), sources);
  const pictures = await Promise.all(Object.values(atlasOf(project).frames).map((frame) => pictureOf(frame)));
  expect(pictures.map(({ width }) => width)).toEqual([10, 20, 30]);
  for (const { data } of pictures) expect(largestGap(data, [200, 60, 40, 255])).toBeLessThanOrEqual(2);
});

test('pages take a GPU format, with no mipmaps, and a repaint gives what a clean build does', async () => {
  const { project, build } = await started(packing({ format: 'ktx2', role: 'color', pageSize: 256 }));
  const [page] = project.manifest();
  expect(page).toMatchObject({
    file: 'sheets/hero-0.ktx2',
    codec: 'uastc',
    levels: 1,
    gpuBytes: page.width * page.height,
  });
  await project.put('hero/run_3.png', sprite(24, 40, 99));
  expect((await build()).written).toEqual(['out/sheets/hero-0.ktx2']);
  await expectAsClean(project);
});

test('a page takes no blocks from one that was encoded with less effort', async () => {
  const settings = { format: 'ktx2', role: 'color' };
  const { project, build } = await started(packing(settings), { 'hero/a.png': sprite(16, 16) });
  project.configure(packing({ ...settings, effort: 'thorough' }));
  await build();
  await expectAsClean(project);
});

test('a page that another version drew is not painted over', async () => {
  const { project, build } = await started(packing(), { 'hero/a.png': sprite(16, 16) });
  const honest = project.read('out/sheets/hero-0.png');
  await project.put('hero/a.png', sprite(16, 16, 5));
  await build();
  // As if that version had drawn the first save in the colours of the second.
  inDatabase(
    project.at('.artkiln'),
    (db) =>
      db.exec(`
      UPDATE build_inputs SET sha256 = (SELECT sha256 FROM build_inputs ORDER BY build LIMIT 1) WHERE build IN (SELECT build FROM atlas_pages);
      UPDATE builds SET key = 'earlier ' || id WHERE kind = 'page'`),
    { readonly: false },
  );
  await project.put('hero/a.png', sprite(16, 16));
  await build();
  expect(project.read('out/sheets/hero-0.png').equals(honest)).toBe(true);
});

test('Pause holds pages, and no more of them are started than there are workers', async () => {
  const { project, library } = await started(packing());
  const run = vi.spyOn(WorkerPool.prototype, 'run');
  onTestFinished(() => run.mockRestore());
  library.setPaused(true);
  project.configure(packing({ extrude: 2 }));
  library.project.watch();
  await expect.poll(() => library.project.state().targets[0]?.files, { timeout: 30_000 }).toBeGreaterThan(0);
  expect([library.project.state().targets[0].status, run.mock.calls.length]).toEqual(['building', 0]);
  const unsettled = () => run.mock.settledResults.filter(({ type }) => type === 'incomplete').length;
  let most = 0;
  library.on('change', () => (most = Math.max(most, unsettled())));
  library.setPaused(false);
  await expect.poll(() => library.project.state().targets[0].status, { timeout: 30_000 }).toBe('up-to-date');
  expect([run.mock.calls.length > 3, most <= 2]).toEqual([true, true]);
  await expectAsClean(project);
});

test('a name that an atlas and a file would share is an error, and a rule can take a sprite out', async () => {
  const rules = [
    { match: 'hero/run_1.png', atlas: false },
    { match: 'hero/run_2.png', padding: 9 },
  ];
  const { project, build, report } = await started(packing({}, rules));
  expect(report.warnings).toEqual([expect.stringContaining('run_2.png')]);
  expect(report.written).toContain('out/hero/run_1.png');
  const before = contentsOf(project.at('out'));
  await project.put('sheets/hero-0.png', picture(20, 20));
  const { errors } = await build();
  expect(errors.map(({ message }) => message)).toEqual(
    [0, 1].map(() => expect.stringContaining('art/sheets/hero-0.png and the atlas "sheets/hero"')),
  );
  expect(contentsOf(project.at('out'))).toEqual(before);
});

test('a damaged page or sprite in the library is made again from the sources', async () => {
  const { project, build } = await started(packing({ pageSize: 256 }));
  const damage = (path) =>
    writeFileSync(blobIn(project.at('.artkiln'), sha256Of(readFileSync(project.at(path)))), 'rot');
  damage('out/sheets/hero-0.png');
  rmSync(project.at('out'), { recursive: true });
  expect(await build()).toMatchObject({ errors: [], encoded: 1 });
  damage('out/sheets/hero-0.png');
  damage('art/hero/run_5.png');
  await project.put('hero/run_3.png', sprite(24, 40, 99));
  expect((await build()).errors).toEqual([]);
  await expectAsClean(project);
});

test('a watched atlas follows saves and deletes, while another program builds it too', async () => {
  const project = await makeProject(packing(), files);
  const library = await project.open();
  library.project.watch();
  expect((await project.build()).errors).toEqual([]);
  await project.put('hero/run_3.png', sprite(24, 40, 99));
  rmSync(project.at('art/hero/run_12.png'));
  const seen = async () => {
    const { frames } = atlasOf(project);
    return [
      Object.keys(frames).length,
      bytesOf(await pictureOf(frames['hero/run_3.png'])),
      library.project.state().targets[0].status,
    ];
  };
  await expect.poll(seen, { timeout: 30_000 }).toEqual([11, bytesOf(spriteRaster(24, 40, 99)), 'up-to-date']);
  await expectAsClean(project);
});
