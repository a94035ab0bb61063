import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { engineIds } from '../../shared/project/engines.ts';
import { electronPath } from '../support/app.ts';
import { grain } from '../support/decoding.ts';
import { exr } from '../support/exr-writer.ts';
import { paint, picture, pixelsOf, pngOf, save } from '../support/images.ts';
import { cli, contentsOf, temporaryFolder } from '../support/library.ts';
import { builtCli } from '../support/paths.ts';
import { makeProject, oneTarget } from '../support/project.ts';

const filesIn = (folder) => readdirSync(folder).sort();
const twoTargets = {
  source: 'art',
  targets: { pc: { out: 'build/pc' }, web: { out: 'build/web', format: 'webp', maxSize: 32 } },
};

test('each target gets the same paths with its own settings, and a manifest that is true', async () => {
  const project = await makeProject(
    {
      ...twoTargets,
      ignore: ['**/wip/**'],
      rules: [
        { match: 'UI/**', target: 'web', format: 'jpeg', scale: 0.25 },
        { match: '**/*.txt', format: 'copy' },
      ],
    },
    {
      'props/door.v2.png': picture(60, 90),
      'ui/logo.png': picture(64, 32, 1),
      'props/wip/x.png': 'junk',
      'credits.txt': 'us',
      'a.blend': 'x',
    },
  );
  mkdirSync(project.at('deep/down'), { recursive: true });
  const { folder } = project;
  project.folder = join(folder, 'deep/down');
  const report = await project.build();
  project.folder = folder;
  expect(report).toMatchObject({
    status: 0,
    encoded: 4,
    fromTeam: 0,
    removed: [],
    errors: [],
    leftOut: 1,
    warnings: [],
  });
  expect(report.written).toEqual(
    [
      'pc/credits.txt',
      'pc/props/door.v2.png',
      'pc/ui/logo.png',
      'web/credits.txt',
      'web/props/door.v2.webp',
      'web/ui/logo.jpg',
    ].map((file) => `build/${file}`),
  );
  expect(readdirSync(project.at('build/web')).sort()).toEqual(['artkiln-manifest.json', 'credits.txt', 'props', 'ui']);
  const [copied, ...pictures] = project.manifest('build/web');
  expect(copied).toEqual({
    file: 'credits.txt',
    sources: ['credits.txt'],
    bytes: 2,
    sha256: hash('sha256', 'us'),
    format: 'copy',
  });
  expect(pictures).toMatchObject([
    { sources: ['props/door.v2.png'], role: 'color', format: 'webp', width: 21, height: 32, levels: 1 },
    { sources: ['ui/logo.png'], format: 'jpeg', width: 16, height: 8, gpuBytes: 4 * (128 + 32 + 8 + 2 + 1) },
  ]);
  for (const { file, sha256, bytes, width, height, format } of pictures) {
    const made = project.read('build/web', file);
    expect([hash('sha256', made), made.length]).toEqual([sha256, bytes]);
    expect(await sharp(made).metadata()).toMatchObject({ width, height, format });
  }
  expect(project.read('.artkiln/.gitignore').toString()).toBe('*\n');
  expect(await project.build()).toMatchObject({ status: 0, encoded: 0, written: [], unchanged: 6, leftOut: 1 });
});

test('a format never drops alpha, animation, depth or range, and flipGreen turns only normals', async () => {
  const frames = await Promise.all([1, 2].map((seed) => picture(20, 20, seed)));
  const project = await makeProject(oneTarget({ format: 'jpeg', flipGreen: true }), {
    'glass.png': pngOf(paint(40, 40, (x, y) => [6 * x, 6 * y, 200 * grain(x, y), 6 * x])),
    'walk.gif': sharp(frames, { join: { animated: true } })
      .gif()
      .toBuffer(),
    'land_height.png': sharp(await pngOf(paint(8, 8, (x) => [x * 30])))
      .toColourspace('grey16')
      .png()
      .toBuffer(),
    'sky.exr': exr({ width: 2, height: 1 }, { R: [0, 90], G: [0, 90], B: [0, 90] }),
    'wall_normal.png': pngOf(paint(8, 8, () => [128, 200, 233])),
  });
  expect((await project.build()).errors).toEqual([]);
  expect(project.manifest().map(({ file }) => file)).toEqual([
    'glass.png',
    'land_height.png',
    'sky.exr',
    'walk.webp',
    'wall_normal.png',
  ]);
  expect((await sharp(project.read('out/land_height.png')).metadata()).depth).toBe('ushort');
  expect((await pixelsOf(project.read('out/wall_normal.png'))).at(1, 1)).toEqual([128, 55, 233, 255]);
  expect((await pixelsOf(project.read('out/glass.png'))).at(30, 30)[1]).toBe(180);
});

