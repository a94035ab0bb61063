import { sum } from '../../../shared/numbers.ts';
import type { Measures } from '../../../shared/report/measures.ts';
import { holdsNumbers } from '../../../shared/roles.ts';
import { sha256Of } from '../content.ts';
import type { Decoded } from '../encode/make-variant.ts';
import { lossOfEachHalving } from './losses.ts';
import { upscalingOf } from './upscaling.ts';

/** Dithering and JPEG leave this much in what was painted as one colour. */
const FLAT_SPREAD = 2;

function staysWithin(data: ArrayLike<number>, channels: number, spread: number): boolean {
  for (let channel = 0; channel < channels; channel++)
    for (let at = channel, low = Infinity, high = -Infinity; at < data.length; at += channels) {
      low = Math.min(low, data[at]!);
      high = Math.max(high, data[at]!);
      if (!(high - low <= spread)) return false;
    }
  return true;
}

function pixelHash({ raster: { data, ...shape }, floats }: Decoded): string {
  const { width, height, channels, animation, layers } = shape;
  const parts = (floats?.planes ?? [data]).map((part) =>
    sha256Of(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  );
  return sha256Of(Buffer.from(JSON.stringify([width, height, channels, animation, layers, parts]))).slice(0, 32);
}

export async function measure(decoded: Decoded): Promise<Measures> {
  const { role, raster, floats } = decoded;
  const pixels = pixelHash(decoded);
  const isFlat = floats
    ? floats.planes.every((plane) => staysWithin(plane, 1, 0))
    : staysWithin(raster.data, raster.channels, role === 'pixel' ? 0 : FLAT_SPREAD);
  if (isFlat) return { pixels, losses: [], isFlat };
  const steps = lossOfEachHalving(raster, !holdsNumbers(role));
  const losses = steps.map((_step, level) => +sum(steps.slice(0, level + 1)).toPrecision(3));
  // The raster shows neither all of a float's range nor, as one still, all frames or faces.
  const isPlainStill = !floats && !raster.animation && !raster.layers;
  return { pixels, losses, upscaledBy: isPlainStill ? await upscalingOf(raster, role, steps) : undefined };
}
