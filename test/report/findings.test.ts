import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { editConfig } from '../../shared/project/edit-config.ts';
import { globFor } from '../../shared/project/literal-glob.ts';
import { tga } from '../support/format-writers.ts';
import { paint, pipelineOf, pngOf } from '../support/images.ts';
import { hasSamples, samplesFolder } from '../support/paths.ts';
import { makeProject, oneTarget } from '../support/project.ts';
import { quadModel } from '../support/quad-model.ts';
import { detail, detailed, flat, upscaled } from '../support/waste.ts';

const copying = { match: ['*.gltf', '*.bin'], format: 'copy' };
const named = (findings) => findings.map(({ kind, sources }) => `${kind} ${sources.join(' ')}`);

async function openGame(config, files) {
  const game = await makeProject(config, files);
  const { project } = await game.open();
  const edit = (change) => game.configure(editConfig(game.read('artkiln.json').toString(), change));
  return {
    ...game,
    edit,
    mend: ({ mend: { sources, settings } }) =>
      edit({ kind: 'rule', match: sources.map(globFor), target: 'pc', changes: settings }),
    build: () => project.build(),
    report: async () => (await project.report()).targets[0],
  };
}

test('each kind of waste is found, largest first, and a mend saves just what was promised', async () => {
  const rock = detail(128).data;
  const { text, bin } = quadModel({ baseColor: 'copy [1].tga' });
  const game = await openGame(oneTarget({ format: 'dds' }, { rules: [copying, { match: 'raw.png', codec: 'none' }] }), {
    'wall_normal.png': flat(256),
    'moss.png': upscaled(256, 4),
    'rock.png': detailed(128),
    'copy [1].tga': tga(paint(128, 128, (x, y) => [...rock.subarray((y * 128 + x) * 3).slice(0, 3), 255])),
    'raw.png': detailed(512, 1),
    'honest.png': detailed(128, 2),
    'quad.gltf': text,
    'quad.bin': bin,
  });
  let report = await game.report();
  expect(named(report.findings)).toEqual([
    'uncompressed raw.png',
    'flat wall_normal.png',
    'upscaled moss.png',
    'duplicate copy [1].tga rock.png',
  ]);
  while (report.findings.length > 0) {
    const { gpuBytes, findings } = report;
    game.mend(findings[0]);
    report = await game.report();
    expect(report.gpuBytes).toBe(gpuBytes - findings[0].savesGpuBytes);
    expect(named(report.findings)).toEqual(named(findings.slice(1)));
  }
  expect((await game.build()).errors).toEqual([]);
  expect(JSON.parse(game.read('out/quad.gltf')).images[0].uri).toBe('rock.dds');
  expect(existsSync(game.at('out/copy [1].dds'))).toBe(false);
});

test('small or faint detail is not waste', async () => {
  const { data: soft } = await sharp(await upscaled(256, 4))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const isLabel = (x, y) => x > 99 && x < 116 && y > 99 && y < 108;
  const game = await openGame(oneTarget({ format: 'dds' }), {
    'label.png': pngOf(
      paint(256, 256, (x, y) =>
        isLabel(x, y) ? Array(3).fill(255 * (x % 2)) : soft.subarray((y * 256 + x) * 3).slice(0, 3),
      ),
    ),
    'one_dot.png': pngOf(paint(256, 256, (x, y) => (x === 200 && y === 31 ? [255, 255, 255] : [20, 40, 60]))),
    'only_in_alpha.png': pngOf(paint(256, 256, (x, y) => [255, 255, 255, (x * 97 + y * y) % 256])),
    'fine_height.png': pngOf(paint(256, 256, (x, y) => [30000 + ((x * 97 + y * y) % 100)], Uint16Array)),
    'faint_grain.png': detailed(256, 0, 12),
  });
  expect(named((await game.report()).findings)).toEqual([]);
});

test('a mended picture gets its size back when detail is painted into it', async () => {
  const game = await openGame(oneTarget(), {
    'wall.png': flat(128, [90, 60, 30]),
    'big.png': upscaled(128, 2, 'nearest'),
  });
  for (const finding of (await game.report()).findings) game.mend(finding);
  await game.build();
  expect(game.manifest().map(({ width }) => width)).toEqual([64, 4]);
  await game.put('wall.png', detailed(128));
  await game.build();
  expect(game.manifest().map(({ width }) => width)).toEqual([64, 128]);
});

