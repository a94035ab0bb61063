const single = new Float32Array(1);
const bits = new Uint32Array(single.buffer);

/** The bits of the nearest half float. Node 22 has no `Float16Array`. */
export function halfOf(value: number): number {
  single[0] = value;
  const sign = (bits[0]! >>> 16) & 0x8000;
  const magnitude = Math.abs(value);
  if (Number.isNaN(value)) return 0x7e00;
  if (magnitude >= 65520) return sign | 0x7c00;
  if (magnitude < 2 ** -14) return sign | Math.round(magnitude * 2 ** 24);
  return sign | (((bits[0]! & 0x7fffffff) - 0x38000000 + 0x1000) >>> 13);
}
