import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { roles } from '../../shared/roles.ts';
import { derive, sizesOf } from '../support/derive.ts';
import { largestGap, paint, picture, pipelineOf, pixelsOf, pngOf } from '../support/images.ts';

/** Lossy WebP stores colour as YUV, which alone moves a flat colour by a level or two. */
const LOSSY = 4;

describe.each(roles)('alpha, as %s', (role) => {
  const colour = role === 'normal' ? [38, 128, 218] : [200, 100, 50];
  const widths = role === 'pixel' ? ['original', 800, 400] : ['original', 1200, 800];
  const slack = role === 'color' ? LOSSY : 1;

  test('the colour under alpha 0 is kept at every size', async () => {
    const { variants } = await derive('a.png', pngOf(paint(1600, 64, (x) => [...colour, x < 800 ? 255 : 0])), {
      role,
      recipe: { widths },
    });
    expect(variants).toHaveLength(3);
    for (const { file, width } of variants) {
      const { at } = await pixelsOf(file);
      for (const x of [10, width / 2 - 1, width / 2, width / 2 + 2, width - 10])
        expect(largestGap(at(x, 8), colour)).toBeLessThanOrEqual(slack);
      expect([at(10, 8)[3], at(width - 10, 8)[3]]).toEqual([255, 0]);
    }
  });

  test.each([1, 3, 40])('a colour at alpha %i is not shifted by shrinking', async (alpha) => {
    const { variants } = await derive('a.png', pngOf(paint(1600, 32, () => [...colour, alpha])), {
      role,
      recipe: { quality: 'lossless', widths: [800] },
    });
    const pixel = (await pixelsOf(variants[0].file)).at(400, 8);
    expect(largestGap(pixel, colour)).toBeLessThanOrEqual(1);
    expect(pixel[3]).toBe(alpha);
  });
});

test('a white disc on transparent black shrinks with no dark rim, and with exact alpha', async () => {
  const disc = paint(1600, 400, (x, y) => (Math.hypot(x - 800, y - 200) < 180 ? [255, 255, 255, 255] : [0, 0, 0, 0]));
  const { variants } = await derive('disc.png', pngOf(disc), { role: 'color' });
  for (const { file } of variants) {
    const { data } = await pixelsOf(file);
    let darkestOverWhite = 255;
    for (let at = 0; at < data.length; at += 4)
      darkestOverWhite = Math.min(darkestOverWhite, 255 - ((255 - data[at + 1]) * data[at + 3]) / 255);
    expect(darkestOverWhite).toBeGreaterThan(228);
  }
  const alphaOf = ({ data }) => Buffer.from(data.filter((_, at) => at % 4 === 3));
  expect(alphaOf(await pixelsOf(variants[0].file)).equals(alphaOf(disc))).toBe(true);
});

test('a packed map resizes each channel on its own, whatever its alpha', async () => {
  const { variants } = await derive(
    'crate_mask.png',
    pngOf(paint(1600, 16, (x) => (x % 2 ? [0, 200, 0, 0] : [200, 0, 0, 250]))),
    { role: 'data' },
  );
  expect(largestGap((await pixelsOf(variants[2].file)).at(400, 4), [100, 100, 0, 125])).toBeLessThanOrEqual(1);
});

test('a normal map is exact at full size, and of unit length when shrunk', async () => {
  const ridges = paint(1600, 32, (x) => [x % 2 ? 218 : 38, 128, 218]);
  const { role, variants } = await derive('untitled.png', pngOf(ridges));
  expect(role).toBe('normal');
  const full = await pixelsOf(variants[0].file);
  expect([full.at(10, 5), full.at(11, 5)]).toEqual([
    [38, 128, 218, 255],
    [218, 128, 218, 255],
  ]);
  expect(largestGap((await pixelsOf(variants[2].file)).at(400, 8), [128, 128, 255])).toBeLessThanOrEqual(1);
});

test('a two-channel normal map is not renormalised', async () => {
  const { variants } = await derive('wall_normal.png', pngOf(paint(1600, 16, () => [140, 120, 0])), { role: 'normal' });
  expect((await pixelsOf(variants[2].file)).at(400, 4)).toEqual([140, 120, 0, 255]);
});

