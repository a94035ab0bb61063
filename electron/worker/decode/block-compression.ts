import type { Size } from '../../../shared/model.ts';
import { loadBasis } from '../gpu/basis.ts';
import { writeDds } from '../gpu/dds-file.ts';
import { texelFormats } from '../gpu/stored-texture.ts';
import { transcode } from '../gpu/transcode.ts';
import { channelsOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { paste } from '../regions.ts';

/** A block format that Basis Universal decodes. */
export interface BlockCodec {
  block: Size & { bytes: number };
  /** How many of red, green, blue and alpha to keep. */
  channels: Raster['channels'];
  /** The format has only red and green, and blue reads as zero. */
  lacksBlue?: boolean;
  /** A DDS or KTX2 file of just these blocks, which it may alter. */
  fileOf(blocks: Buffer, size: Size): Uint8Array;
}

/** The module's memory never shrinks, so it is given this many blocks each way at a time. */
const PART = 256;

export function bcCodec(format: `bc${1 | 2 | 3 | 4 | 5 | 7}`, isSigned = false): BlockCodec {
  return {
    block: { width: 4, height: 4, bytes: texelFormats[format].bytes },
    channels: format === 'bc4' ? 1 : format === 'bc5' ? 3 : 4,
    ...(format === 'bc5' && { lacksBlue: true }),
    fileOf(blocks, size) {
      // The module knows only unsigned ramps. Moving both ends of each puts zero at 128.
      for (let at = 0; isSigned && at < blocks.length; at += 8)
        blocks.writeUInt16LE(blocks.readUInt16LE(at) ^ 0x8080, at);
      return writeDds({ ...size, format, holds: 'numbers', alpha: 'straight', levels: [blocks] });
    },
  };
}

/** Calls back with each part of an image, decoded to four channels. */
export async function decodeParts(
  bytes: Buffer,
  { width, height }: Size,
  { block, fileOf }: BlockCodec,
  target: 'rgba8' | 'rgba16f',
  take: (texels: Uint8Array, part: Size & { x: number; y: number }) => void,
): Promise<void> {
  const basis = await loadBasis();
  const across = Math.ceil(width / block.width);
  for (let y = 0; y < height; y += PART * block.height) {
    for (let x = 0; x < width; x += PART * block.width) {
      const size = {
        width: Math.min(PART * block.width, width - x),
        height: Math.min(PART * block.height, height - y),
      };
      const rows = Array.from({ length: Math.ceil(size.height / block.height) }, (_, row) => {
        const first = (y / block.height + row) * across + x / block.width;
        return bytes.subarray(first * block.bytes, (first + Math.ceil(size.width / block.width)) * block.bytes);
      });
      take(transcode(basis, fileOf(Buffer.concat(rows), size), target)[0]!, { ...size, x, y });
    }
  }
}

export async function decodeBlocks(bytes: Buffer, size: Size, codec: BlockCodec): Promise<Raster> {
  const { channels } = codec;
  const raster = { ...size, channels, data: new Uint8Array(size.width * size.height * channels) };
  await decodeParts(bytes, size, codec, 'rgba8', (data, { width, height, ...place }) => {
    const part: Raster = { data, width, height, channels: 4 };
    paste(raster, channels === 4 ? part : channelsOf(part, 0, channels as 1 | 3, data), place);
  });
  return raster;
}
