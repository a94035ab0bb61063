import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { grain } from '../support/decoding.ts';
import { join as bytesOf, le32, tga } from '../support/format-writers.ts';
import { paint, picture, pixelsOf, pngOf } from '../support/images.ts';
import { contentsOf } from '../support/library.ts';
import { makeProject, oneTarget } from '../support/project.ts';
import { quadModel } from '../support/quad-model.ts';

const copying = { rules: [{ match: ['**/*.gltf', '**/*.glb', '**/*.bin'], format: 'copy' }] };

async function errorsIn(path) {
  const externalResourceFunction = async (uri) =>
    new Uint8Array(await readFile(join(dirname(path), decodeURIComponent(uri))));
  const { issues } = await validateBytes(new Uint8Array(await readFile(path)), { externalResourceFunction });
  return issues.messages.filter(({ severity }) => severity === 0);
}

function crate() {
  const { text, bin } = quadModel({
    baseColor: '../maps/caf%C3%A9 wood.tga',
    normal: '..\\Maps\\B.png',
    orm: '../maps/c.png',
  });
  const wood = tga(paint(32, 32, (x, y) => [8 * x, 8 * y, 200 * grain(x, y), 255]));
  return {
    'models/crate.gltf': text,
    'models/quad.bin': bin,
    'maps/cafe\u0301 wood.tga': wood,
    'maps/b.png': picture(32, 32, 1),
    'maps/c.png': picture(32, 32, 2),
  };
}

test("a later rule that gives a model's folder a format still copies the model, and converts what was a copied image", async () => {
  const rules = [
    { match: '**', format: 'copy' },
    { match: ['models/**', 'maps/b.png'], format: 'webp' },
  ];
  const project = await makeProject(oneTarget({}, { rules }), crate());
  const { errors, written } = await project.build();
  expect(errors).toEqual([]);
  expect(written).toEqual(expect.arrayContaining(['out/models/crate.gltf', 'out/models/quad.bin', 'out/maps/b.webp']));
  expect(written).not.toContain('out/maps/b.png');
});

test.each([
  ['png', undefined],
  ['jpeg', undefined],
  ['webp', 'EXT_texture_webp'],
  ['ktx2', 'KHR_texture_basisu'],
])('a copied model points at its %s images, gives them their roles, and is valid', async (format, extension) => {
  const project = await makeProject(oneTarget({ format }, copying), crate());
  expect((await project.build()).errors).toEqual([]);
  const gltf = JSON.parse(project.read('out/models/crate.gltf'));
  expect(gltf.images[0].uri).toBe(`../maps/caf%C3%A9%20wood.${format.replace('jpeg', 'jpg')}`);
  expect(gltf.extensionsRequired).toEqual(extension && [extension]);
  expect(gltf.textures[0]).toEqual(extension ? { extensions: { [extension]: { source: 0 } } } : { source: 0 });
  expect(project.manifest().map(({ role }) => role)).toEqual(['normal', 'data', 'color', undefined, undefined]);
  expect(await errorsIn(project.at('out/models/crate.gltf'))).toEqual([]);
});

test('a GLB is pointed at its outside images too, and one that used WebP no longer says so', async () => {
  const { gltf, bin } = quadModel({ baseColor: 'a.webp' }, {}, null);
  Object.assign(gltf, {
    textures: [{ extensions: { EXT_texture_webp: { source: 0 } } }],
    extensionsUsed: ['EXT_texture_webp'],
    extensionsRequired: ['EXT_texture_webp'],
  });
  const json = JSON.stringify(gltf).padEnd(2000);
  const glb = bytesOf(
    'glTF',
    le32(2, 28 + json.length + bin.length, json.length),
    'JSON',
    json,
    le32(bin.length),
    'BIN\0',
    bin,
  );
  const project = await makeProject(oneTarget({}, copying), { 'a.glb': glb, 'a.webp': picture(16, 16) });
  expect((await project.build()).errors).toEqual([]);
  expect(await errorsIn(project.at('out/a.glb'))).toEqual([]);
  expect(project.read('out/a.glb').includes('webp')).toBe(false);
});

test("a mask's cut-off keeps the leaves as full when they are shrunk", async () => {
  const leaves = paint(256, 256, (x, y) => [40, 160, 40 * grain(x, y), grain(x >> 1, y >> 1, 3) < 0.25 ? 255 : 0]);
  const { text, bin } = quadModel({ baseColor: 'masked.png' }, { alphaMode: 'MASK', alphaCutoff: 0.6 });
  const project = await makeProject(oneTarget({ maxSize: 32 }), {
    'tree.gltf': text,
    'quad.bin': bin,
    'masked.png': pngOf(leaves),
    'plain.png': pngOf(leaves),
  });
  await project.build();
  const coverage = async (name) =>
    (await pixelsOf(project.read('out', name))).data.filter((value, at) => at % 4 === 3 && value >= 153).length / 1024;
  expect(await coverage('masked.png')).toBeCloseTo(0.25, 1);
  expect(await coverage('plain.png')).toBeLessThan(0.05);
});

test('a broken model keeps its last good copy and its roles, and a missing file is named', async () => {
  const files = crate();
  const project = await makeProject(oneTarget({ format: 'webp' }, copying), files);
  await project.build();
  const good = contentsOf(project.at('out'));
  await project.put('models/crate.gltf', files['models/crate.gltf'].slice(0, 99));
  expect(await project.build()).toMatchObject({ status: 1, encoded: 0, errors: [{ source: 'art/models/crate.gltf' }] });
  expect(contentsOf(project.at('out'))).toEqual(good);
  project.configure(oneTarget({ format: 'png' }, copying));
  await project.build();
  expect(await errorsIn(project.at('out/models/crate.gltf'))).toEqual([]);
  await project.put('models/crate.gltf', files['models/crate.gltf'].replace('quad.bin', 'gone.bin'));
  expect((await project.build()).errors).toMatchObject([
    { code: 'broken-link', message: expect.stringContaining('models/gone.bin') },
  ]);
});
