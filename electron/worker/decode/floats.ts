import type { ValueRange } from '../../../shared/model.ts';
import { fitsHalves } from '../half.ts';
import type { OpenedImage, Raster } from '../raster.ts';
import { opaqueIfAlphaUnused } from './alpha.ts';
import { requireOneArray } from './faults.ts';
import { toneMap } from './tone-map.ts';

interface FloatHeader extends Pick<OpenedImage, 'format' | 'width' | 'height' | 'lacksBlue'> {
  channels: number;
  premultiplied?: boolean;
  /** The last channel is not transparency. */
  spareAlpha?: boolean;
  /** Lossy compression rings a little past the true values. */
  lossy?: boolean;
  /** What decoding holds beside the planes. */
  workingBytes?: number;
}

export function allocatePlanes(count: number, pixels: number): Float32Array[] {
  return Array.from({ length: count }, () => new Float32Array(pixels));
}

function coloursOf(planes: Float32Array[]): Float32Array[] {
  return planes.slice(0, planes.length < 3 ? 1 : 3);
}

/** 0 to 1, widened to take in every finite colour value. */
function rangeOf(colours: Float32Array[], { lossy }: FloatHeader): ValueRange {
  let low = 0;
  let high = 1;
  for (const plane of colours) {
    for (let at = 0; at < plane.length; at++) {
      const value = plane[at]!;
      if (value < low && value > -Infinity) low = value;
      else if (value > high && value < Infinity) high = value;
    }
  }
  const slack = lossy ? 0.1 : 0.002;
  if (high <= 1 + slack) high = 1;
  if (low >= -slack) low = 0;
  // Vectors stored from -1 to 1 must keep their zero in the middle.
  else if (colours.length === 3 && high === 1 && low >= -1 - slack) low = -1;
  return { low, high };
}

/** Values past 0 to 1 are fitted in by one scale for all colour channels, so a height map keeps its shape. */
function toSixteenBits(planes: Float32Array[], header: FloatHeader): Raster {
  const { width, height, lacksBlue } = header;
  const channels = planes.length as Raster['channels'];
  const colours = coloursOf(planes);
  const range = rangeOf(colours, header);
  const data = new Uint16Array(width * height * channels);
  for (const [channel, plane] of planes.entries()) {
    if (lacksBlue && channel === 2) continue;
    const { low, high } = channel < colours.length ? range : { low: 0, high: 1 };
    for (let from = 0, to = channel; from < plane.length; from++, to += channels) {
      // Not-a-number is stored as 0.
      data[to] = Math.max(0, Math.min(1, (plane[from]! - low) / (high - low))) * 65535 + 0.5;
    }
  }
  const isRescaled = range.low !== 0 || range.high !== 1;
  return opaqueIfAlphaUnused({ data, width, height, channels, ...(isRescaled && { range }) });
}

/** `decode` gives a plane a channel, top row first. It is called once, however many times the image is read. */
export function floatImage(header: FloatHeader, decode: () => Float32Array[] | Promise<Float32Array[]>): OpenedImage {
  const { format, width, height, channels, lacksBlue, premultiplied = false, workingBytes = 0 } = header;
  requireOneArray(width, height, channels * 2);
  let decoded: ReturnType<typeof decode> | undefined;
  const decodeOnce = async (): Promise<Float32Array[]> => (decoded ??= decode());
  return {
    format,
    width,
    height,
    frames: 1,
    // The floats, and a 16-bit copy of them.
    bytesPerPixel: channels * 6 + Math.round(workingBytes / (width * height)),
    hdr: true,
    ...(lacksBlue && { lacksBlue }),
    async readFloats() {
      const planes = await decodeOnce();
      return { planes, width, height, premultiplied, isHalf: planes.every(fitsHalves) };
    },
    read: async () => toSixteenBits(await decodeOnce(), header),
    async readSrgb() {
      const planes = await decodeOnce();
      const colours = coloursOf(planes);
      const alpha = header.spareAlpha ? undefined : planes[colours.length];
      return toneMap({ colours, alpha, width, height, premultiplied, isBright: rangeOf(colours, header).high > 1 });
    },
  };
}
