import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadProjects } from '../../electron/library/library.ts';
import { save } from './images.ts';
import { openLibrary, startCli, temporaryFolder } from './library.ts';

export const oneTarget = (target = {}, rest = {}) => ({
  source: 'art',
  targets: { pc: { out: 'out', ...target } },
  ...rest,
});

/** A project on disk. `files` are relative to its source folder, `art`. */
export async function makeProject(config, files = {}, folder = join(temporaryFolder(), 'game')) {
  const home = temporaryFolder();
  const project = {
    folder,
    at: (...path) => join(project.folder, ...path),
    configure: (next) =>
      save(project.at('artkiln.json'), typeof next === 'string' ? next : JSON.stringify(next, null, 2)),
    put: async (name, bytes) => save(project.at('art', name), await bytes),
    read: (...path) => readFileSync(project.at(...path)),
    manifest: (out = 'out') => JSON.parse(project.read(out, 'artkiln-manifest.json')).files,
    start: (...args) => startCli(args, { cwd: project.folder, env: { ...process.env, ARTKILN_HOME: home } }),
    run: (...args) => project.start(...args).ended,
    async build(...args) {
      const { stdout, ...ended } = await project.run('build', '--json', ...args);
      return { ...ended, ...(stdout && JSON.parse(stdout)) };
    },
    /** In this process, which is quicker. */
    async open({ workers = 2, ...options } = {}) {
      const place = { folder: project.folder, library: project.at('.artkiln'), ...options };
      (await loadProjects()).prepareOwnLibrary(project.folder);
      const library = await openLibrary({ folder: place.library, workers });
      await library.openProject(place);
      return library;
    },
  };
  project.configure(config);
  for (const [name, bytes] of Object.entries(files)) await project.put(name, bytes);
  return project;
}

/** A square, with a material that uses these images: `{ baseColor: 'a.png', normal: …, orm: … }`. */
export function quadModel(images, material = {}, buffer = 'quad.bin') {
  const slots = Object.keys(images);
  const slot = (name) => (images[name] ? { index: slots.indexOf(name) } : undefined);
  const floats = [
    [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0],
    [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
    [0, 1, 1, 1, 0, 0, 1, 0],
  ];
  const bin = Buffer.from(Float32Array.from(floats.flat()).buffer);
  const gltf = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, mode: 5, material: 0 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] },
      { bufferView: 1, componentType: 5126, count: 4, type: 'VEC3' },
      { bufferView: 2, componentType: 5126, count: 4, type: 'VEC2' },
    ],
    bufferViews: floats.map(({ length }, index) => ({
      buffer: 0,
      byteOffset: 48 * index,
      byteLength: 4 * length,
      target: 34962,
    })),
    buffers: [{ uri: buffer ?? undefined, byteLength: bin.length }],
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: slot('baseColor'), metallicRoughnessTexture: slot('orm') },
        normalTexture: slot('normal'),
        ...material,
      },
    ],
    textures: slots.map((_, source) => ({ source })),
    images: Object.values(images).map((uri) => ({ uri })),
  };
  return { gltf, bin, text: JSON.stringify(gltf) };
}