test('a shared duplicate survives a broken save and a rename, and is written again once it differs', async () => {
  const { text, bin } = quadModel({ baseColor: 'b.png' });
  const files = { 'a.png': detailed(32), 'b.png': detailed(32), 'quad.gltf': text, 'quad.bin': bin };
  const game = await openGame(oneTarget({}, { rules: [copying, { match: 'b.png', share: true }] }), files);
  async function linked() {
    const { errors } = await game.build();
    const { uri } = JSON.parse(game.read('out/quad.gltf')).images[0];
    expect(existsSync(game.at('out', uri))).toBe(true);
    return [uri, ...errors.map(({ source }) => source)];
  }
  expect(await linked()).toEqual(['a.png']);
  expect(game.manifest()[0].sources).toEqual(['a.png', 'b.png']);
  await game.put('b.png', 'half a save');
  expect(await linked()).toEqual(['a.png', 'art/b.png']);
  await game.put('b.png', files['b.png']);
  renameSync(game.at('art/a.png'), game.at('art/z.png'));
  expect(await linked()).toEqual(['z.png']);
  await game.put('z.png', detailed(32, 1));
  expect(await linked()).toEqual(['b.png']);
  await game.put('z.png', files['b.png']);
  expect(await linked()).toEqual(['z.png']);
  rmSync(game.at('art/z.png'));
  expect(await linked()).toEqual(['b.png']);
});

test('no mend is offered that would take a name away from the game', async () => {
  const game = await openGame(oneTarget(), {
    'a.png': detailed(32),
    'b.png': detailed(32),
    'photo.jpg': pipelineOf(detail(512)).jpeg().toBuffer(),
  });
  const { findings } = await game.report();
  expect(named(findings)).toEqual(['uncompressed photo.jpg', 'duplicate a.png b.png', 'larger photo.jpg']);
  expect(findings.filter(({ mend, advice }) => mend || !advice)).toEqual([]);
});

test('a finding is dismissed and brought back, even from under a wider pattern', async () => {
  const game = await openGame(oneTarget(), { 'ui/{a}.png': flat(64), 'ui/b.png': flat(64, [1, 2, 3]) });
  async function after(match, isListed) {
    game.edit({ kind: 'dismiss', finding: 'flat', match: [match], isListed });
    return (await game.report()).dismissed.flatMap(({ sources }) => sources).sort();
  }
  const odd = globFor('ui/{a}.png');
  expect(await after(odd, true)).toEqual(['ui/{a}.png']);
  expect(await after(odd, false)).toEqual([]);
  expect(await after('ui/**', true)).toEqual(['ui/b.png', 'ui/{a}.png']);
  expect(await after(odd, false)).toEqual(['ui/b.png']);
  expect(await after(odd, true)).toEqual(['ui/b.png', 'ui/{a}.png']);
});

test('an atlas is counted, and its sprites are neither findings nor limited', async () => {
  const config = oneTarget({ budget: 1000 }, { rules: [{ match: '*.png', atlas: 'sheet', share: true }] });
  const game = await makeProject(config, { 'a.png': flat(64), 'b.png': flat(64) });
  const [target] = (await (await game.open()).project.report({ fit: true })).targets;
  expect(target).toMatchObject({ fileCount: 2, findings: [], fit: { fits: false, gpuBytes: target.gpuBytes } });
  expect(target.gpuBytes).toBeGreaterThanOrEqual(64 * 64 * 4);
});

test.skipIf(!hasSamples)('the softest real art is not called upscaled, and the same art enlarged is', async () => {
  const game = await openGame(oneTarget({ format: 'dds' }), {
    'enlarged.png': sharp(await sharp(join(samplesFolder, 'art/hull_diff.jpg')).resize(256).toBuffer())
      .resize(512)
      .png()
      .toBuffer(),
  });
  for (const name of ['sprite_smoke.png', 'cover_grasslands.png', 'grate_albedo.png', 'ui_textbox.png'])
    cpSync(join(samplesFolder, 'art', name), game.at('art', name), { preserveTimestamps: true });
  expect(named((await game.report()).findings)).toEqual(['upscaled enlarged.png']);
});
