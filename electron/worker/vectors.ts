import { allocateLike, maxOf } from './pixels.ts';
import type { FloatImage, Raster } from './raster.ts';

/** Averaging unit vectors shortens them, which an engine would light as darker. */
export function renormalise(raster: Raster): Raster {
  const { data, channels } = raster;
  const half = maxOf(raster) / 2;
  for (let at = 0; at < data.length; at += channels) {
    const x = data[at]! - half;
    const y = data[at + 1]! - half;
    const z = data[at + 2]! - half;
    const length = Math.sqrt(x * x + y * y + z * z);
    // Black, as between UV islands, is no vector at all.
    if (length > 1.5 * half) continue;
    const scale = half / length;
    data[at] = x * scale + half + 0.5;
    data[at + 1] = y * scale + half + 0.5;
    data[at + 2] = z * scale + half + 0.5;
  }
  return raster;
}

/** Gives a normal map that has only X and Y the Z that makes each a unit vector, in place. */
export function withZRebuilt(raster: Raster): Raster {
  const { data, channels } = raster;
  const half = maxOf(raster) / 2;
  for (let at = 0; at < data.length; at += channels) {
    const x = data[at]! - half;
    const y = data[at + 1]! - half;
    data[at + 2] = Math.sqrt(Math.max(0, half * half - x * x - y * y)) + half + 0.5;
  }
  return raster;
}

/** Turns an OpenGL normal map into a DirectX one, or back. */
export function withGreenFlipped(raster: Raster): Raster {
  const data = allocateLike(raster, raster.data.length);
  data.set(raster.data);
  const max = maxOf(raster);
  if (raster.channels >= 3) for (let at = 1; at < data.length; at += raster.channels) data[at] = max - data[at]!;
  return { ...raster, data };
}

/** Floats hold a vector either as it is, or fitted between 0 and 1. */
function holdsSigned({ planes }: FloatImage): boolean {
  return planes.slice(0, 2).some((plane) => plane.some((value) => value < -0.01));
}

/** Brings floats that were shrunk from `original` back to unit length, in place. */
export function floatRenormaliser(original: FloatImage): (shrunk: FloatImage) => void {
  const [zero, unit] = holdsSigned(original) ? [0, 1] : [0.5, 0.5];
  return ({ planes: [xs, ys, zs] }) => {
    for (let at = 0; xs && ys && zs && at < xs.length; at++) {
      const [x, y, z] = [xs[at]! - zero, ys[at]! - zero, zs[at]! - zero];
      const scale = unit / Math.sqrt(x * x + y * y + z * z);
      if (!(scale > 2 / 3 && scale < Infinity)) continue;
      xs[at] = x * scale + zero;
      ys[at] = y * scale + zero;
      zs[at] = z * scale + zero;
    }
  };
}

export function withFloatGreenFlipped(floats: FloatImage): FloatImage {
  const [, green] = floats.planes;
  if (floats.planes.length < 3) return floats;
  const isSigned = holdsSigned(floats);
  return {
    ...floats,
    planes: floats.planes.with(
      1,
      green!.map((value) => +!isSigned - value),
    ),
  };
}
