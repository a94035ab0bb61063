import { zstdDecompressSync } from 'node:zlib';
import * as ktx from 'ktx-parse';
import { describe, expect, test } from 'vitest';
import { codecsIn } from '../../shared/codecs.ts';
import { gpuBytesOf } from '../../shared/plan/gpu-bytes.ts';
import { decoded } from '../support/decoding.ts';
import { largestGap, paint } from '../support/images.ts';
import { makeProject } from '../support/project.ts';
import { levelOf, lightOf, quarters, rough, textureOf } from '../support/textures.ts';

const opaque = paint(48, 48, quarters);
const glass = paint(48, 48, (x, y) => [...quarters(x, y), x < 24 ? 255 : 100]);
const faceColour = (face) => [40 * face, 250 - 40 * face, 90];
const stack = (kind, count) => ({ ...paint(8, 8 * count, (_, y) => faceColour(y >> 3)), layers: { kind, count } });
const words = (bytes, start, count) => Array.from({ length: count }, (_, nth) => bytes.readUInt32LE(start + 4 * nth));
const everyCodec = Object.entries(codecsIn).flatMap(([format, codecs]) => codecs.map((codec) => [format, codec]));

describe('DDS headers', () => {
  test.each([
    ['bc1', 'color', opaque, 72, 8, 3],
    ['bc3', 'color', glass, 78, 16, 1],
    ['bc4', 'data', opaque, 80, 8, 3],
    ['bc5', 'normal', opaque, 83, 16, 3],
    ['bc6h', 'color', opaque, 95, 16, 3],
    ['bc7', 'color', opaque, 99, 16, 3],
    ['bc7', 'data', glass, 98, 16, 1],
  ])('%s as %s', async (codec, role, raster, dxgi, blockBytes, alphaMode) => {
    const { bytes, traits } = await textureOf(raster, { format: 'dds', codec }, { role });
    expect(bytes.toString('latin1', 0, 4) + bytes.toString('latin1', 84, 88)).toBe('DDS DX10');
    expect(words(bytes, 4, 7)).toEqual([124, 0xa1007, 48, 48, 144 * blockBytes, 0, 6]);
    expect([...words(bytes, 76, 2), ...words(bytes, 108, 2)]).toEqual([32, 4, 0x401008, 0]);
    expect(words(bytes, 128, 5)).toEqual([dxgi, 3, 0, 1, alphaMode]);
    expect([bytes.length - 148, gpuBytesOf(traits)]).toEqual(Array(2).fill((144 + 36 + 9 + 4 + 1 + 1) * blockBytes));
  });

  test('uncompressed has a pitch, and a cube has six faces in one item', async () => {
    const { bytes } = await textureOf(paint(5, 3, quarters), { format: 'dds' }, { role: 'pixel' });
    expect([...words(bytes, 8, 6), ...words(bytes, 108, 1), bytes[128]]).toEqual([0x100f, 3, 5, 20, 0, 1, 0x1000, 29]);
    const cube = await textureOf(stack('cube', 6), { format: 'dds' });
    expect([...words(cube.bytes, 12, 2), ...words(cube.bytes, 112, 1), ...words(cube.bytes, 136, 2)]).toEqual([
      8, 8, 0xfe00, 4, 1,
    ]);
  });
});

