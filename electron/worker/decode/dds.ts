import type { OpenedImage, Raster } from '../raster.ts';
import { unpremultiplied } from './alpha.ts';
import { decodeBlocks } from './block-compression.ts';
import { DDS_HEADER_BYTES, ddsLayout, type DdsLayout, type Encoding } from './dds-layout.ts';
import { requireLength, requireWithinLimits } from './faults.ts';
import { floatImage } from './floats.ts';
import { unpackedPixelBytes, unpackRows } from './packed-pixels.ts';
import { still } from './still.ts';

const WHOLE_CUBE = 0xfe;

/** The library is exact for BC7, but is not for BC1 to BC5. */
async function decodeBc7(blocks: Buffer, width: number, height: number): Promise<Raster> {
  const { decodeImage } = await import('dds-ktx-parser');
  const aligned = blocks.byteOffset % 4 === 0 ? blocks : Buffer.from(blocks);
  const data = decodeImage(aligned, 'BC7', { offset: 0, length: blocks.length, shape: { width, height } });
  return { data, width, height, channels: 4 };
}

function floatOfHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size =
    exponent === 31 ? Infinity : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}

function levelBytes(encoding: Encoding, width: number, height: number): number {
  if (encoding.kind === 'packed') return width * height * encoding.pixelBytes;
  if (encoding.kind === 'float') return width * height * encoding.samples * encoding.sampleBytes;
  return Math.ceil(width / 4) * Math.ceil(height / 4) * (encoding.kind === 'bc7' ? 16 : encoding.codec.blockBytes);
}

/** The parts that are not read must be there too. Old programs overstate the levels, or get the smallest ones wrong. */
function requireAllLevels(bytes: Buffer, { encoding, start }: DdsLayout, width: number, height: number): void {
  const levels = Math.min(16, bytes.readUInt32LE(28));
  const faces = bytes[113] === WHOLE_CUBE ? 6 : 1;
  let faceBytes = levelBytes(encoding, width, height);
  for (let level = 1; level < levels && Math.min(width, height) >> level >= 4; level++) {
    if (start + faces * faceBytes === bytes.length) return;
    faceBytes += levelBytes(encoding, width >> level, height >> level);
  }
  requireLength(bytes, start + faces * faceBytes);
}

/** Reads the largest level of the first face or slice. */
export function openDds(bytes: Buffer): OpenedImage {
  requireLength(bytes, DDS_HEADER_BYTES);
  const [height, width] = [bytes.readUInt32LE(12), bytes.readUInt32LE(16)];
  requireWithinLimits(width, height);
  const layout = ddsLayout(bytes);
  requireAllLevels(bytes, layout, width, height);
  const { encoding, start, premultiplied } = layout;
  const header = { format: 'dds', width, height };
  const stored = bytes.subarray(start);
  const integers = (bytesPerPixel: number, decode: () => Raster | Promise<Raster>): OpenedImage =>
    still({ ...header, bytesPerPixel }, async () => (premultiplied ? unpremultiplied(await decode()) : decode()));

  switch (encoding.kind) {
    case 'blocks':
      return integers(encoding.codec.channels, () => decodeBlocks(stored, width, height, encoding.codec));
    case 'bc7':
      return integers(4, () => decodeBc7(stored, width, height));
    case 'packed': {
      const { pixelBytes, unpacker } = encoding;
      return integers(unpackedPixelBytes(unpacker), () =>
        unpackRows({ width, height, bottomUp: false }, unpacker, (nth) => stored.subarray(nth * width * pixelBytes)),
      );
    }
    case 'float': {
      const { sampleBytes, samples } = encoding;
      // Two samples are red and green, not grey and alpha.
      const channels = (samples === 2 ? 3 : samples) as Raster['channels'];
      return floatImage({ ...header, channels }, () => {
        const data = new Float32Array(width * height * channels);
        for (let to = 0, from = 0; to < data.length; to += channels) {
          for (let sample = 0; sample < samples; sample++, from += sampleBytes) {
            data[to + sample] = sampleBytes === 4 ? stored.readFloatLE(from) : floatOfHalf(stored.readUInt16LE(from));
          }
        }
        return { data, width, height, channels, premultiplied };
      });
    }
  }
}
