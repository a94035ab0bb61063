import { allocateLike } from '../pixels.ts';
import type { OpenedImage, Raster } from '../raster.ts';
import { unpremultiplied, withSpareAlpha } from './alpha.ts';
import { decodeBlocks } from './block-compression.ts';
import { DDS_HEADER_BYTES, ddsLayout, type DdsLayout, type Encoding } from './dds-layout.ts';
import { ddsSlices } from './dds-slices.ts';
import { requireLength, requireOneArray, requireWithinLimits } from './faults.ts';
import { allocatePlanes, floatImage } from './floats.ts';
import { floatOfHalf } from './half.ts';
import { unpackedPixelBytes, unpackRows } from './packed-pixels.ts';
import { still } from './still.ts';

type SliceDecoder = (slice: Buffer) => Raster | Promise<Raster>;

/** The library is exact for BC7, but is not for BC1 to BC5. */
async function decodeBc7(blocks: Buffer, width: number, height: number): Promise<Raster> {
  const { decodeImage } = await import('dds-ktx-parser');
  const aligned = blocks.byteOffset % 4 === 0 ? blocks : Buffer.from(blocks);
  const data = decodeImage(aligned, 'BC7', { offset: 0, length: blocks.length, shape: { width, height } });
  return { data, width, height, channels: 4 };
}

async function stripOf(slices: Buffer[], decode: SliceDecoder): Promise<Raster> {
  const first = await decode(slices[0]!);
  if (slices.length === 1) return first;
  const data = allocateLike(first, first.data.length * slices.length);
  for (const [nth, slice] of slices.entries())
    data.set((nth ? await decode(slice) : first).data, nth * first.data.length);
  return { ...first, data, height: first.height * slices.length };
}

function readFloatPlanes(
  slices: Buffer[],
  { sampleBytes, samples }: Encoding & { kind: 'float' },
  channels: number,
): Float32Array[] {
  const step = samples * sampleBytes;
  const planes = allocatePlanes(channels, (slices.length * slices[0]!.length) / step);
  for (const [sample, plane] of planes.slice(0, samples).entries()) {
    let to = 0;
    for (const slice of slices) {
      const view = new DataView(slice.buffer, slice.byteOffset, slice.length);
      for (let from = sample * sampleBytes; from < slice.length; from += step) {
        plane[to++] = sampleBytes === 4 ? view.getFloat32(from, true) : floatOfHalf[view.getUint16(from, true)]!;
      }
    }
  }
  return planes;
}

function openSlices(slices: Buffer[], { encoding, alpha }: DdsLayout, width: number, height: number): OpenedImage {
  const header = { format: 'dds', width, height: height * slices.length };
  const [premultiplied, spareAlpha] = [alpha === 'premultiplied', alpha === 'spare'];
  const integers = (bytesPerPixel: number, decode: SliceDecoder, lacksBlue = false): OpenedImage => {
    requireOneArray(width, header.height, bytesPerPixel);
    const image = still({ ...header, bytesPerPixel }, async () => {
      const strip = await stripOf(slices, decode);
      return premultiplied ? unpremultiplied(strip) : strip;
    });
    return { ...(spareAlpha ? withSpareAlpha(image) : image), ...(lacksBlue && { lacksBlue }) };
  };

  switch (encoding.kind) {
    case 'blocks': {
      const { codec } = encoding;
      return integers(codec.channels, (slice) => decodeBlocks(slice, width, height, codec), codec.lacksBlue);
    }
    case 'bc7':
      return integers(4, (slice) => decodeBc7(slice, width, height));
    case 'packed': {
      const { pixelBytes, unpacker, lacksBlue } = encoding;
      const decode: SliceDecoder = (slice) =>
        unpackRows({ width, height, bottomUp: false }, unpacker, (nth) => slice.subarray(nth * width * pixelBytes));
      return integers(unpackedPixelBytes(unpacker), decode, lacksBlue);
    }
    case 'float': {
      // Two samples are red and green, not grey and alpha.
      const lacksBlue = encoding.samples === 2;
      const channels = lacksBlue ? 3 : encoding.samples;
      return floatImage({ ...header, channels, lacksBlue, premultiplied, spareAlpha }, () =>
        readFloatPlanes(slices, encoding, channels),
      );
    }
  }
}

export function openDds(bytes: Buffer): OpenedImage {
  requireLength(bytes, DDS_HEADER_BYTES);
  const [height, width] = [bytes.readUInt32LE(12), bytes.readUInt32LE(16)];
  requireWithinLimits(width, height);
  const layout = ddsLayout(bytes);
  const { slices, ...stacking } = ddsSlices(bytes, layout, width, height);
  return { ...openSlices(slices, layout, width, height), ...stacking };
}
