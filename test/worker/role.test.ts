import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { holdsUnitVectors } from '../../electron/worker/role/normals.ts';
import { decoded, grain, painted, roleOf } from '../support/decoding.ts';
import { hasSamples, samplesFolder } from '../support/paths.ts';

const SIDE = 96;
const square = (paint: (x: number, y: number) => number[], bits: 8 | 16 = 8) => painted(SIDE, SIDE, paint, bits);

function bump(x: number, y: number): number[] {
  const [across, down] = [0.5 * Math.sin(x / 3), 0.5 * Math.cos(y / 4)];
  return [across, down, Math.sqrt(1 - across ** 2 - down ** 2)].map((part) => 127.5 * (part + 1));
}

function wood(x: number, y: number): number[] {
  const light = 0.5 + 0.3 * Math.sin(x / 9 + y / 23) + 0.2 * grain(x, y);
  return [220 * light, 150 * light + 6 * grain(x, y, 1), 90 * light];
}

const discCover = (x: number, y: number): number => 255 * Math.max(0, Math.min(1, 36 - Math.hypot(x - 48, y - 48)));
const PALETTE = [
  [20, 12, 28],
  [208, 70, 72],
  [109, 170, 44],
  [218, 212, 94],
  [89, 125, 206],
];
const tiles = (scale: number) =>
  square((x, y) => PALETTE[Math.floor(5 * grain(Math.floor(x / scale), Math.floor(y / scale)))]!);

/** Smooth noise with a bump about every `cell` pixels. */
function valueNoise(x: number, y: number, cell: number, seed = 0): number {
  const [column, row] = [Math.floor(x / cell), Math.floor(y / cell)];
  const [u, v] = [x / cell - column, y / cell - row].map((part) => part * part * (3 - 2 * part));
  const along = (line: number) => (1 - u) * grain(column, line, seed) + u * grain(column + 1, line, seed);
  return 255 * ((1 - v) * along(row) + v * along(row + 1));
}

function worley(x: number, y: number): number {
  const distances = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((nth) => {
    const [column, row] = [(x >> 5) + (nth % 3) - 1, (y >> 5) + Math.floor(nth / 3) - 1];
    return Math.hypot(column + grain(column, row) - x / 32, row + grain(column, row, 1) - y / 32);
  });
  return 255 * Math.min(1, ...distances);
}

const dxt5nm = (red: number, blue: number) => square((x, y) => [red, bump(x, y)[1]!, blue, bump(x, y)[0]!]);
const sparkAt = (x: number, y: number, radius: number) => PALETTE[Math.hypot(x - 32, y - 32) < radius ? 3 : 0]!;

/** Flat panels and a round badge, as a mock-up has. */
function flatDesign(x: number, y: number): number[] {
  const badge = Math.max(0, Math.min(1, 40 - Math.hypot(x - 400, y - 300)));
  return PALETTE[(Math.floor(x / 270) + Math.floor(y / 130)) % 5]!.map((part) => part + (255 - part) * badge);
}

