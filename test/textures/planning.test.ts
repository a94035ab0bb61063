import { expect, test } from 'vitest';
import { gpuBytesOf } from '../../shared/plan/gpu-bytes.ts';
import { planOutput } from '../../shared/plan/outputs.ts';
import { fittedWithin } from '../../shared/plan/sizes.ts';
import { planVariants, variantsAt } from '../../shared/plan/variants.ts';

const image = { format: 'png', width: 64, height: 64, frames: 1, depth: 8, hasAlpha: false, hdr: false };

function plan(facts, role, asked, size = undefined) {
  const all = { ...image, ...facts };
  const specs = variantsAt(all, role, size ?? { width: all.width, height: all.height }, {
    quality: 80,
    effort: 'fast',
    ...asked,
  });
  expect(specs).toHaveLength(1);
  return specs[0];
}

test.each([
  [{}, 'color', 'dds', undefined, 'bc7 8'],
  [{}, 'normal', 'dds', undefined, 'bc5 8'],
  [{ hasAlpha: true }, 'normal', 'dds', undefined, 'bc7 8'],
  [{}, 'normal', 'ktx2', undefined, 'uastc 8'],
  [{}, 'pixel', 'ktx2', undefined, 'none 8'],
  [{ width: 30 }, 'pixel', 'dds', 'bc7', 'none 8'],
  [{ depth: 16 }, 'data', 'dds', undefined, 'none 16'],
  [{ depth: 16 }, 'color', 'dds', undefined, 'bc7 8'],
  [{ isLookupTable: true }, 'data', 'ktx2', 'etc1s', 'none 8'],
  [{ height: 3 }, 'color', 'dds', 'bc7', 'none 8'],
  [{ hasAlpha: true }, 'color', 'dds', 'bc1', 'bc3 8'],
  [{ hdr: true }, 'color', 'dds', 'bc1', 'bc6h 32'],
  [{ hdr: true }, 'color', 'ktx2', 'etc1s', 'uastc 32'],
  [{ hdr: true, hasAlpha: true }, 'color', 'dds', undefined, 'none 32'],
  [{ hdr: true }, 'data', 'dds', 'bc4', 'none 32'],
])('%j as %s in %s, asked for %s, is %s', (facts, role, format, codec, expected) => {
  const spec = plan(facts, role, { format, codec });
  expect(`${spec.codec} ${spec.depth}`).toBe(expected);
});

test('each face is rounded down to whole blocks, and an animation stays one', () => {
  const cube = { width: 22, height: 132, layers: { kind: 'cube', count: 6 } };
  expect(plan(cube, 'color', { format: 'dds' })).toMatchObject({ width: 20, height: 120, mipmaps: true });
  expect(plan({ width: 22 }, 'pixel', { format: 'dds' })).toMatchObject({ width: 22, mipmaps: false });
  expect(plan({ frames: 3 }, 'color', { format: 'dds' })).toMatchObject({ format: 'webp' });
});

test('widths that round alike give one texture, and a texture is never the thumbnail', () => {
  const { variants, thumbnail } = planVariants(image, 'color', {
    widths: [64, 35, 33],
    format: 'dds',
    quality: 80,
    effort: 'fast',
  });
  expect([variants.map(({ width }) => width), thumbnail.format]).toEqual([[64, 32], 'webp']);
});

test('what cannot be made is refused, with the largest size that can', () => {
  expect(() => plan({}, 'color', { format: 'dds', codec: 'uastc' })).toThrow('A DDS file cannot hold uastc');
  const large = { width: 8192, height: 4096 };
  const etc1s = (side) => plan(large, 'color', { format: 'ktx2', codec: 'etc1s' }, fittedWithin(large, side));
  expect(() => etc1s(8192)).toThrow('A maxSize of 4344');
  expect(etc1s(4344).width).toBe(4344);
  expect(() => etc1s(4348)).toThrow('too large for ETC1S');
});

test('BC7 is told the cut-off even where nothing is shrunk', () => {
  const analysis = { role: 'color', facts: { ...image, hasAlpha: true } };
  const cutoffIn = (format) =>
    planOutput(analysis, { target: 'pc', settings: { format, mipmaps: false, alphaCutoff: 1 } }).alphaCutoff;
  expect([cutoffIn('dds'), cutoffIn('png')]).toEqual([1, undefined]);
});

test('a picture takes four channels on a GPU, and a third more with mipmaps', () => {
  const size = { width: 4, height: 2 };
  expect([8, 16, 32].map((depth) => gpuBytesOf({ ...size, depth }))).toEqual([32, 64, 128]);
  expect(gpuBytesOf({ ...size, depth: 8 }, true)).toBe(4 * (8 + 2 + 1));
});
