import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { animationsOf } from '../../shared/atlas/animations.ts';
import { atlasNameFor } from '../../shared/atlas/model.ts';
import { pack } from '../../shared/atlas/pack.ts';
import { geometryOf, sizeProblem } from '../../shared/atlas/sprites.ts';
import { readConfig } from '../../shared/project/read-config.ts';

const settings = fc.record({
  pageSize: fc.integer({ min: 40, max: 300 }),
  padding: fc.nat(5),
  extrude: fc.nat(3),
  rotate: fc.boolean(),
  powerOfTwo: fc.boolean(),
  format: fc.constantFrom('png', 'ktx2'),
  codec: fc.constantFrom('uastc', 'astc6x6', 'astc8x8'),
});
const side = fc.integer({ min: 1, max: 60 });
const sizes = fc.array(fc.record({ width: side, height: side }), { minLength: 1, maxLength: 200, size: 'max' });

test('every picture is placed once, inside its limit, clear of the rest, and in blocks of its own', () => {
  const property = fc.property(settings, sizes, (asked, all) => {
    const { pageSize, padding, extrude } = asked;
    const block = asked.format === 'png' ? 1 : { uastc: 4, astc6x6: 6, astc8x8: 8 }[asked.codec];
    const fitting = all.filter((size) => !sizeProblem({ frames: [size] }, geometryOf(asked)));
    const pages = pack(fitting, geometryOf(asked));
    expect(pages.flatMap(({ places }) => places.map(({ index }) => index)).sort((a, b) => a - b)).toEqual([
      ...fitting.keys(),
    ]);
    for (const { width, height, places } of pages) {
      expect(Math.max(width, height)).toBeLessThanOrEqual(pageSize);
      if (asked.powerOfTwo) expect([Math.log2(width) % 1, Math.log2(height) % 1]).toEqual([0, 0]);
      if (block > 1) expect([width % 4, height % 4]).toEqual([0, 0]);
      if (!asked.rotate) expect(places.some(({ isRotated }) => isRotated)).toBe(false);
      const boxes = places.map(({ index, x, y, isRotated }) => {
        const [w, h] = (isRotated ? ['height', 'width'] : ['width', 'height']).map((key) => fitting[index][key]);
        return { left: x - extrude, top: y - extrude, right: x + w + extrude, bottom: y + h + extrude };
      });
      const isClear = (end, start) =>
        end + Math.max(0, padding - 2 * extrude) <= start && Math.ceil(end / block) <= Math.floor(start / block);
      const isBefore = (a, b) => isClear(a.right, b.left) || isClear(a.bottom, b.top);
      expect(boxes.filter((a) => a.left < 0 || a.top < 0 || a.right > width || a.bottom > height)).toEqual([]);
      expect(boxes.filter((a) => boxes.some((b) => a !== b && !isBefore(a, b) && !isBefore(b, a)))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 16, numRuns: 60 });
});

test.each([60, 600, 3000])('%i pictures leave little of their pages empty', (count) => {
  const all = Array.from({ length: count }, (_, n) => ({ width: 8 + ((n * 37) % 59), height: 8 + ((n * 53) % 61) }));
  const areaOf = (items) => items.reduce((total, { width, height }) => total + width * height, 0);
  expect(areaOf(all) / areaOf(pack(all, geometryOf({ padding: 0, extrude: 0 })))).toBeGreaterThan(0.88);
});

test('numbered files and animated images become animations, in the order of their numbers', () => {
  const stills = ['1.png', '2.png', 'a/run_1.png', 'a/run_10.png', 'a/run_2.png', 'b/01.png', 'b/2.png', 'lone_1.png'];
  const sprites = [
    ...stills.map((name) => ({ name, cut: { frames: [0] } })),
    ...['a/run.gif', 'b/3.gif'].map((name) => ({ name, cut: { frames: [0, 1] } })),
  ];
  expect(Object.fromEntries(animationsOf(sprites, 'all').map(({ name, frames }) => [name, frames]))).toEqual({
    all: ['1.png', '2.png'],
    'a/run': ['a/run_1.png', 'a/run_2.png', 'a/run_10.png'],
    'a/run.gif': ['a/run.gif', 'a/run.gif#1'],
    b: ['b/01.png', 'b/2.png'],
    'b/3': ['b/3.gif', 'b/3.gif#1'],
  });
});

const atlasIn = (atlas) =>
  readConfig(JSON.stringify({ source: 'art', targets: { pc: { out: 'out', atlas } } })).config.targets.pc.atlas;

test.each(['../up', 'a/../../up', '/root', 'C:\\x', 'a\\..\\..\\up', '.', 'a/', 'a//b', 'a#b', '', true])(
  'the atlas %j is refused, with its line',
  (atlas) => expect(() => atlasIn(atlas)).toThrow(/line 1: "atlas" cannot be/),
);

test("an atlas's name stays text, and any folder gives one that is taken", () => {
  expect(['007', 'on', 'ui\\HUD'].map(atlasIn)).toEqual(['007', 'on', 'ui/HUD']);
  expect(atlasIn(atlasNameFor('100% #1/etc.'))).toBe('100_ _1/etc_');
});
