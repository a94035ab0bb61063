import type { Rect } from '../../shared/covers/model.ts';
import { allocateLike } from './pixels.ts';
import type { Raster } from './raster.ts';

/** Copies part of a still. Past an edge, the image repeats. */
export function cropOf(raster: Raster, { x, y, width, height }: Rect): Raster {
  const { data, channels } = raster;
  const out = allocateLike(raster, width * height * channels);
  const wrapped = (at: number, length: number): number => ((at % length) + length) % length;
  for (let row = 0; row < height; row++) {
    const start = wrapped(y + row, raster.height) * raster.width;
    for (let done = 0; done < width;) {
      const column = wrapped(x + done, raster.width);
      const count = Math.min(width - done, raster.width - column);
      const from = (start + column) * channels;
      out.set(data.subarray(from, from + count * channels), (row * width + done) * channels);
      done += count;
    }
  }
  return { data: out, width, height, channels };
}

/** Both have the same depth and channels, and `part` fits. */
export function paste(onto: Raster, part: Raster, { x, y }: Pick<Rect, 'x' | 'y'>): void {
  const length = part.width * part.channels;
  for (let row = 0; row < part.height; row++)
    onto.data.set(part.data.subarray(row * length, (row + 1) * length), ((y + row) * onto.width + x) * onto.channels);
}
