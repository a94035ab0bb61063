import type { Size } from '../../../shared/model.ts';
import type { FloatImage } from '../raster.ts';

/** Calls back with each source index under each index of the result, and the share of the result that it covers. */
function overlaps(from: number, to: number, visit: (target: number, source: number, share: number) => void): void {
  for (let target = 0; target < to; target++) {
    const [start, end] = [target * from, (target + 1) * from];
    for (let source = Math.floor(start / to); source * to < end; source++)
      visit(target, source, (Math.min(end, (source + 1) * to) - Math.max(start, source * to)) / from);
  }
}

function shrinkPlane(plane: Float32Array, from: Size, to: Size): Float32Array {
  const columns: [number, number, number][] = [];
  overlaps(from.width, to.width, (...column) => columns.push(column));
  const [targets, sources] = [0, 1].map((field) => Int32Array.from(columns, (column) => column[field]!));
  const shares = Float64Array.from(columns, (column) => column[2]);
  const out = new Float32Array(to.width * to.height);
  const sums = new Float64Array(to.width);
  let current = 0;
  overlaps(from.height, to.height, (target, source, share) => {
    if (target !== current) sums.fill(0);
    current = target;
    const row = source * from.width;
    for (let at = 0; at < shares.length; at++)
      sums[targets![at]!]! += plane[row + sources![at]!]! * shares[at]! * share;
    out.set(sums, target * to.width);
  });
  return out;
}

/**
 * Averages by area. A sharper filter would ring below zero around a sun and past the ends of a height range, and this
 * one never reaches over an edge, so it suits tiles and cube faces as it is.
 */
export function shrinkFloats(image: FloatImage, { width, height }: Size): FloatImage {
  if (width === image.width && height === image.height) return image;
  return { ...image, width, height, planes: image.planes.map((plane) => shrinkPlane(plane, image, { width, height })) };
}
