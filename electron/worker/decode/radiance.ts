import type { OpenedImage } from '../raster.ts';
import { corrupt, incomplete, requireDataFor, requireLength, requireWithinLimits, unsupported } from './faults.ts';
import { allocatePlanes, floatImage } from './floats.ts';

const MAX_HEADER_BYTES = 65536;
const scaleOfExponent = Float64Array.from({ length: 256 }, (_, exponent) => (exponent ? 2 ** (exponent - 136) : 0));

/** Each of the four channels in turn, as runs. Returns where the next row starts. */
function readChannelRuns(bytes: Uint8Array, from: number, row: Uint8Array): number {
  for (let channel = 0; channel < 4; channel++) {
    for (let to = channel; to < row.length;) {
      requireLength(bytes, from + 2);
      const code = bytes[from++]!;
      const repeats = code > 128;
      const count = repeats ? code - 128 : code;
      if (count === 0 || to + (count - 1) * 4 >= row.length) throw corrupt('a row has the wrong length');
      for (let nth = 0; nth < count; nth++, to += 4) row[to] = bytes[repeats ? from : from + nth]!;
      from += repeats ? 1 : count;
    }
  }
  return from;
}

/** Whole pixels, of which (1, 1, 1, n) repeats the one before. Returns where the next row starts. */
function readPixelRuns(bytes: Uint8Array, from: number, row: Uint8Array): number {
  for (let to = 0, weight = 1; to < row.length; from += 4) {
    requireLength(bytes, from + 4);
    if (to > 0 && bytes[from] === 1 && bytes[from + 1] === 1 && bytes[from + 2] === 1) {
      const end = Math.min(row.length, to + bytes[from + 3]! * weight * 4);
      for (; to < end; to++) row[to] = row[to - 4]!;
      weight *= 256;
    } else {
      for (let channel = 0; channel < 4; channel++) row[to++] = bytes[from + channel]!;
      weight = 1;
    }
  }
  return from;
}

export function openRadiance(bytes: Buffer): OpenedImage {
  const head = bytes.toString('latin1', 0, MAX_HEADER_BYTES);
  const size = /\n([-+])([XY]) +(\d+) +([-+])[XY] +(\d+)\r?\n/.exec(head);
  if (!size) throw /\n\n.*\n/.test(head) ? corrupt('its header gives no size') : incomplete();
  const [height, width] = [Number(size[3]), Number(size[5])];
  requireWithinLimits(width, height);
  if (size[2] === 'X' || head.slice(0, size.index).includes('_xyze')) {
    throw unsupported('a Radiance picture stored sideways or as XYZ', 'EXR or an RGB Radiance picture');
  }
  const [bottomUp, mirrored] = [size[1] === '+', size[4] === '-'];
  requireDataFor(bytes, width * height);

  return floatImage({ format: 'hdr', width, height, channels: 3 }, () => {
    const planes = allocatePlanes(3, width * height);
    const row = new Uint8Array(width * 4);
    let from = size.index + size[0].length;
    for (let nth = 0; nth < height; nth++) {
      requireLength(bytes, from + 4);
      const byChannel = bytes.readUInt32BE(from) === 0x02020000 + width;
      from = byChannel ? readChannelRuns(bytes, from + 4, row) : readPixelRuns(bytes, from, row);
      const rowStart = (bottomUp ? height - 1 - nth : nth) * width;
      for (const [channel, plane] of planes.entries()) {
        for (let x = 0; x < width; x++) {
          plane[rowStart + (mirrored ? width - 1 - x : x)] = row[x * 4 + channel]! * scaleOfExponent[row[x * 4 + 3]!]!;
        }
      }
    }
    requireLength(bytes, from);
    return planes;
  });
}