test('only what changed is encoded: not a branch that comes back, a rename, or a moved project', async () => {
  const project = await makeProject(twoTargets, { 'a/one.png': picture(48, 48, 1), 'a/two.png': picture(48, 48, 2) });
  expect(await project.build('--target', 'web')).toMatchObject({ encoded: 2 });
  expect(existsSync(project.at('build/pc'))).toBe(false);
  expect(await project.build()).toMatchObject({ encoded: 2, written: ['build/pc/a/one.png', 'build/pc/a/two.png'] });
  const before = contentsOf(project.at('build'));
  await project.put('a/one.png', picture(48, 48, 3));
  rmSync(project.at('art/a/two.png'));
  expect(await project.build()).toMatchObject({ encoded: 2, removed: ['build/pc/a/two.png', 'build/web/a/two.webp'] });
  await Promise.all([project.put('a/one.png', picture(48, 48, 1)), project.put('a/two.png', picture(48, 48, 2))]);
  expect(await project.build()).toMatchObject({ encoded: 0 });
  expect(contentsOf(project.at('build'))).toEqual(before);
  renameSync(project.at('art/a'), project.at('art/b'));
  const copy = join(temporaryFolder(), 'elsewhere');
  cpSync(project.folder, copy, { recursive: true });
  const original = project.folder;
  project.folder = copy;
  expect(await project.build()).toMatchObject({ encoded: 0, status: 0 });
  expect(readdirSync(project.at('build/pc')).sort()).toEqual(['artkiln-manifest.json', 'b']);
  expect(contentsOf(join(original, 'build'))).toEqual(before);
});

test('the library builds nothing but the targets asked for, and can be kept to a size', async () => {
  const noise = (seed) =>
    pngOf(paint(100, 100, (x, y) => [1, 2, 3].map((channel) => 255 * grain(x, y, 9 * seed + channel))));
  const project = await makeProject({ ...twoTargets, cacheSize: '200 KiB' }, { 'a.png': noise(0) });
  await project.build();
  for (let seed = 1; seed <= 5; seed++) {
    await project.put('a.png', noise(seed));
    await project.build('--target', 'pc');
  }
  const [asset] = JSON.parse((await cli('--project', project.folder, 'list', '--json')).stdout);
  expect(asset.variants.map(({ format }) => format)).toEqual(['png']);
  const blobs = readdirSync(project.at('.artkiln/blobs'), { recursive: true }).map((name) =>
    statSync(project.at('.artkiln/blobs', name)),
  );
  expect(blobs.reduce((total, stats) => total + (stats.isFile() ? stats.size : 0), 0)).toBeLessThanOrEqual(200 * 1024);
  for (const [seed, encoded] of [
    [4, 0],
    [1, 1],
  ]) {
    await project.put('a.png', noise(seed));
    expect(await project.build('--target', 'pc')).toMatchObject({ encoded, status: 0 });
  }
});

