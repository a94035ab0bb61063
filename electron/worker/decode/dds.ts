import type { OpenedImage } from '../raster.ts';
import { DDS_HEADER_BYTES, ddsLayout } from './dds-layout.ts';
import { ddsSlices } from './dds-slices.ts';
import { requireLength, requireWithinLimits } from './faults.ts';
import { openSlices } from './texture-slices.ts';

export function openDds(bytes: Buffer, level = 0): OpenedImage {
  requireLength(bytes, DDS_HEADER_BYTES);
  const [height, width] = [bytes.readUInt32LE(12), bytes.readUInt32LE(16)];
  requireWithinLimits(width, height);
  const layout = ddsLayout(bytes);
  const { slices, size, ...stacking } = ddsSlices(bytes, layout, width, height, level);
  return {
    ...openSlices({ ...layout, ...size, format: 'dds', count: slices.length, read: async () => slices }),
    ...stacking,
  };
}
