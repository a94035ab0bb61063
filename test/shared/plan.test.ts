import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planVariants, specsOf } from '../../shared/plan/variants.ts';
import { browserFormats, defaultRecipes } from '../../shared/recipe.ts';
import { roles } from '../../shared/roles.ts';

const side = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 20_000 }));
const facts = fc.record({
  format: fc.constant('png'),
  width: side,
  height: side,
  frames: fc.constantFrom(1, 1, 5),
  depth: fc.constantFrom(8, 16),
  hasAlpha: fc.boolean(),
  hdr: fc.boolean(),
});
const recipe = fc.record({
  widths: fc.array(fc.oneof(fc.constantFrom('original', 'ladder'), side), { minLength: 1, maxLength: 6 }),
  format: fc.constantFrom(...browserFormats),
  quality: fc.integer({ min: 1, max: 100 }),
  effort: fc.constant('fast'),
});

function forEveryPlan(check, among = roles) {
  const property = fc.property(facts, fc.constantFrom(...among), recipe, (image, role, chosen) =>
    check(planVariants(image, role, chosen), image),
  );
  fc.assert(property, { seed: 20270102, numRuns: 500 });
}

test('never upscales, and no side is below 1', () =>
  forEveryPlan((plan, image) => {
    expect(plan.variants.length).toBeGreaterThan(0);
    for (const { width, height } of specsOf(plan)) {
      expect(Math.min(width, height)).toBeGreaterThanOrEqual(1);
      expect(width).toBeLessThanOrEqual(image.width);
      expect(height).toBeLessThanOrEqual(image.height);
    }
  }));

test('no width comes twice in one format, and the widest is first', () =>
  forEveryPlan(({ variants }) => {
    expect(new Set(variants.map(({ width, format }) => `${width}.${format}`)).size).toBe(variants.length);
    const widths = variants.map(({ width }) => width);
    expect(widths).toEqual(widths.toSorted((a, b) => b - a));
  }));

test('keeps the aspect to the nearest pixel', () =>
  forEveryPlan(
    ({ variants }, image) => {
      for (const { width, height } of variants) {
        expect(Math.abs(height - Math.max(1, (width * image.height) / image.width))).toBeLessThanOrEqual(0.5);
      }
    },
    ['color', 'normal', 'data'],
  ));

test('divides both sides of pixel art by one whole factor', () =>
  forEveryPlan(
    ({ variants }, image) => {
      for (const { width, height } of variants) {
        const factor = Math.ceil(Math.max(image.width / width, image.height / height));
        expect([Math.ceil(image.width / factor), Math.ceil(image.height / factor)]).toEqual([width, height]);
      }
    },
    ['pixel'],
  ));

test('never picks a format that would drop alpha or cannot hold the size', () =>
  forEveryPlan(({ variants }, image) => {
    for (const { format, width, height } of variants) {
      expect(format === 'jpeg' && image.hasAlpha).toBe(false);
      expect(format === 'webp' && Math.max(width, height) > 16383).toBe(false);
    }
  }));

test.each([
  [1600, ['original', 1200, 800], [1600, 1200, 800]],
  [1200, ['original', 1200, 800], [1200, 800]],
  [600, [1200, 800], [600]],
  [300, ['original', 'ladder'], [300, 256, 128, 64, 32]],
])('%i wide with widths %j gives %j', (width, widths, expected) => {
  const plan = planVariants({ width, height: 400, frames: 1, depth: 8 }, 'color', { ...defaultRecipes.color, widths });
  expect(plan.variants.map((variant) => variant.width)).toEqual(expected);
});