describe('KTX2 headers', () => {
  // The samples are each one's channel with its flags, first bit and last.
  test.each([
    ['none', 'color', glass, 43, 1, '0:0-7 1:8-15 2:16-23 31:24-31'],
    ['none', 'data', glass, 37, 1, '0:0-7 1:8-15 2:16-23 15:24-31'],
    ['bc1', 'color', opaque, 132, 128, '0:0-63'],
    ['bc3', 'color', glass, 138, 130, '31:0-63 0:64-127'],
    ['bc4', 'data', opaque, 139, 131, '0:0-63'],
    ['bc5', 'normal', opaque, 141, 132, '0:0-63 1:64-127'],
    ['bc6h', 'data', opaque, 143, 133, '128:0-127'],
    ['bc7', 'color', glass, 146, 134, '0:0-127'],
    ['astc4x4', 'data', opaque, 157, 162, '0:0-127'],
    ['astc6x6', 'color', opaque, 166, 162, '0:0-127'],
    ['astc8x8', 'color', glass, 172, 162, '0:0-127'],
    ['uastc', 'normal', opaque, 0, 166, '0:0-127'],
    ['uastc', 'color', glass, 0, 166, '3:0-127'],
    ['etc1s', 'color', glass, 0, 163, '0:0-63 15:64-127'],
  ])('%s as %s', async (codec, role, raster, vulkan, model, samples) => {
    const { bytes, traits } = await textureOf(raster, { format: 'ktx2', codec }, { role });
    const scheme = { etc1s: 1, uastc: 2 }[codec] ?? 0;
    expect(bytes.toString('latin1', 0, 12)).toBe('\xabKTX 20\xbb\r\n\x1a\n');
    expect(words(bytes, 12, 9)).toEqual([vulkan, 1, 48, 48, 0, 0, 1, 6, scheme]);
    const {
      dataFormatDescriptor: [descriptor],
      keyValue,
      levels,
    } = ktx.read(bytes);
    const [colorPrimaries, transferFunction] = role === 'color' ? [1, 2] : [0, 1];
    expect(descriptor).toMatchObject({ colorModel: model, colorPrimaries, transferFunction, flags: 0 });
    const described = descriptor.samples.map(
      (each) => `${each.channelType}:${each.bitOffset}-${each.bitOffset + each.bitLength}`,
    );
    expect([described.join(' '), keyValue.KTXorientation]).toEqual([samples, 'rd']);

    const offsets = levels.map((_, level) => Number(bytes.readBigUInt64LE(80 + 24 * level)));
    expect(offsets).toEqual(offsets.toSorted((a, b) => b - a));
    if (scheme === 0) expect(offsets.filter((offset) => offset % descriptor.bytesPlane[0])).toEqual([]);
    const lengths = levels.map(({ levelData }) =>
      scheme === 1 ? 0 : (scheme ? zstdDecompressSync(levelData) : levelData).length,
    );
    expect(levels.map((level) => level.uncompressedByteLength)).toEqual(lengths);
    expect(gpuBytesOf(traits)).toBe(scheme === 1 ? 195 * 16 : lengths.reduce((sum, length) => sum + length));
  });
});