test.each([8, 1600])('a red and blue checker %i wide has no other colour in any variant', async (width) => {
  const block = width > 8 ? 4 : 1;
  const checker = paint(width, 8 * block, (x, y) =>
    (Math.floor(x / block) + Math.floor(y / block)) % 2 ? [0, 0, 255] : [255, 0, 0],
  );
  const { role, variants } = await derive('swatches.png', pngOf(checker));
  expect(role).toBe('pixel');
  for (const { file } of variants) {
    const { data } = await pixelsOf(file);
    expect(new Set(new Uint32Array(Uint8Array.from(data).buffer))).toEqual(new Set([0xff0000ff, 0xffff0000]));
  }
});

test.each([
  ['terrain_height.png', (x) => [1000 + x * 3]],
  ['terrain_mask.png', (x) => [1000 + x * 3, 777, 50_001, 0]],
])('16-bit %s gets 16-bit PNG variants beside the WebP ones', async (name, pixelAt) => {
  const asset = await derive(name, pngOf(paint(1600, 20, pixelAt, Uint16Array)));
  expect(sizesOf(asset)).toEqual([
    '1600×20 webp',
    '1600×20 png',
    '1200×15 webp',
    '1200×15 png',
    '800×10 webp',
    '800×10 png',
  ]);
  expect((await pixelsOf(asset.variants[1].file, { deep: true })).at(501, 3)[0]).toBe(2503);
  expect(
    largestGap((await pixelsOf(asset.variants[5].file, { deep: true })).at(250, 3), pixelAt(500.5)),
  ).toBeLessThanOrEqual(2);
  expect((await pixelsOf(asset.variants[0].file)).at(501, 3)[0]).toBe(Math.round(2503 / 257));
});

test('a 16-bit normal map keeps its values', async () => {
  const { variants } = await derive('wall_normal.png', pngOf(paint(1600, 8, () => [9598, 32768, 55937], Uint16Array)));
  expect((await pixelsOf(variants[1].file, { deep: true })).at(9, 3)).toEqual([9598, 32768, 55937, 65535]);
  expect(
    largestGap((await pixelsOf(variants[5].file, { deep: true })).at(9, 2), [9598, 32768, 55937]),
  ).toBeLessThanOrEqual(3);
});

test.each([
  [16384, 16, ['16384×16 png', '1200×1 webp', '800×1 webp']],
  [16, 16384, ['16×16384 png']],
  [4000, 1, ['4000×1 webp', '1200×1 webp', '800×1 webp']],
])('a %i×%i strip gives %j', async (width, height, expected) => {
  const asset = await derive('strip.png', pngOf(paint(width, height, () => [200, 100, 50])), { role: 'color' });
  expect(sizesOf(asset)).toEqual(expected);
  expect(largestGap((await pixelsOf(asset.variants.at(-1).file)).at(5, 0), [200, 100, 50])).toBeLessThanOrEqual(LOSSY);
});

test.each([2, 3, 4, 5, 6, 7, 8])(
  'EXIF orientation %i comes out upright, with widths planned on the upright size',
  async (orientation) => {
    const cornerAt = { 2: [1, 0], 3: [1, 1], 4: [0, 1], 5: [0, 0], 6: [0, 1], 7: [1, 1], 8: [1, 0] }[orientation];
    const [width, height] = orientation > 4 ? [100, 1000] : [1000, 100];
    const stored = paint(width, height, (x, y) =>
      +(x >= width / 2) === cornerAt[0] && +(y >= height / 2) === cornerAt[1] ? [255, 0, 0] : [0, 0, 0],
    );
    const asset = await derive('photo.jpg', pipelineOf(stored).withMetadata({ orientation }).jpeg().toBuffer(), {
      role: 'color',
    });
    expect(sizesOf(asset)).toEqual(['1000×100 webp', '800×80 webp']);
    expect(largestGap((await pixelsOf(asset.variants[1].file)).at(20, 10), [255, 0, 0])).toBeLessThanOrEqual(6);
  },
);

describe('colour profiles', () => {
  const flat = () => pipelineOf(paint(64, 64, () => [200, 100, 50]));

  test.each([
    ['p3', () => flat().withIccProfile('p3').png(), LOSSY],
    // Inks cannot make every sRGB colour, so the way there and back is not exact.
    ['cmyk', () => flat().toColourspace('cmyk').withIccProfile('cmyk').jpeg({ quality: 100 }), 15],
  ])('a %s cover becomes sRGB', async (_profile, encoded, slack) => {
    const { variants } = await derive('cover.png', encoded().toBuffer(), { role: 'color' });
    expect(largestGap((await pixelsOf(variants[0].file)).at(9, 9), [200, 100, 50])).toBeLessThanOrEqual(slack);
  });

  test.each(['normal', 'data'])('a profile never alters a %s map, or its preview', async (role) => {
    const tagged = await flat().withIccProfile('p3').png().toBuffer();
    const stored = [...(await sharp(tagged, { ignoreIcc: true }).raw().toBuffer()).subarray(0, 3), 255];
    expect(largestGap(stored, [200, 100, 50])).toBeGreaterThan(8);
    const { sha256, library, variants } = await derive('map.png', tagged, { role });
    expect((await pixelsOf(variants[0].file)).at(9, 9)).toEqual(stored);
    expect(
      (await pixelsOf((await library.pictures.picture({ kind: 'original', sha256, role })).bytes)).at(9, 9),
    ).toEqual(stored);
  });
});

