import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';

/** A picture from a function of x and y that returns one pixel's channels. */
export function paint(width, height, pixelAt, Samples = Uint8Array) {
  const channels = pixelAt(0, 0).length;
  const data = new Samples(width * height * channels);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(pixelAt(x, y), (y * width + x) * channels);
  return { data, width, height, channels };
}

export function pipelineOf({ data, ...raw }) {
  const pipeline = sharp(data, { raw, limitInputPixels: false });
  return data instanceof Uint16Array ? pipeline.toColourspace(raw.channels < 3 ? 'grey16' : 'rgb16') : pipeline;
}

export const pngOf = (raster) => pipelineOf(raster).png({ compressionLevel: 1 }).toBuffer();

/** A smooth, colourful PNG, with different bytes for each seed. A few seeds pass for noise, and the rest are `color`. */
export function picture(width, height, seed = 0) {
  const wave = (t) => 128 + 110 * Math.sin(t);
  const small = paint(48, 48, (x, y) => [
    wave(x / 7 + seed),
    wave(y / 5 + seed * 1.37),
    wave((x + y) / 9 + seed * 0.61),
  ]);
  return pipelineOf(small).resize(width, height, { fit: 'fill' }).png({ compressionLevel: 1 }).toBuffer();
}

/** A grainy PNG: role `color`, and smaller lossy than lossless. */
export function photo(width, height, seed = 0) {
  const grain = (x, y) => 14 * Math.sin(x * 12.9898 + y * y * 78.233 + seed);
  return pngOf(
    paint(width, height, (x, y) =>
      [(200 * x) / width, (200 * y) / height, 90].map((level) => 20 + level + grain(x, y)),
    ),
  );
}

/** Saved a minute ago, so that an import need not wait to see whether the save has finished. */
export function save(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  const then = new Date(Date.now() - 60_000);
  utimesSync(path, then, then);
  return path;
}

export async function savePictures(folder, count, width = 32, height = width) {
  const paths = [];
  for (let n = 0; n < count; n++) paths.push(save(`${folder}/picture_${n}.png`, await picture(width, height, n)));
  return paths;
}

/** Decoded as RGBA, with `at(x, y)` for one pixel. */
export async function pixelsOf(input, { deep = false } = {}) {
  const { data: bytes, info } = await sharp(input, { limitInputPixels: false })
    .toColourspace(deep ? 'rgb16' : 'srgb')
    .ensureAlpha()
    .raw({ depth: deep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  const data = deep ? new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2) : bytes;
  const at = (x, y) => [...data.subarray((y * info.width + x) * 4, (y * info.width + x + 1) * 4)];
  return { data, width: info.width, height: info.height, at };
}

export const largestGap = (a, b) => Math.max(...b.map((value, index) => Math.abs(a[index] - value)));