describe('reading back', () => {
  test.each(everyCodec)('%s %s keeps faces apart, in order, at every level', async (format, codec) => {
    const { bytes } = await textureOf(stack('cube', 6), { format, codec }, { role: 'data' });
    const kept = { bc4: 1, bc5: 2 }[codec] ?? 3;
    for (const level of [0, 1, 3]) {
      const { at, width, layers, hdr } = await levelOf(bytes, level);
      expect([width, layers]).toEqual([8 >> level, { kind: 'cube', count: 6 }]);
      for (let y = 0; y < 6 * width; y++) {
        const texel = at(0, y).map((value) => value * (hdr ? 255 : 1));
        expect(largestGap(texel, faceColour(Math.floor(y / width)).slice(0, kept))).toBeLessThan(
          codec === 'etc1s' ? 12 : 5,
        );
      }
    }
  });

  test.each(everyCodec)('%s %s neither drops alpha nor invents it', async (format, codec) => {
    const { at } = await levelOf((await textureOf(glass, { format, codec })).bytes);
    expect(largestGap([at(4, 4)[3], at(40, 4)[3]], [255, 100])).toBeLessThan(6);
    const dark = paint(16, 16, (x, y) => ((x * y) % 3 ? [0, 0, 0] : [200, 16 * x, 16 * y]));
    const { data, channels } = await decoded((await textureOf(dark, { format, codec })).bytes);
    expect(channels === 4 && data.some((value, index) => index % 4 === 3 && value < 255)).toBe(false);
  });

  test.each(['dds', 'ktx2'])('%s keeps arrays, 16 bits and floats exactly', async (format) => {
    const array = await levelOf((await textureOf(stack('array', 3), { format, codec: 'none' })).bytes, 1);
    expect([array.layers, array.at(0, 11)]).toEqual([{ kind: 'array', count: 3 }, [...faceColour(2), 255]]);
    const heights = paint(6, 6, (x, y) => [1000 * x + y], Uint16Array);
    expect((await decoded((await textureOf(heights, { format }, { role: 'data' })).bytes)).data).toEqual(heights.data);
    const [raster, floats] = lightOf(4, 4, (x) => [-3 + x * 1e6]);
    const { at } = await levelOf((await textureOf(raster, { format }, { role: 'data', floats })).bytes);
    expect([at(0, 0), at(3, 3)]).toEqual([[-3], [2999997]]);
  });

  test.each(['dds', 'ktx2'])('HDR keeps its range in %s, and says where it cannot', async (format) => {
    const encode = ([raster, floats]) => textureOf(raster, { format }, { floats });
    const sky = await encode(lightOf(16, 16, (x) => Array(3).fill(x < 8 ? 0.02 : 5000)));
    const [top, last] = [await levelOf(sky.bytes), await levelOf(sky.bytes, 4)];
    expect(
      largestGap([top.at(0, 0)[0] / 0.02, top.at(15, 0)[1] / 5000, last.at(0, 0)[2] / 2500], [1, 1, 1]),
    ).toBeLessThan(0.02);
    const sun = await encode(lightOf(16, 16, (x) => (x < 8 ? [2, Number.NaN, -1] : [1e6, 1e6, 1e6])));
    expect([sky.traits.clippedAt, sun.traits.clippedAt]).toEqual([undefined, 65216]);
    expect(largestGap((await levelOf(sun.bytes)).at(0, 0), [2, 0, 0])).toBeLessThan(0.05);
  });

  test('BC6H keeps a 16-bit value that 8 bits would round to nothing', async () => {
    const { bytes } = await textureOf(
      paint(4, 4, () => [100], Uint16Array),
      { format: 'dds', codec: 'bc6h' },
      { role: 'data' },
    );
    expect((await levelOf(bytes)).at(0, 0)[0] * 65535).toBeCloseTo(100, -1);
  });

  test.each(['bc7', 'uastc', 'astc6x6'])(
    '%s is whole across tiles, and past the widest that the encoder takes',
    async (codec) => {
      for (const [width, height] of [
        [16392, 4],
        [100, 108],
      ]) {
        const ramp = paint(width, height, (x, y) => [128 + 100 * Math.sin(x / 40), 2 * y, 60]);
        const { at } = await levelOf((await textureOf(ramp, { format: 'ktx2', codec, mipmaps: false })).bytes);
        let worst = 0;
        for (let texel = 0; texel < width * height; texel += 7)
          worst = Math.max(
            worst,
            largestGap(at(texel % width, Math.floor(texel / width)), [...ramp.data.subarray(3 * texel, 3 * texel + 3)]),
          );
        expect(worst).toBeLessThan(8);
      }
    },
  );

  test.each(['bc7', 'uastc', 'astc6x6'])('thorough %s is nearer the original', async (codec) => {
    const raster = rough(24, 24);
    const errorAt = async (effort) => {
      const { at } = await levelOf((await textureOf(raster, { format: 'ktx2', codec, effort, mipmaps: false })).bytes);
      return raster.data.reduce(
        (sum, value, index) => sum + (value - at(Math.floor(index / 3) % 24, Math.floor(index / 72))[index % 3]) ** 2,
        0,
      );
    };
    expect(await errorAt('thorough')).toBeLessThan(await errorAt('fast'));
  });

  test('a KTX2 that is stored bottom up is turned over', async () => {
    const container = ktx.read((await textureOf(opaque, { format: 'ktx2', codec: 'none' })).bytes);
    const { at } = await levelOf(Buffer.from(ktx.write({ ...container, keyValue: { KTXorientation: 'ru' } })));
    expect(at(0, 47)).toEqual([...quarters(0, 0), 255]);
  });

  test.each(['uastc', 'etc1s', 'bc7'])('a damaged %s KTX2 ends as a named error, or as a picture', async (codec) => {
    const { bytes } = await textureOf(opaque, { format: 'ktx2', codec });
    for (const length of [20, 100, bytes.length - 1])
      await expect(decoded(bytes.subarray(0, length))).rejects.toMatchObject({ code: 'incomplete' });
    for (let at = 12; at < 400; at += 3) {
      const ending = await decoded(Buffer.from(bytes).fill(0x7f, at, at + 1)).then(
        () => 'read',
        ({ code }) => code,
      );
      expect(['read', 'corrupt', 'incomplete', 'unsupported', 'too-large'], `byte ${at}`).toContain(ending);
    }
  });
});

test('a build warns of clipped light, each time, in the targets that clip it', async () => {
  const sun = Buffer.concat([Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n'), Buffer.alloc(64, 150)]);
  const targets = { pc: { out: 'pc', format: 'dds' }, raw: { out: 'raw', format: 'dds', codec: 'none' } };
  const project = await makeProject(
    { source: 'art', targets, rules: [{ match: '*', role: 'color' }] },
    { 'sun.hdr': sun },
  );
  const library = await project.open();
  const told = [expect.stringMatching(/^art\/sun.hdr: Light above 65,216 is clipped/)];
  expect([(await library.project.build()).warnings, (await library.project.build()).warnings]).toEqual([told, told]);
  expect((await project.build('--target', 'raw')).warnings).toEqual([]);
});
