import type { Size } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import { levelSizes } from '../../../shared/plan/gpu-bytes.ts';
import type { OpenedImage } from '../raster.ts';
import type { DdsLayout } from './dds-layout.ts';
import { requireLength } from './faults.ts';
import { omitting } from './omissions.ts';
import { CUBE_FACES, levelBytes, stackWithinLimits } from './texture-encodings.ts';

const [IS_CUBE, IS_VOLUME] = [0x200, 0x200000];
const [DX10_CUBE, DX10_VOLUME] = [4, 4];

interface Stack {
  count: number;
  kind: 'cube' | 'array' | 'volume';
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

/** One level of each face or slice, for as many as make a strip within the limits. */
export function ddsSlices(
  bytes: Buffer,
  layout: DdsLayout,
  width: number,
  height: number,
  level: number,
): { slices: Buffer[]; size: Size } & Pick<OpenedImage, 'layers' | 'omitted'> {
  const stack = stackOf(bytes);
  const stride = strideOf(bytes, layout, stack, width, height);
  const { count, layers } = stackWithinLimits({ width, height }, stack.count, stack.kind === 'cube');
  const sizes = levelSizes({ width, height }, level + 1);
  const lengths = sizes.map((size) => levelBytes(layout.encoding, size.width, size.height));
  const [start, end] = [layout.start + sum(lengths.slice(0, -1)), layout.start + sum(lengths)];
  requireLength(bytes, end + (count - 1) * stride);
  const noun = stack.kind === 'cube' ? 'faces' : 'slices';
  return {
    size: sizes[level]!,
    slices: Array.from({ length: count }, (_, nth) => bytes.subarray(start + nth * stride, end + nth * stride)),
    ...(layers && { layers }),
    ...omitting(
      count < stack.count && `This DDS has ${stack.count} ${noun}, and one image has room for only the first ${count}.`,
    ),
  };
}
