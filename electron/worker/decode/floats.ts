import type { OpenedImage, Raster } from '../raster.ts';
import { opaqueIfAlphaUnused } from './alpha.ts';

/** Linear values, laid out as a `Raster` is. */
export interface FloatRaster extends Omit<Raster, 'data' | 'animation'> {
  data: Float32Array;
  premultiplied?: boolean;
  /** Lossy compression rings a little past the true values. */
  lossy?: boolean;
}

/** Where the tone curve leaves the straight line. */
const SHOULDER = 0.6;
const BRIGHTEST_AVERAGE = 0.4;

function colourCount(channels: number): number {
  return channels < 3 ? 1 : 3;
}

/** 0 to 1, widened to take in every finite colour value. */
function rangeOf({ data, channels, lossy }: FloatRaster): { low: number; high: number } {
  const colours = colourCount(channels);
  let low = 0;
  let high = 1;
  for (let at = 0; at < data.length; at += channels) {
    for (let channel = 0; channel < colours; channel++) {
      const value = data[at + channel]!;
      if (value < low && value > -Infinity) low = value;
      else if (value > high && value < Infinity) high = value;
    }
  }
  const slack = lossy ? 0.1 : 0.002;
  if (high <= 1 + slack) high = 1;
  if (low >= -slack) low = 0;
  // Vectors stored from -1 to 1 must keep their zero in the middle.
  else if (colours === 3 && high === 1 && low >= -1 - slack) low = -1;
  return { low, high };
}

/** Not-a-number becomes 0. */
function clamp(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** Values past 0 to 1 are fitted in by one scale for all colour channels, so a height map keeps its shape. */
function toSixteenBits(floats: FloatRaster): Raster {
  const { data: source, width, height, channels } = floats;
  const { low, high } = rangeOf(floats);
  const colours = colourCount(channels);
  const data = new Uint16Array(width * height * channels);
  for (let at = 0; at < data.length; at += channels) {
    for (let channel = 0; channel < colours; channel++) {
      data[at + channel] = clamp((source[at + channel]! - low) / (high - low)) * 65535 + 0.5;
    }
    if (channels > colours) data[at + colours] = clamp(source[at + colours]!) * 65535 + 0.5;
  }
  return opaqueIfAlphaUnused({ data, width, height, channels });
}

/** Darkens a scene stored in physical units, which would otherwise be all white. Never brightens. */
function exposureOf({ data, channels }: FloatRaster): number {
  const step = (Math.floor(data.length / channels / 10_000) | 1) * channels;
  let logSum = 0;
  let count = 0;
  for (let at = channels < 3 ? 0 : 1; at < data.length; at += step) {
    const green = data[at]!;
    if (!(green > 0 && green < Infinity)) continue;
    logSum += Math.log(green);
    count++;
  }
  return count > 0 ? Math.min(1, BRIGHTEST_AVERAGE / Math.exp(logSum / count)) : 1;
}

function rollOff(light: number): number {
  return light <= SHOULDER ? light : 1 - (1 - SHOULDER) ** 2 / (light + 1 - 2 * SHOULDER);
}

const srgbOfLinear = Uint8Array.from({ length: 16384 }, (_, step) => {
  const light = step / 16383;
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055) + 0.5;
});

/** A picture with nothing brighter than white, such as an albedo, gets only the sRGB curve. */
function toneMap(floats: FloatRaster): Raster {
  const { data: source, width, height, channels, premultiplied } = floats;
  const bright = rangeOf(floats).high > 1;
  const exposure = bright ? exposureOf(floats) : 1;
  const colours = colourCount(channels);
  const data = new Uint8Array(width * height * channels);
  for (let at = 0; at < data.length; at += channels) {
    const alpha = channels > colours ? clamp(source[at + colours]!) : 1;
    const gain = premultiplied && alpha > 0 ? exposure / alpha : exposure;
    for (let channel = 0; channel < colours; channel++) {
      const light = source[at + channel]! * gain;
      data[at + channel] = srgbOfLinear[Math.round(clamp(bright ? rollOff(light) : light) * 16383)]!;
    }
    if (channels > colours) data[at + colours] = alpha * 255 + 0.5;
  }
  return opaqueIfAlphaUnused({ data, width, height, channels });
}

/** The floats are decoded once, however many times the image is read. */
export function floatImage(
  { channels, ...header }: Pick<OpenedImage, 'format' | 'width' | 'height'> & { channels: number },
  decode: () => FloatRaster | Promise<FloatRaster>,
): OpenedImage {
  let floats: FloatRaster | undefined;
  return {
    ...header,
    frames: 1,
    // The floats, and a 16-bit copy of them.
    bytesPerPixel: channels * 6,
    hdr: true,
    read: async () => toSixteenBits((floats ??= await decode())),
    readSrgb: async () => toneMap((floats ??= await decode())),
  };
}
