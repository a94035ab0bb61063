import { exrCodecs, le64 } from './exr-codec-writers.ts';
import { join, le32 } from './format-writers.ts';

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);
const floats = (...values) => join(new Uint8Array(Float32Array.from(values).buffer));
const attribute = (name, type, value) => join(`${name}\0${type}\0`, le32(value.length), value);

/** Halves must be zero or of ordinary size, and are cut rather than rounded. */
function bitsOf(value, half) {
  single[0] = value;
  const bits = singleBits[0];
  return half && value ? ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10)) : bits;
}

function headerOf({ width, height }, names, { compression = 'none', halves = [], steps = {}, tile, top = 0 }) {
  const window = le32(0, top, width - 1, top + height - 1);
  const channel = (name) =>
    join(`${name}\0`, le32(halves.includes(name) ? 1 : 2, 0, steps[name] ?? 1, steps[name] ?? 1));
  return join(
    attribute('channels', 'chlist', join(...names.map(channel), [0])),
    attribute('compression', 'compression', [exrCodecs[compression].number]),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', [0]),
    attribute('pixelAspectRatio', 'float', floats(1)),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    tile ? attribute('tiles', 'tiledesc', join(le32(tile, tile), [0])) : [],
  );
}

function chunksOf({ width, height }, channels, { compression = 'none', halves = [], steps = {}, tile, top = 0 }) {
  const { rows: bandRows, write } = exrCodecs[compression];
  const chunks = [];
  for (let y = 0; y < height; y += tile ?? bandRows) {
    for (let x = 0; x < width; x += tile ?? width) {
      const block = Object.keys(channels)
        .toSorted()
        .map((name) => {
          const [half, step] = [halves.includes(name), steps[name] ?? 1];
          const ys = Array.from({ length: Math.min(tile ?? bandRows, height - y) }, (_, nth) => y + nth).filter(
            (row) => row % step === 0,
          );
          const rows = ys.map((row) => {
            const start = (row * width) / step ** 2 + x;
            return channels[name]
              .slice(start, start + Math.min(tile ?? width, width - x) / step)
              .map((value) => bitsOf(value, half));
          });
          return { name, half, rows, ys };
        });
      const [plain, packed] = [exrCodecs.none.write(block), write(block)];
      const stored = packed.length < plain.length ? packed : plain;
      chunks.push(join(tile ? le32(x / tile, y / tile, 0, 0) : le32(top + y), le32(stored.length), stored));
    }
  }
  return chunks;
}

function fileOf(flags, header, chunks) {
  let end = 9 + header.length + 8 * chunks.length;
  const offsets = chunks.map(({ length }) => (end += length) - length);
  return join('v/1\x01', [2, flags, 0, 0], header, [0], le64(...offsets), ...chunks);
}

const partAttributes = (name, type, chunkCount) =>
  join(
    attribute('name', 'string', name),
    attribute('type', 'string', type),
    attribute('chunkCount', 'int', le32(chunkCount)),
  );

/** One array of values a channel. `halves` lists the channels of 16 bits, and `steps` those that are subsampled. */
export function exr(size, channels, options = {}) {
  return fileOf(
    options.tile ? 2 : 0,
    headerOf(size, Object.keys(channels).toSorted(), options),
    chunksOf(size, channels, options),
  );
}

export function multiPartExr(size, parts) {
  const headers = parts.map((channels, nth) =>
    join(
      headerOf(size, Object.keys(channels).toSorted(), {}),
      partAttributes(`part${nth}`, 'scanlineimage', size.height),
      [0],
    ),
  );
  const chunks = parts.flatMap((channels, nth) => chunksOf(size, channels, {}).map((chunk) => join(le32(nth), chunk)));
  return fileOf(16, join(...headers), chunks);
}

/** One row. Each pixel is a list of [alpha, luminance], front first. */
export function deepExr(pixels) {
  const header = join(
    headerOf({ width: pixels.length, height: 1 }, ['A', 'Y'], {}),
    partAttributes('deep', 'deepscanline', 1),
  );
  const ends = le32(...pixels.map((_, x) => pixels.slice(0, x + 1).flat().length));
  const samples = floats(...[0, 1].flatMap((channel) => pixels.flat().map((sample) => sample[channel])));
  return fileOf(8, header, [join(le32(0), le64(ends.length, samples.length, samples.length), ends, samples)]);
}