describe('faults', () => {
  test('a broken save fails by name and keeps the last good output, with or without the library', async () => {
    const project = await makeProject(oneTarget(), { 'a.png': picture(32, 32), 'b.png': picture(32, 32, 1) });
    await project.build();
    const good = contentsOf(project.at('out'));
    await project.put('a.png', project.read('art/a.png').subarray(0, 200));
    for (const _time of [1, 2, 3]) {
      const report = await project.build();
      expect(report).toMatchObject({ status: 1, removed: [], errors: [{ source: 'art/a.png', code: 'incomplete' }] });
      expect(report.stderr).toContain('art/a.png');
      expect(contentsOf(project.at('out'))).toEqual(good);
      if (_time === 2) rmSync(project.at('.artkiln'), { recursive: true });
    }
  });

  test('a source folder that is missing, or part of which cannot be read, removes nothing', async () => {
    const project = await makeProject(oneTarget(), { 'a.png': picture(32, 32) });
    const drive = temporaryFolder();
    save(join(drive, 'b/b.png'), await picture(32, 32, 1));
    symlinkSync(join(drive, 'b'), project.at('art/linked'));
    await project.build();
    const good = contentsOf(project.at('out'));
    renameSync(join(drive, 'b'), join(drive, 'away'));
    expect(await project.build()).toMatchObject({ status: 1, errors: [{ source: 'art/linked', code: 'unreadable' }] });
    renameSync(project.at('art'), project.at('away'));
    expect(await project.build()).toMatchObject({ status: 1, errors: [{ source: 'art', code: 'source-missing' }] });
    expect(contentsOf(project.at('out'))).toEqual(good);
  });

  test('two sources with one output are an error that names both, but a working file beside its export is not', async () => {
    const project = await makeProject(oneTarget(), {
      'Door.png': picture(8, 8),
      'door.webp': picture(8, 8, 1),
      'hero.png': picture(8, 8, 2),
      'hero.kra': 'PK',
      'lone.kra': 'PK',
    });
    const { errors, status } = await project.build();
    expect([status, errors.map(({ source }) => source)]).toEqual([
      1,
      ['art/Door.png', 'art/door.webp', 'art/lone.kra'],
    ]);
    expect(errors[0].message).toContain('art/Door.png and art/door.webp');
    expect(filesIn(project.at('out'))).toEqual(['artkiln-manifest.json', 'hero.png']);
  });

  test('a damaged library is mended from the sources', async () => {
    const project = await makeProject(oneTarget(), { 'a.png': picture(32, 32) });
    await project.build();
    const good = contentsOf(project.at('out'));
    for (const folder of ['out', '.artkiln/blobs']) rmSync(project.at(folder), { recursive: true });
    expect(await project.build()).toMatchObject({ status: 0, written: ['out/a.png'] });
    expect(contentsOf(project.at('out'))).toEqual(good);
  });

  test("sidecars, strangers and an artist's edit are left alone, and a deleted output comes back", async () => {
    const project = await makeProject(oneTarget(), {
      'ui/a.png': picture(8, 8),
      'b.png': picture(8, 8, 1),
      'c.png': picture(8, 8, 2),
    });
    await project.build();
    for (const name of ['ui/a.png.meta', 'ui/a.png.import', 'notes.txt', 'b.png'])
      save(project.at('out', name), 'theirs');
    for (const name of ['art/ui', 'out/c.png']) rmSync(project.at(name), { recursive: true });
    expect(await project.build()).toMatchObject({
      status: 1,
      written: ['out/c.png'],
      removed: ['out/ui/a.png'],
      errors: [{ source: 'art/b.png', code: 'write-failed' }],
    });
    for (const name of ['ui/a.png.meta', 'ui/a.png.import', 'notes.txt', 'b.png'])
      expect(project.read('out', name).toString()).toBe('theirs');
  });

  test('a bad file exits 2 before any library is made, and a rule that matches nothing is pointed out', async () => {
    const project = await makeProject(oneTarget({ fromat: 'png' }), { 'ui/a.png': picture(8, 8) });
    expect(await project.build()).toMatchObject({ status: 2, stderr: expect.stringMatching(/line 6.*"format"/) });
    expect(existsSync(project.at('.artkiln'))).toBe(false);
    const text = JSON.stringify(oneTarget({}, { rules: [{ match: 'art/ui/**', scale: 0.5 }] }), null, 2);
    for (const bytes of [Buffer.from(`\uFEFF${text}`), Buffer.from(`\uFEFF${text}`, 'utf16le'), Buffer.from(text)]) {
      save(project.at('artkiln.json'), bytes);
      expect(await project.build()).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(/line 9: .*matches no file\. Patterns start inside "art"/),
      });
    }
    expect(await project.build('--target', 'PC')).toMatchObject({ status: 2, stderr: expect.stringContaining('"pc"') });
  });
});

test('--check writes nothing, and names what is out of date', async () => {
  const project = await makeProject(oneTarget(), { 'a.png': picture(8, 8), 'b.png': picture(8, 8, 1) });
  expect(await project.build('--check')).toMatchObject({ status: 1, written: ['out/a.png', 'out/b.png'] });
  expect(existsSync(project.at('out'))).toBe(false);
  await project.build();
  rmSync(project.at('.artkiln'), { recursive: true });
  expect((await project.run('build', '--check')).status).toBe(0);
  const built = contentsOf(project.at('out'));
  renameSync(project.at('art/b.png'), project.at('art/c.png'));
  expect(await project.run('build', '--check')).toMatchObject({
    status: 1,
    stdout: 'Out of date: out/c.png\nNo longer built: out/b.png\n',
  });
  expect(contentsOf(project.at('out'))).toEqual(built);
  await project.build();
  save(project.at('out/artkiln-manifest.json'), '{}');
  expect(await project.build('--check')).toMatchObject({ status: 1, written: ['out/artkiln-manifest.json'] });
});

test('programs that build at once, and projects that share a library, each end right', async () => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, seed) => [`${seed}.png`, picture(64, 64, seed)]));
  const [first, second] = [await makeProject(twoTargets, files), await makeProject(twoTargets, files)];
  const library = join(temporaryFolder(), 'shared');
  await cli('--library', library, 'import', first.at('art/0.png'));
  const runs = await Promise.all(
    [['--target', 'pc'], ['--target', 'web'], []].map((args) => first.build('--library', library, ...args)),
  );
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(await second.build('--library', library)).toMatchObject({ status: 0, encoded: 0 });
  expect(contentsOf(second.at('build'))).toEqual(contentsOf(first.at('build')));
  expect(existsSync(first.at('.artkiln'))).toBe(false);
  expect(JSON.parse((await cli('--library', library, 'list', '--json')).stdout)[0]).toMatchObject({
    name: '0.png',
    variants: [{ format: 'webp' }],
  });
});

