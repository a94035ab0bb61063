/** The value of each of the 65,536 half floats. Node 22 has no `Float16Array`. */
export const floatOfHalf = Float32Array.from({ length: 65536 }, (_, bits) => {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
});

const LARGEST_HALF = 65504;
const STEPS_IN_ONE = 2 ** 24;
const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest half float. */
export function halfOf(value: number): number {
  single[0] = value;
  const sign = (singleBits[0]! >>> 16) & 0x8000;
  const magnitude = Math.abs(value);
  if (Number.isNaN(value)) return 0x7e00;
  if (magnitude >= 65520) return sign | 0x7c00;
  if (magnitude < 2 ** -14) return sign | Math.round(magnitude * 2 ** 24);
  return sign | (((singleBits[0]! & 0x7fffffff) - 0x38000000 + 0x1000) >>> 13);
}

export function fitsHalves(plane: Float32Array): boolean {
  const bits = new Uint32Array(plane.buffer, plane.byteOffset, plane.length);
  for (let at = 0; at < plane.length; at++) {
    const size = Math.abs(plane[at]!);
    if (size < Infinity && (size > LARGEST_HALF || bits[at]! & 0x1fff || !Number.isInteger(size * STEPS_IN_ONE)))
      return false;
  }
  return true;
}
