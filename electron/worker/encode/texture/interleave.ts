import type { PlainFormat } from '../../gpu/stored-texture.ts';
import { halfOf } from '../../half.ts';
import type { Level } from './tiles.ts';

/** Writes a level's texels as they are, with grey spread to three channels where the format has four. */
export function interleave(level: Level, format: PlainFormat, into: Uint8Array): void {
  const Samples = format === 'rgba8' ? Uint8Array : format.endsWith('32f') ? Float32Array : Uint16Array;
  const out = new Samples(into.buffer as ArrayBuffer, into.byteOffset, into.length / Samples.BYTES_PER_ELEMENT);
  const isFloat = 'planes' in level;
  const held = isFloat ? level.planes.length : level.channels;
  const channels = format.startsWith('rgba') ? 4 : 1;
  const isHalf = format.endsWith('16f');
  if (channels === 4 && held % 2) out.fill(isHalf ? halfOf(1) : isFloat ? 1 : -1);
  for (let channel = 0; channel < Math.min(channels, held % 2 ? 3 : 4); channel++) {
    const source = channel === 3 ? held - 1 : held < 3 ? 0 : channel;
    const [data, step] = isFloat ? [level.planes[source]!, 1] : [level.data, held];
    for (let from = isFloat ? 0 : source, to = channel; to < out.length; from += step, to += channels)
      out[to] = isHalf ? halfOf(data[from]!) : data[from]!;
  }
}