test('init starts a project that builds, for every engine, and never writes over one', async () => {
  const project = await makeProject('', { 'a.png': picture(8, 8) });
  for (const engine of [[], ...engineIds.map((id) => ['--engine', id])]) {
    rmSync(project.at('artkiln.json'));
    expect((await project.run('init', ...engine)).status).toBe(0);
    expect(await project.build()).toMatchObject({ status: 0, warnings: [] });
  }
  const text = project.read('artkiln.json');
  expect((await project.run('init', 'other')).status).toBe(2);
  expect(project.read('artkiln.json')).toEqual(text);
  expect(existsSync(project.at(/"\$schema": "(.*)"/.exec(text)[1]))).toBe(true);
});

test("init's marker that hides the sources from Godot is not a file left out", async () => {
  const project = await makeProject('', { 'a.png': picture(8, 8) });
  for (const name of ['artkiln.json', 'art']) rmSync(project.at(name), { recursive: true });
  await project.run('init', '--engine', 'godot');
  expect(readdirSync(project.at('art'))).toEqual(['.gdignore']);
  expect(await project.build()).toMatchObject({ status: 0, leftOut: 0 });
});

test('a folder is built under every link to it, but not round a circle', async () => {
  const project = await makeProject(oneTarget(), { 'v1/a.png': picture(8, 8) });
  for (const [target, link] of [
    ['v1', 'art/current'],
    ['v1', 'art/also'],
    ['..', 'art/v1/up'],
  ])
    symlinkSync(target, project.at(link));
  expect(await project.build()).toMatchObject({
    status: 0,
    written: ['out/also/a.png', 'out/current/a.png', 'out/v1/a.png'],
  });
});

test('a file that gives way to a folder is noticed, and so is the reverse', async () => {
  const project = await makeProject(oneTarget({}, { rules: [{ match: '**/*.txt', format: 'copy' }] }), {
    props: 'x',
    'n.txt': 'n',
  });
  await project.build();
  rmSync(project.at('art/props'));
  await project.put('props/a.png', picture(8, 8));
  expect((await project.build()).written).toEqual(['out/props/a.png']);
  for (const name of ['n.txt/b.txt', 'n.txt']) {
    rmSync(project.at('art/n.txt'), { recursive: true });
    await project.put(name, 'b');
    expect(await project.build()).toMatchObject({ status: 0, written: [`out/${name}`] });
  }
});

test('committed outputs are still ours after git has changed their line ends and left the manifest in conflict', async () => {
  const project = await makeProject(oneTarget({}, { rules: [{ match: '*.txt', format: 'copy' }] }), {
    'a.txt': 'a\n',
    'b.txt': 'b\n',
  });
  await project.build();
  const manifest = project.read('out/artkiln-manifest.json').toString();
  save(
    project.at('out/artkiln-manifest.json'),
    manifest.replace('[\n', '[\n<<<<<<< ours\n').replace('},\n', '},\n=======\n'),
  );
  for (const name of ['a', 'b']) save(project.at(`out/${name}.txt`), `${name}\r\n`);
  for (const path of ['.artkiln', 'art/b.txt']) rmSync(project.at(path), { recursive: true });
  await project.put('a.txt', 'new\n');
  expect(await project.build()).toMatchObject({ status: 0, written: ['out/a.txt'], removed: ['out/b.txt'] });
});

test('a build says what it left out of a file', async () => {
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><image href="b.png"/></svg>';
  const project = await makeProject(oneTarget(), { 'a.svg': drawing });
  for (const _time of [1, 2])
    expect((await project.build()).warnings).toEqual([expect.stringMatching(/^art\/a.svg: A linked picture/)]);
});

test("the app's runtime builds the same bytes as Node", async () => {
  const noise = paint(96, 96, (x, y) => [2 * x, 2 * y, 90 * grain(x, y), 255 - x]);
  const light = Array.from({ length: 96 * 96 }, (_, at) => (at % 96) / 9 + grain(at, 1));
  const files = {
    'a.png': await pngOf(noise),
    'sky.exr': exr({ width: 96, height: 96 }, { R: light, G: light, B: light }),
  };
  const targets = Object.fromEntries(
    ['png', 'webp', 'dds', 'ktx2'].map((format) => [format, { out: `build/${format}`, format, scale: 0.7 }]),
  );
  const [inNode, inElectron] = [
    await makeProject({ source: 'art', targets }, files),
    await makeProject({ source: 'art', targets }, files),
  ];
  expect((await inNode.build()).status).toBe(0);
  execFileSync(electronPath(), [builtCli, 'build'], {
    cwd: inElectron.folder,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(contentsOf(inElectron.at('build'))).toEqual(contentsOf(inNode.at('build')));
});
