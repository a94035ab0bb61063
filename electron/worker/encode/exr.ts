import { zlibSync } from 'fflate';
import { halfOf } from '../half.ts';
import type { FloatImage } from '../raster.ts';

const ZIP = 3;
const ROWS_PER_CHUNK = 16;
const CHANNEL_NAMES = ['Y', 'YA', 'RGB', 'RGBA'];

const integers = (...values: number[]): Buffer => Buffer.from(Int32Array.from(values).buffer);
const floats = (...values: number[]): Buffer => Buffer.from(Float32Array.from(values).buffer);

function attribute(name: string, type: string, value: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${name}\0${type}\0`), integers(value.length), value]);
}

function headerOf({ width, height, isHalf }: FloatImage, names: string[]): Buffer {
  const channels = names.flatMap((name) => [Buffer.from(`${name}\0`), integers(isHalf ? 1 : 2, 0, 1, 1)]);
  const window = integers(0, 0, width - 1, height - 1);
  return Buffer.concat([
    integers(20000630, 2),
    attribute('channels', 'chlist', Buffer.concat([...channels, Buffer.of(0)])),
    attribute('compression', 'compression', Buffer.of(ZIP)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    attribute('pixelAspectRatio', 'float', floats(1)),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    Buffer.of(0),
  ]);
}

function rowsOf({ width, height, isHalf }: FloatImage, planes: Float32Array[], top: number): Uint8Array {
  const rows = Math.min(ROWS_PER_CHUNK, height - top);
  const samples = new (isHalf ? Uint16Array : Float32Array)(rows * width * planes.length);
  for (let row = top, to = 0; row < top + rows; row++) {
    for (const plane of planes) {
      for (let from = row * width, end = from + width; from < end; from++)
        samples[to++] = isHalf ? halfOf(plane[from]!) : plane[from]!;
    }
  }
  return new Uint8Array(samples.buffer);
}

/** Even bytes, then odd ones, each as its step from the one before. */
function predicted(bytes: Uint8Array): Uint8Array {
  const out = new Uint8Array(bytes.length);
  for (let first = 0, to = 0, previous = 128; first < 2; first++) {
    for (let from = first; from < bytes.length; from += 2) {
      out[to++] = bytes[from]! - previous + 128;
      previous = bytes[from]!;
    }
  }
  return out;
}

/** A scanline OpenEXR file, losslessly compressed, in the precision of its source. */
export function encodeExr(image: FloatImage, isThorough: boolean): Buffer {
  const order = CHANNEL_NAMES[image.planes.length - 1]!;
  const names = [...order].sort();
  const planes = names.map((name) => image.planes[order.indexOf(name)]!);
  const header = headerOf(image, names);
  const offsets = new BigUint64Array(Math.ceil(image.height / ROWS_PER_CHUNK));
  const parts: Uint8Array[] = [header, new Uint8Array(offsets.buffer)];
  for (let top = 0, offset = header.length + offsets.byteLength; top < image.height; top += ROWS_PER_CHUNK) {
    const plain = rowsOf(image, planes, top);
    // Node's own zlib gives other bytes from one version, and one processor, to the next.
    const packed = zlibSync(predicted(plain), { level: isThorough ? 9 : 1 });
    const chunk = packed.length < plain.length ? packed : plain;
    parts.push(integers(top, chunk.length), chunk);
    offsets[top / ROWS_PER_CHUNK] = BigInt(offset);
    offset += 8 + chunk.length;
  }
  return Buffer.concat(parts);
}