const art = {
  dxt5nm: dxt5nm(255, 255),
  dxt5nmOnBlack: dxt5nm(0, 0),
  dxt5nmOfUnitLength: dxt5nm(255, 128),
  greyDxt5nm: square((x, y) => [1, 1, 1, 0].map((part) => bump(x, y)[part]!)),
  flatDxt5nm: square(() => [255, 128, 255, 128]),
  slopesAndRoughness: square((x, y) => [...bump(x, y).slice(0, 2), 60 + 60 * grain(x, y), x < 40 ? 0 : 255]),
  slopesInGreenAndBlue: square((x, y) => [40 * grain(x, y), ...bump(x, y).slice(0, 2)]),
  greyNoise: square((x, y) => [255 * grain(x, y)]),
  clouds: painted(256, 256, (x, y) => [
    [4, 2, 1].reduce((sum, size) => sum + size * valueNoise(x, y, 8 * size), 0) / 7,
  ]),
  threeNoises: painted(256, 256, (x, y) => [0, 1, 2].map((seed) => valueNoise(x, y, 16, seed))),
  cells: painted(256, 256, (x, y) => [worley(x, y)]),
  glow: painted(256, 256, (x, y) => [255 * Math.exp(-((Math.hypot(x - 128, y - 128) / 70) ** 2))]),
  stars: painted(640, 480, (x, y) => PALETTE[grain(x >> 1, y >> 1) < 0.01 ? 1 + (((x >> 1) + (y >> 1)) % 4) : 0]!),
  bar: painted(60, 12, (_, y) => PALETTE[y < 2 || y > 9 ? 1 : 3]!),
  panel: painted(320, 90, (x, y) => PALETTE[x % 318 < 2 || y % 88 < 2 ? 1 : 3]!),
  glass: painted(14, 14, (x, y) => [
    255,
    255,
    255,
    [0, 255, 100, 100, 0][Math.floor(Math.hypot(x - 6, y - 6) / 2)] ?? 0,
  ]),
  faintTile: painted(16, 16, (x, y) => [200, 190, 150].map((part) => part + 6 * grain(x, y))),
  burst: {
    ...painted(64, 64 * 4, (x, y) => sparkAt(x, y % 64, 9 * (y >> 6))),
    height: 64,
    animation: { delays: [50, 50, 50, 50], loop: 0 },
  },
  atlas: painted(512, 512, (x, y) => {
    const [shade, palette] = [Math.floor(4 * grain(x, y)), [x >> 4, y >> 4] as const];
    // Two of each sprite's four shades are nearly the same.
    return [0, 1, 2].map(
      (channel) => 250 * grain(...palette, channel + 3 * Math.max(1, shade)) + 3 * Math.min(1, shade),
    );
  }),
  flatDesign: painted(800, 600, flatDesign),
  logo: painted(600, 600, (x, y) => [255 * Math.max(0, Math.min(1, 250 - Math.hypot(x - 300, y - 300)))]),
  normals: square(bump),
  deepNormals: square((x, y) => bump(x, y).map((value) => value * 257), 16),
  bakedIsland: square((x, y) => (x < 30 ? bump(x, y) : [0, 0, 0])),
  twoChannelNormals: square((x, y) => [...bump(x, y).slice(0, 2), 0]),
  ridges: square((x) => [x % 2 ? 218 : 38, 128, 218]),
  flatNormals: square(() => [128, 128, 255]),
  packed: square((x, y) => [235 + 20 * Math.sin(y / 7), 100 + 60 * grain(x, y), x > 60 ? 255 : 0]),
  heights: square((x, y) => [300 * x + 7 * y], 16),
  grey: square((x, y) => [wood(x, y)[0]!]),
  hiddenData: square((x, y) => [...wood(x, y), x < 48 ? 0 : 255]),
  checker: painted(8, 8, (x, y) => ((x + y) % 2 ? [255, 0, 0] : [0, 0, 255])),
  tiles: tiles(2),
  enlargedTiles: tiles(8),
  photo: square(wood),
  sprite: square((x, y) => (discCover(x, y) ? [...wood(x, y), discCover(x, y)] : [0, 0, 0, 0])),
  whiteDisc: square((x, y) => [255, 255, 255, discCover(x, y)]),
  flat: square(() => [200, 100, 50]),
  halves: square((x) => [200, 100, 50, x < 48 ? 0 : 255]),
  onePixel: painted(1, 1, () => [9, 9, 9]),
  sky: square(() => [135, 206, 235]),
  olive: square(() => [128, 128, 0]),
  gradient: square((x, y) => [2.66 * x, 2.66 * y, 220]),
  sunset: painted(256, 256, (_, y) => [255, y, 0]),
  noise: square((x, y) => [0, 1, 2].map((channel) => 255 * grain(x, y, channel))),
};
type Art = keyof typeof art;

const cases = <T>(byRole: Record<string, T[]>): [T, string][] =>
  Object.entries(byRole).flatMap(([role, items]) => items.map((item): [T, string] => [item, role]));

describe('by content alone', () => {
  test.each(
    cases<Art>({
      normal: ['normals', 'deepNormals', 'bakedIsland', 'twoChannelNormals', 'ridges', 'flatNormals', 'dxt5nm'],
      data: ['packed', 'heights', 'noise', 'greyNoise', 'clouds', 'threeNoises', 'cells'],
      pixel: ['checker', 'tiles', 'enlargedTiles', 'stars', 'bar', 'panel', 'glass', 'faintTile', 'burst', 'atlas'],
      color: [
        'grey',
        'photo',
        'sprite',
        'whiteDisc',
        'flat',
        'halves',
        'onePixel',
        'sky',
        'olive',
        'gradient',
        'sunset',
        'glow',
        'flatDesign',
        'logo',
      ],
    }),
  )('%s is %s', (kind, role) => {
    expect(roleOf('untitled.png', art[kind]).role).toBe(role);
  });
});

