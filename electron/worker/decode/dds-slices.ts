import { MAX_PIXELS, MAX_SIDE } from '../../../shared/limits.ts';
import type { OpenedImage } from '../raster.ts';
import type { DdsLayout, Encoding } from './dds-layout.ts';
import { requireLength } from './faults.ts';
import { omitting } from './omissions.ts';

const CUBE_FACES = 6;
const [IS_CUBE, IS_VOLUME] = [0x200, 0x200000];
const [DX10_CUBE, DX10_VOLUME] = [4, 4];

interface Stack {
  count: number;
  kind: 'cube' | 'array' | 'volume';
}

function levelBytes(encoding: Encoding, width: number, height: number): number {
  if (encoding.kind === 'packed') return width * height * encoding.pixelBytes;
  if (encoding.kind === 'float') return width * height * encoding.samples * encoding.sampleBytes;
  return Math.ceil(width / 4) * Math.ceil(height / 4) * (encoding.kind === 'bc7' ? 16 : encoding.codec.blockBytes);
}

function stackOf(bytes: Buffer): Stack {
  const caps = bytes.readUInt32LE(112);
  const isDx10 = bytes.toString('latin1', 84, 88) === 'DX10';
  if (isDx10 ? bytes[132] === DX10_VOLUME : caps & IS_VOLUME)
    return { count: bytes.readUInt32LE(24) || 1, kind: 'volume' };
  const items = (isDx10 && bytes.readUInt32LE(140)) || 1;
  if (isDx10 && bytes[136]! & DX10_CUBE) return { count: items * CUBE_FACES, kind: 'cube' };
  if (!(caps & IS_CUBE)) return { count: items, kind: 'array' };
  const faces = [1, 2, 3, 4, 5, 6].filter((face) => caps & (IS_CUBE << face)).length || 1;
  return { count: faces, kind: faces === CUBE_FACES ? 'cube' : 'array' };
}

/**
 * From one slice to the next. Each face is followed by its smaller levels, but a volume's come after all its slices.
 * They must be there, though old programs overstate the levels, or get the smallest ones wrong.
 */
function strideOf(
  bytes: Buffer,
  { encoding, start }: DdsLayout,
  { count, kind }: Stack,
  width: number,
  height: number,
): number {
  const levels = Math.min(bytes.readUInt32LE(28), 32 - Math.clz32(Math.max(width, height)));
  let stride = levelBytes(encoding, width, height);
  for (let level = 1; kind !== 'volume' && level < levels && start + count * stride !== bytes.length; level++) {
    if (count === 1 && Math.min(width, height) >> level < 4) break;
    stride += levelBytes(encoding, width >> level || 1, height >> level || 1);
  }
  requireLength(bytes, start + count * stride);
  return stride;
}

/** The largest level of each face or slice, for as many as make a strip within the limits. */
export function ddsSlices(
  bytes: Buffer,
  layout: DdsLayout,
  width: number,
  height: number,
): { slices: Buffer[] } & Pick<OpenedImage, 'layers' | 'omitted'> {
  const stack = stackOf(bytes);
  const stride = strideOf(bytes, layout, stack, width, height);
  const room = Math.floor(Math.min(MAX_SIDE, MAX_PIXELS / width) / height);
  const isCube = stack.kind === 'cube' && room >= CUBE_FACES;
  const count = Math.min(stack.count, isCube ? room - (room % CUBE_FACES) : room);
  const length = levelBytes(layout.encoding, width, height);
  const noun = stack.kind === 'cube' ? 'faces' : 'slices';
  return {
    slices: Array.from({ length: count }, (_, nth) => bytes.subarray(layout.start + nth * stride).subarray(0, length)),
    ...(count > 1 && { layers: { kind: isCube ? 'cube' : 'array', count } }),
    ...omitting(
      count < stack.count && `This DDS has ${stack.count} ${noun}, and one image has room for only the first ${count}.`,
    ),
  };
}
