import type { Raster } from '../raster.ts';
import { srgbOf } from '../srgb.ts';

interface Light {
  colours: Float32Array[];
  alpha: Float32Array | undefined;
  width: number;
  height: number;
  premultiplied: boolean;
  /** Something is brighter than white. */
  isBright: boolean;
}

/** Where the tone curve leaves the straight line. */
const SHOULDER = 0.6;
const BRIGHTEST_AVERAGE = 0.4;

/** Not-a-number becomes 0. */
function saturate(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** Darkens a scene stored in physical units, which would otherwise be all white. Never brightens. */
function exposureOf(greens: Float32Array): number {
  const step = Math.floor(greens.length / 10_000) | 1;
  let logSum = 0;
  let count = 0;
  for (let at = 0; at < greens.length; at += step) {
    const green = greens[at]!;
    if (!(green > 0 && green < Infinity)) continue;
    logSum += Math.log(green);
    count++;
  }
  return count > 0 ? Math.min(1, BRIGHTEST_AVERAGE / Math.exp(logSum / count)) : 1;
}

function rollOff(light: number): number {
  return light <= SHOULDER ? light : 1 - (1 - SHOULDER) ** 2 / (light + 1 - 2 * SHOULDER);
}

const srgbOfLinear = Uint8Array.from({ length: 16384 }, (_, step) => 255 * srgbOf(step / 16383) + 0.5);

/**
 * In place, from how each pixel looks over black. Compositors multiply sRGB values by alpha, so a pixel can be no
 * brighter than its alpha, and a glow needs its alpha raised.
 */
function straighten(data: Uint8Array, channels: number): void {
  for (let first = 0, last = channels - 1; first < data.length; first += channels, last += channels) {
    let alpha = data[last]!;
    if (alpha === 255) continue;
    for (let at = first; at < last; at++) alpha = Math.max(alpha, data[at]!);
    if (alpha === 0) continue;
    for (let at = first; at < last; at++) data[at] = (data[at]! * 255) / alpha + 0.5;
    data[last] = alpha;
  }
}

/** A picture with nothing brighter than white, such as an albedo, gets only the sRGB curve. */
export function toneMap({ colours, alpha, width, height, premultiplied, isBright }: Light): Raster {
  const channels = (colours.length + (alpha ? 1 : 0)) as Raster['channels'];
  const exposure = isBright ? exposureOf(colours[1] ?? colours[0]!) : 1;
  const data = new Uint8Array(width * height * channels);
  for (const [channel, plane] of colours.entries()) {
    for (let from = 0, to = channel; from < plane.length; from++, to += channels) {
      const light = plane[from]! * exposure;
      data[to] = srgbOfLinear[(saturate(isBright ? rollOff(light) : light) * 16383 + 0.5) | 0]!;
    }
  }
  if (alpha) {
    const isUsed = alpha.some((value) => value > 0);
    for (let from = 0, to = channels - 1; from < alpha.length; from++, to += channels) {
      data[to] = isUsed ? saturate(alpha[from]!) * 255 + 0.5 : 255;
    }
    if (premultiplied) straighten(data, channels);
  }
  return { data, width, height, channels };
}