describe('by name and content', () => {
  test.each(
    cases<string>({
      normal: [
        'props/door/T_Door_N.TGA olive',
        'doorNormal.png olive',
        'door-normal-2k.png olive',
        'door_nor_gl_1k.jpg photo',
        'Bricks01_2K_NormalGL.png photo',
        'normals/door.png olive',
        'door_albedo.png normals',
        'door_bump.png normals',
        'door_n.dds dxt5nm',
        'door_normal.dds dxt5nmOnBlack',
        'door_n.dds dxt5nmOfUnitLength',
        'door_n.dds greyDxt5nm',
        'door_n.dds flatDxt5nm',
        'door_n.png slopesAndRoughness',
        'door_normal.png slopesInGreenAndBlue',
      ],
      data: [
        'T_Door_ORM.tga photo',
        'hull_arm_1k.jpg noise',
        'door_Roughness.1001.png grey',
        'door-ao.png grey',
        'door_metal.png grey',
        'door_metallicRoughness.png flat',
        'terrain_height_v2.png grey',
        'decal_mask.png hiddenData',
        'decal_mask.png halves',
        'team_mask.png checker',
        'roughness/door.png grey',
        'door_albedo.png packed',
        'noise.png grey',
        'T_Noise_Fire_02.png photo',
        'bluenoise64.png grey',
        'perlin.png whiteDisc',
      ],
      color: [
        'button_normal.png sprite',
        'button_normal.png sky',
        'difficulty_normal.png gradient',
        'knight_arm.png sprite',
        'knight_arm.png photo',
        'ghost_mask.png sprite',
        'ghost_mask_icon.png grey',
        'metal_door_albedo.png grey',
        'rusty_metal.png photo',
        'rough_stone.png grey',
        'storm_farm.png grey',
        'door_albedo.png heights',
        'door_albedo.png flatNormals',
        'pixel_hero.png photo',
        'sky.hdr heights',
        'noise_icon.png photo',
        'make_noise.png sprite',
        'marble_albedo.png clouds',
      ],
      pixel: ['hero_normal.png tiles', 'hero_albedo.png tiles'],
    }),
  )('%s is %s', (example, role) => {
    const [name, kind] = example.split(' ') as [string, Art];
    expect(roleOf(name, art[kind]).role).toBe(role);
  });

  test('the reason says when the name was overruled', () => {
    expect(roleOf('hero_normal.png', art.sprite).reason).toBe(
      'Its name has "normal", but it looks like an ordinary picture.',
    );
  });
});

test('only whole unit vectors may be renormalised', () => {
  const kinds: Art[] = [
    'normals',
    'deepNormals',
    'bakedIsland',
    'ridges',
    'twoChannelNormals',
    'dxt5nm',
    'dxt5nmOnBlack',
    'dxt5nmOfUnitLength',
    'greyDxt5nm',
    'olive',
    'heights',
    'noise',
  ];
  expect(kinds.filter((kind) => holdsUnitVectors(art[kind]))).toEqual([
    'normals',
    'deepNormals',
    'bakedIsland',
    'ridges',
  ]);
});

describe.skipIf(!hasSamples)('real art', () => {
  const folder = join(samplesFolder, 'art');
  const names = hasSamples ? readdirSync(folder).filter((name) => !name.endsWith('.md')) : [];
  const roleByName = { normal: /_normal|_nor_gl/, data: /_orm|_arm/, pixel: /^pixel_/, color: /./ };

  test.each(names)('%s has its role under its own name, none, and misleading ones', async (name) => {
    const raster = await decoded(readFileSync(join(folder, name)));
    const role = Object.entries(roleByName).find(([, pattern]) => pattern.test(name))![0];
    const aliases = [name, 'untitled.png', 'hero_normal.png', 'metal_door_albedo.png', 'ghost_mask_icon.png'];
    // Opaque grey under a data map's name cannot be told from one.
    if (raster.channels > 1) aliases.push('knight_arm.png');
    expect(aliases.filter((alias) => roleOf(alias, raster).role !== role)).toEqual([]);
  });
});

test.skipIf(!hasSamples)('at least 99% of real sprites are pixel art', async () => {
  const folder = join(samplesFolder, 'sprites');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(png|gif)$/.test(name));
  const missed: string[] = [];
  for (const name of names) {
    if (roleOf(name, await decoded(readFileSync(join(folder, name)))).role !== 'pixel') missed.push(name);
  }
  expect(missed.length / names.length, missed.join()).toBeLessThanOrEqual(0.01);
});
