import type { Sharp } from 'sharp';
import { clamp, mix } from '../../../shared/numbers.ts';
import { pipelineOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { sharp } from '../sharp.ts';
import { clouds, scatter } from './noise.ts';

const SIDE = 1024;
const SMALL_SIDE = 256;

function smallPlaster(): Raster {
  const data = new Uint8Array(SMALL_SIDE * SMALL_SIDE * 3);
  for (let at = 0; at < SMALL_SIDE * SMALL_SIDE; at++) {
    const [u, v] = [(at % SMALL_SIDE) / SMALL_SIDE, Math.floor(at / SMALL_SIDE) / SMALL_SIDE];
    const [moss, grain] = [clamp(clouds(u, v, 4, 5) * 4 - 1.8, 0, 1), 0.8 + clouds(u, v, 16, 3) * 0.3];
    data.set([mix(214, 84, moss) * grain, mix(200, 118, moss) * grain, mix(172, 58, moss) * grain], at * 3);
  }
  return { data, width: SMALL_SIDE, height: SMALL_SIDE, channels: 3 };
}

/** The bricks are drawn smooth, and need grit to deserve their size. */
function gritty(raster: Raster): Raster {
  const data = Uint8ClampedArray.from(
    raster.data,
    (value, at) => value * (0.92 + 0.16 * scatter(Math.floor(at / 3), 0)),
  );
  return { ...raster, data: new Uint8Array(data.buffer) };
}

/** Bricks with no waste, and one of each mistake: a duplicate, an upscaled texture and a flat map. */
export function projectTextures(smoothAlbedo: Raster, smoothOrm: Raster): Record<string, Sharp> {
  const albedo = gritty(smoothAlbedo);
  return {
    'textures/brick_albedo.png': pipelineOf(albedo),
    'textures/brick_orm.png': pipelineOf(gritty(smoothOrm)),
    'textures/chimney_albedo.png': pipelineOf(albedo),
    'textures/plaster_albedo.png': pipelineOf(smallPlaster()).resize(SIDE, SIDE),
    'textures/plaster_normal.png': sharp({ create: { width: SIDE, height: SIDE, channels: 3, background: '#8080ff' } }),
  };
}

/** A glTF file of three walls in a row, which use the sample's textures. */
export function sampleModel(): string {
  const maps = ['brick_albedo', 'brick_normal', 'brick_orm', 'chimney_albedo', 'plaster_albedo', 'plaster_normal'];
  const use = (name: string): { index: number } => ({ index: maps.indexOf(name) });
  const materials = [
    ['brick', 'brick'],
    ['chimney', 'brick'],
    ['plaster', 'plaster'],
  ].map(([name, relief]) => ({
    name,
    normalTexture: use(`${relief}_normal`),
    pbrMetallicRoughness: { baseColorTexture: use(`${name}_albedo`), metallicRoughnessTexture: use('brick_orm') },
  }));
  const corners = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0]);
  const [FLOAT, ARRAY_BUFFER, TRIANGLE_STRIP] = [5126, 34962, 5];
  const model = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [...materials.keys()] }],
    nodes: materials.map(({ name }, mesh) => ({ name, mesh, translation: [mesh, 0, 0] })),
    meshes: materials.map((_each, material) => ({
      primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: TRIANGLE_STRIP, material }],
    })),
    materials,
    textures: maps.map((_name, source) => ({ source })),
    images: maps.map((name) => ({ uri: `../textures/${name}.png` })),
    accessors: [
      { bufferView: 0, componentType: FLOAT, count: 4, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] },
      { bufferView: 1, componentType: FLOAT, count: 4, type: 'VEC2' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 48, target: ARRAY_BUFFER },
      { buffer: 0, byteOffset: 48, byteLength: 32, target: ARRAY_BUFFER },
    ],
    buffers: [
      {
        byteLength: corners.byteLength,
        uri: `data:application/octet-stream;base64,${Buffer.from(corners.buffer).toString('base64')}`,
      },
    ],
  };
  return JSON.stringify(model, null, 2);
}
