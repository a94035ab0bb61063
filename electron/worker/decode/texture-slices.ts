import type { Size } from '../../../shared/model.ts';
import { floatOfHalf } from '../half.ts';
import { allocateLike } from '../pixels.ts';
import type { OpenedImage, Raster } from '../raster.ts';
import { unpremultiplied, withSpareAlpha } from './alpha.ts';
import { decodeBc6h } from './bc6h.ts';
import { decodeBlocks, decodeParts } from './block-compression.ts';
import { requireOneArray } from './faults.ts';
import { allocatePlanes, floatImage } from './floats.ts';
import { unpackedPixelBytes, unpackRows } from './packed-pixels.ts';
import { still } from './still.ts';
import type { AlphaMode, Encoding } from './texture-encodings.ts';

/** The faces or slices of one level of a DDS or KTX2 file. The size is that of each. */
interface Slices extends Size {
  format: string;
  encoding: Encoding;
  alpha: AlphaMode;
  count: number;
  isBottomUp?: boolean;
  read(): Promise<Buffer[]>;
}

function flipRows(samples: Raster['data'] | Float32Array, height: number): void {
  const length = samples.length / height;
  for (let top = 0, bottom = samples.length - length; top < bottom; top += length, bottom -= length) {
    const row = Float64Array.from(samples.subarray(top, top + length));
    samples.copyWithin(top, bottom, bottom + length).set(row, bottom);
  }
}

function openIntegers(
  slices: Slices,
  bytesPerPixel: number,
  decode: (slice: Buffer) => Raster | Promise<Raster>,
): OpenedImage {
  const { format, width, count, alpha } = slices;
  const height = slices.height * count;
  requireOneArray(width, height, bytesPerPixel);
  const image = still({ format, width, height, bytesPerPixel }, async () => {
    let strip: Raster | undefined;
    for (const [nth, slice] of (await slices.read()).entries()) {
      const raster = await decode(slice);
      if (slices.isBottomUp) flipRows(raster.data, raster.height);
      strip ??= count === 1 ? raster : { ...raster, height, data: allocateLike(raster, raster.data.length * count) };
      if (count > 1) strip.data.set(raster.data, nth * raster.data.length);
    }
    return alpha === 'premultiplied' ? unpremultiplied(strip!) : strip!;
  });
  return alpha === 'spare' || alpha === 'opaque' ? withSpareAlpha(image) : image;
}

function openFloats(
  slices: Slices,
  samples: number,
  decode: (slice: Buffer, planes: Float32Array[]) => void | Promise<void>,
): OpenedImage {
  const { format, width, height, count, alpha } = slices;
  // Two samples are red and green, not grey and alpha.
  const lacksBlue = samples === 2;
  const channels = lacksBlue ? 3 : samples;
  const flags = {
    lacksBlue,
    premultiplied: alpha === 'premultiplied',
    spareAlpha: alpha === 'spare' || alpha === 'opaque',
  };
  return floatImage({ format, width, height: height * count, channels, ...flags }, async () => {
    const planes = allocatePlanes(channels, width * height * count);
    for (const [nth, slice] of (await slices.read()).entries()) {
      const own = planes
        .slice(0, samples)
        .map((plane) => plane.subarray(nth * width * height, (nth + 1) * width * height));
      await decode(slice, own);
      if (slices.isBottomUp) for (const plane of own) flipRows(plane, height);
    }
    return planes;
  });
}

/** Splits interleaved floats, `samples` to a texel, among planes. */
function splitFloats(bytes: Uint8Array, sampleBytes: 2 | 4, samples: number, planes: Float32Array[], start = 0): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (const [sample, plane] of planes.entries())
    for (let from = sample * sampleBytes, to = start; from < bytes.length; from += samples * sampleBytes)
      plane[to++] = sampleBytes === 4 ? view.getFloat32(from, true) : floatOfHalf[view.getUint16(from, true)]!;
}

/** As one image, with one slice under another. */
export function openSlices(slices: Slices): OpenedImage {
  const { encoding, width, height } = slices;
  const size = { width, height };
  switch (encoding.kind) {
    case 'blocks': {
      const { codec } = encoding;
      // In a file that says it is opaque, a block format's alpha is only its encoder's noise.
      const channels = codec.channels === 4 && slices.alpha === 'opaque' ? 3 : codec.channels;
      const image = openIntegers(slices, channels, (slice) => decodeBlocks(slice, size, { ...codec, channels }));
      return { ...image, ...(codec.lacksBlue && { lacksBlue: true }) };
    }
    case 'packed': {
      const { pixelBytes, unpacker, lacksBlue } = encoding;
      const image = openIntegers(slices, unpackedPixelBytes(unpacker), (slice) =>
        unpackRows({ ...size, bottomUp: false }, unpacker, (nth) => slice.subarray(nth * width * pixelBytes)),
      );
      return { ...image, ...(lacksBlue && { lacksBlue }) };
    }
    case 'float':
      return openFloats(slices, encoding.samples, (slice, planes) =>
        splitFloats(slice, encoding.sampleBytes, encoding.samples, planes),
      );
    case 'bc6h':
      return openFloats(slices, 3, (slice, planes) => decodeBc6h(slice, size, encoding.isSigned, planes));
    case 'hdrBlocks':
      return openFloats(slices, 3, (slice, planes) =>
        decodeParts(slice, size, encoding.codec, 'rgba16f', (halves, part) => {
          for (let row = 0, rowBytes = 8 * part.width; row < part.height; row++)
            splitFloats(
              halves.subarray(row * rowBytes, (row + 1) * rowBytes),
              2,
              4,
              planes,
              (part.y + row) * width + part.x,
            );
        }),
      );
  }
}
