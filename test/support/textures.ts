import { openImage } from '../../electron/worker/decode/open-image.ts';
import { variantMaker } from '../../electron/worker/encode/make-variant.ts';
import { factsOf } from '../../electron/worker/open-source.ts';
import { variantsAt } from '../../shared/plan/variants.ts';
import { grain } from './decoding.ts';
import { paint } from './images.ts';

/** Plans and encodes in this process, as a worker does. `asked` is a recipe, with any of a project's other settings. */
export async function textureOf(raster, asked, { role = 'color', floats = undefined, earlier = undefined } = {}) {
  const facts = factsOf({ format: 'png', hdr: !!floats, layers: raster.layers }, raster);
  const { wrap, alphaCutoff, flipGreen, size = { width: raster.width, height: raster.height }, ...recipe } = asked;
  const [planned] = variantsAt(facts, role, size, { quality: 100, effort: 'fast', ...recipe });
  const spec = { ...planned, wrap, alphaCutoff, flipGreen };
  const made = await variantMaker({ role, raster, floats })(spec, { earlier });
  return { ...made, spec, bytes: Buffer.from(made.bytes) };
}

/** Light from a function of x and y, with the stand-in raster that goes with it. */
export function lightOf(width, height, valuesAt) {
  const { data, channels } = paint(width, height, valuesAt, Float32Array);
  const planes = Array.from({ length: channels }, (_, channel) =>
    data.filter((_value, at) => at % channels === channel),
  );
  return [
    paint(width, height, () => Array(channels).fill(1)),
    { planes, width, height, premultiplied: true, isHalf: false },
  ];
}

/** One level, decoded, with `at(x, y)` for one texel. Floats come as their true values. */
export async function levelOf(bytes, level = 0) {
  const image = await openImage(bytes, '', level);
  const { width } = image;
  if (image.hdr) {
    const { planes } = await image.readFloats();
    return { ...image, at: (x, y) => planes.map((plane) => plane[y * width + x]) };
  }
  const { data, channels } = await image.read();
  const at = (x, y) => [...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels)];
  return { ...image, data, channels, at };
}

/** Red, green and blue quarters, and at the bottom right a checkerboard of single black and white texels. */
export function quarters(x, y, side = 48) {
  const colours = [[220, 40, 40], [40, 200, 60], [40, 60, 220], Array(3).fill(((x + y) % 2) * 255)];
  return colours[Number(x >= side / 2) + 2 * Number(y >= side / 2)];
}

/** Hard to compress, and different for each seed. */
export const rough = (width, height, seed = 0) =>
  paint(width, height, (x, y) =>
    [0, 1, 2].map((channel) => (((x + y * channel) * 3) % 200) + grain(x, y, seed + channel) * 40),
  );
