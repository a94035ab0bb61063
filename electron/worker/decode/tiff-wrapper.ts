import type { Samples } from '../raster.ts';
import { tags } from './tiff-tags.ts';

const photometric = { grey: 1, rgb: 2, cmyk: 5, lab: 8 };
const colourCounts = { grey: 1, rgb: 3, cmyk: 4, lab: 3 };
const [SHORT, LONG, BYTES] = [3, 4, 7];
const STRAIGHT_ALPHA = 2;
const PROFILE_START = 256;

export interface DevicePixels {
  data: Samples;
  width: number;
  height: number;
  /** The colours of the space, then alpha if there is one more. */
  channels: number;
  space: keyof typeof photometric;
  profile?: Uint8Array | undefined;
}

/** sharp's raw input has no profile and no CMYK or Lab, but a plain TIFF around the same bytes has. */
export function wrapAsTiff({ data, width, height, channels, space, profile = new Uint8Array() }: DevicePixels): Buffer {
  const entries: [tag: number, type: number, value: number, count?: number][] = [
    [tags.width, LONG, width],
    [tags.height, LONG, height],
    [tags.bits, SHORT, data.BYTES_PER_ELEMENT * 8],
    [tags.photometric, SHORT, photometric[space]],
    [tags.stripOffsets, LONG, PROFILE_START + profile.length],
    [tags.samples, SHORT, channels],
    [tags.stripBytes, LONG, data.byteLength],
  ];
  if (channels > colourCounts[space]) entries.push([tags.extraSamples, SHORT, STRAIGHT_ALPHA]);
  if (profile.length > 0) entries.push([tags.profile, BYTES, PROFILE_START, profile.length]);

  const header = Buffer.alloc(PROFILE_START);
  header.write('II*\0\x08', 'latin1');
  header.writeUInt16LE(entries.length, 8);
  for (const [nth, [tag, type, value, count = 1]] of entries.entries()) {
    const at = 10 + nth * 12;
    header.writeUInt16LE(tag, at);
    header.writeUInt16LE(type, at + 2);
    header.writeUInt32LE(count, at + 4);
    header.writeUInt32LE(value, at + 8);
  }
  return Buffer.concat([header, profile, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}
