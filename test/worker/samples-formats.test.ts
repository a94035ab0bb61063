import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Raster } from '../../electron/worker/raster.ts';
import { sharp } from '../../electron/worker/sharp.ts';
import { decoded, largestDifference, sharpOf, shown, opened } from '../support/decoding.ts';
import { hasSamples, samplesFolder } from '../support/paths.ts';

const folder = join(samplesFolder, 'formats');
const names = hasSamples
  ? readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => name.replaceAll('\\', '/'))
      .filter((name) => /\/(?!.*(\.md|\.expected\.png)$)/.test(name))
  : [];
const bytesOf = (name: string): Buffer => readFileSync(join(folder, name));

const refusals: Record<string, string> = {
  'psd/ag_16bits.psd': 'no-composite',
  'psd/ag_32bits.psd': 'no-composite',
  'psd/ag_alpha-composite.psd': 'no-composite',
};
/** Decoders disagree on whether its spare bit is alpha. */
const ALPHA_IN_DISPUTE = 'tga/b5-attrib.tga';

/** The first frame as 8-bit RGBA. Colour is weighted by alpha, since references round it coarsely where it hardly shows. */
function comparable({ data, width, height, channels }: Raster, useAlpha = true): Float32Array {
  const scale = data.BYTES_PER_ELEMENT === 2 ? 257 : 1;
  return Float32Array.from({ length: width * height * 4 }, (_, at) => {
    const pixel = (at >> 2) * channels;
    const alpha = useAlpha && channels % 2 === 0 ? data[pixel + channels - 1]! / scale : 255;
    return at % 4 === 3 ? alpha : ((data[pixel + (channels < 3 ? 0 : at % 4)]! / scale) * alpha) / 255;
  });
}

async function byPlainSharp(bytes: Buffer): Promise<Raster> {
  const { data, info } = await sharp(bytes, { ignoreIcc: true })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, ...info };
}

function clipped({ planes, width, height }): Raster {
  const values = Uint8ClampedArray.from(
    { length: width * height * 3 },
    (_, at) => 255 * planes[at % 3][Math.floor(at / 3)],
  );
  return { data: new Uint8Array(values.buffer), width, height, channels: 3 };
}

describe.skipIf(!hasSamples)('public format test files', () => {
  test.each(names.filter((name) => !refusals[name]))(
    '%s opens, and matches its reference if it has one',
    async (name) => {
      const image = await opened(bytesOf(name), name);
      const raster = await (image.readSrgb ?? image.read)();
      expect([raster.width, raster.height, raster.data.length]).toEqual([
        image.width,
        image.height,
        image.width * image.height * image.frames * raster.channels,
      ]);
      const reference = name.startsWith('png/') ? name : name.replace(/\.\w+$/, '.expected.png');
      if (!existsSync(join(folder, reference))) return;
      const useAlpha = name !== ALPHA_IN_DISPUTE;
      const expected = comparable(await byPlainSharp(bytesOf(reference)), useAlpha);
      // References disagree on what a blue that is not stored should be.
      if (image.lacksBlue) for (let at = 2; at < expected.length; at += 4) expected[at] = 0;
      // The reference for floats is their values cut off at 0 and 1, not a picture of them.
      const actual = name.includes('bc6h') ? clipped(await image.readFloats!()) : raster;
      expect(largestDifference(comparable(actual, useAlpha), expected)).toBeLessThanOrEqual(2);
    },
  );

  test.each(Object.entries(refusals))('%s is refused as %s', async (name, code) => {
    await expect(decoded(bytesOf(name), name)).rejects.toMatchObject({ code });
  });

  test.each(['a.exr', 'b.exr', 'apng.png', 'deflate.tif'])('flipped-bit-%s is corrupt', async (name) => {
    const bytes = readFileSync(join(samplesFolder, 'faults', `flipped-bit-${name}`));
    await expect(decoded(bytes, name)).rejects.toMatchObject({ code: 'corrupt' });
  });

  test('the first half of each is incomplete', async () => {
    // Half of a one-pixel TGA is its whole picture, without the optional footer.
    for (const name of names.filter((candidate) => !refusals[candidate] && !candidate.includes('1x1'))) {
      const bytes = bytesOf(name);
      await expect(decoded(bytes.subarray(0, bytes.length >> 1), name), name).rejects.toMatchObject({
        code: 'incomplete',
      });
    }
  });

  test.each([
    ['EXIF orientation', /^exif\//],
    ['EXR compression', /^exr\/f(16|32)_/],
  ])('every %s shows the same scene', async (_, pattern) => {
    const thumbnails: Buffer[] = [];
    for (const name of names.filter((candidate) => pattern.test(candidate))) {
      thumbnails.push(
        await sharpOf(await shown(bytesOf(name)))
          .resize(8)
          .raw()
          .toBuffer(),
      );
    }
    expect(thumbnails.length).toBeGreaterThan(7);
    for (const thumbnail of thumbnails) expect(largestDifference(thumbnail, thumbnails[0]!)).toBeLessThan(8);
  });
});