test.each(['png', 'jpeg'])('the first half of a %s is an error', async (format) => {
  const whole = await sharp(await picture(600, 400))
    .toFormat(format)
    .toBuffer();
  const { error, variants } = await derive(`half.${format}`, whole.subarray(0, whole.length / 2));
  expect(error).toEqual({ code: 'incomplete', message: expect.stringContaining('the file is incomplete') });
  expect(variants).toEqual([]);
});

describe.each(['gif', 'webp'])('an animated %s', (format) => {
  test.each(['color', 'pixel'])('stays animated at every size as %s, and frames do not bleed', async (role) => {
    const colours = [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
    ];
    const { data, ...size } = paint(1000, 120, (x, y) => [...colours[Math.floor(y / 40)], x < 900 ? 255 : 0]);
    const source = sharp(data, { raw: { ...size, pageHeight: 40 }, animated: true }).toFormat(format, {
      delay: [100, 200, 300],
      loop: 3,
      lossless: true,
    });
    const asset = await derive(`walk.${format}`, source.toBuffer(), { role, recipe: { widths: ['original', 500] } });
    expect(sizesOf(asset)).toEqual(['1000×40 webp', '500×20 webp']);
    for (const { file } of asset.variants) {
      expect(await sharp(file).metadata()).toMatchObject({ pages: 3, delay: [100, 200, 300], loop: 3 });
      const second = await pixelsOf(await sharp(file, { page: 1 }).png().toBuffer());
      expect(largestGap(second.at(50, 0), colours[1])).toBeLessThanOrEqual(LOSSY);
    }
  });
});

test('Radiance light is tone-mapped and marked so, unless it is a map', async () => {
  const header = Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 3\n');
  const light = (...exponents) =>
    Buffer.concat([header, Buffer.from(exponents.flatMap((exponent) => [128, 128, 128, exponent]))]);
  const sky = await derive('sky.hdr', light(126, 129, 131), { role: 'color', recipe: { quality: 'lossless' } });
  const { at } = await pixelsOf(sky.variants[0].file);
  expect(sky.variants[0].toneMapped).toBe(true);
  expect(at(0, 0)[0] < at(1, 0)[0] && at(1, 0)[0] < at(2, 0)[0]).toBe(true);

  const map = await derive('rough.hdr', light(126, 127, 128), { role: 'data' });
  expect(map.variants[0].toneMapped).toBe(false);
  expect(largestGap((await pixelsOf(map.variants[0].file)).at(2, 0), [128])).toBeLessThanOrEqual(1);
});

test.each(['png', 'jpeg', 'avif'])('a %s recipe gives that format, but JPEG never drops alpha', async (format) => {
  const recipe = { format, quality: 90, widths: [32] };
  for (const alpha of [255, 128]) {
    const { variants } = await derive('a.png', pngOf(paint(64, 64, () => [200, 100, 50, alpha])), {
      role: 'color',
      recipe,
    });
    expect(variants.map((variant) => variant.format)).toEqual([format === 'jpeg' && alpha < 255 ? 'png' : format]);
    expect(largestGap((await pixelsOf(variants[0].file)).at(9, 9), [200, 100, 50, alpha])).toBeLessThanOrEqual(LOSSY);
  }
});

test('a channel previewed alone shows what lies under alpha 0', async () => {
  const { sha256, library } = await derive('a.png', pngOf(paint(16, 16, () => [200, 100, 50, 0])), { role: 'color' });
  const shown = async (channel) =>
    (await pixelsOf((await library.pictures.picture({ kind: 'original', sha256, role: 'color', channel })).bytes))
      .at(3, 3)
      .join();
  expect(await Promise.all(['r', 'g', 'b', 'a'].map(shown))).toEqual([
    '200,200,200,255',
    '100,100,100,255',
    '50,50,50,255',
    '0,0,0,255',
  ]);
});
