import { DIFFERENCE_GAIN } from '../../../shared/limits.ts';
import type { Fidelity } from '../../../shared/model.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import { hasAlphaChannel, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';

function readPixel(raster: Raster, pixel: number, into: Float32Array, isWeighted: boolean): void {
  const { data, channels } = raster;
  const at = pixel * channels;
  const alpha = (into[3] = hasAlphaChannel(raster) ? data[at + channels - 1]! : 255);
  const weight = isWeighted ? alpha / 255 : 1;
  for (let channel = 0; channel < 3; channel++) into[channel] = data[channels < 3 ? at : at + channel]! * weight;
}

function angleBetween(a: Float32Array, b: Float32Array): number {
  let [dot, aa, bb] = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const [first, second] = [a[axis]! - 127.5, b[axis]! - 127.5];
    dot += first * second;
    aa += first * first;
    bb += second * second;
  }
  return (Math.acos(Math.min(1, dot / Math.sqrt(aa * bb))) * 180) / Math.PI;
}

/** Two stills of one size. In a picture, an error counts only as far as its pixel shows. */
export function compare(first: Raster, second: Raster, role: Role): Fidelity & { difference: Raster } {
  const [expected, actual] = [to8Bits(first), to8Bits(second)];
  const { width, height } = expected;
  const channels = hasAlphaChannel(expected) ? 4 : 3;
  const isWeighted = !holdsNumbers(role);
  const shown = new Uint8ClampedArray(width * height * 3);
  const [a, b] = [new Float32Array(4), new Float32Array(4)];
  let [squares, largest, angles] = [0, 0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    readPixel(expected, pixel, a, isWeighted);
    readPixel(actual, pixel, b, isWeighted);
    for (let channel = 0; channel < channels; channel++) {
      const error = Math.abs(a[channel]! - b[channel]!);
      squares += error * error;
      largest = Math.max(largest, error);
      if (channel < 3) shown[pixel * 3 + channel] = Math.max(error, Math.abs(a[3]! - b[3]!)) * DIFFERENCE_GAIN;
    }
    if (role === 'normal') angles += angleBetween(a, b);
  }
  return {
    psnr: squares > 0 ? 10 * Math.log10((255 ** 2 * width * height * channels) / squares) : null,
    largestError: Math.round(largest),
    meanAngle: role === 'normal' ? angles / (width * height) : null,
    difference: { data: new Uint8Array(shown.buffer), width, height, channels: 3 },
  };
}
