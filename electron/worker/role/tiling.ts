import type { Raster } from '../raster.ts';
import { spread } from './sample.ts';

/** The columns of an image, or its rows. */
interface Lines {
  count: number;
  /** The mean difference of two lines in levels of 255, in the channel that differs most, from up to `probes` places. */
  gap(first: number, second: number, probes?: number): number;
  isFlat(line: number): boolean;
  isClear(line: number): boolean;
}

const [FULL_PROBES, QUICK_PROBES] = [256, 12];
const FEWEST_LINES = 4;
/** Lines that differ by no more than this are the same but for rounding. */
const SAME = 1;
/** JPEG leaves a step between its blocks, and the seam is one such place. */
const BLOCK = 8;
/** How much larger than the steps beside it a seam may be. */
const SEAM_SLACK = 1.75;

function linesOf({ data, width, height, channels }: Raster, axis: 'x' | 'y'): Lines {
  const [count, length] = axis === 'x' ? [width, height] : [height, width];
  const [lineStride, placeStride] = axis === 'x' ? [channels, width * channels] : [width * channels, channels];
  const places = Array.from({ length: Math.min(FULL_PROBES, length) }, (_, nth) => spread(nth, length) * placeStride);
  const scale = data.BYTES_PER_ELEMENT === 2 ? 257 : 1;
  const isClearAt = (at: number): boolean => channels % 2 === 0 && data[at + channels - 1] === 0;
  const difference = (from: number, to: number): number => {
    let largest = 0;
    for (let channel = 0; channel < channels; channel++) {
      largest = Math.max(largest, Math.abs(data[from + channel]! - data[to + channel]!));
    }
    return largest / scale;
  };
  return {
    count,
    gap(first, second, probes = FULL_PROBES) {
      const used = Math.min(probes, places.length);
      let sum = 0;
      for (let nth = 0; nth < used; nth++) {
        sum += difference(first * lineStride + places[nth]!, second * lineStride + places[nth]!);
      }
      return sum / used;
    },
    isFlat: (line) => places.every((place) => difference(line * lineStride, line * lineStride + place) <= 2 * SAME),
    isClear: (line) => places.every((place) => isClearAt(line * lineStride + place)),
  };
}

/** Whether two neighbours in the middle half are like the last line and the first, as the next joint of a wall is. */
function seamRecurs({ count, gap }: Lines, tolerance: number): boolean {
  const matches = (line: number, probes: number): boolean => {
    const before = gap(count - 1, line - 1, probes);
    return before <= tolerance && before + gap(0, line, probes) <= tolerance;
  };
  // A few false leads are followed up, and no more, so that no image is read whole.
  for (let line = Math.ceil(count / 4), leads = 0; line <= count * 0.75 && leads < 32; line++) {
    if (!matches(line, QUICK_PROBES)) continue;
    if (matches(line, FULL_PROBES)) return true;
    leads++;
  }
  return false;
}

/** The step to be expected at the seam. Lines far inside say little: a picture may be busy there and calm at its edges. */
function usualStep({ count, gap }: Lines): number {
  const depths = [1, 2, BLOCK].filter((depth) => depth <= count / 2);
  return Math.max(...depths.map((depth) => (gap(depth - 1, depth) + gap(count - depth - 1, count - depth)) / 2));
}

function continues(lines: Lines): boolean {
  const { count, gap, isFlat, isClear } = lines;
  const last = count - 1;
  if (count < FEWEST_LINES || (isClear(0) && isClear(last))) return false;
  const seam = gap(last, 0);
  if (seam <= SAME) {
    const variesAt = (line: number): boolean => gap(0, line) > SAME;
    const margin = Math.ceil(count / 16);
    // One colour at both edges is a frame or a ground, unless it is thin and comes again, as mortar does.
    if (isFlat(0)) return (variesAt(margin) || variesAt(last - margin)) && seamRecurs(lines, 2 * SAME);
    return [1, 2, 3, 4, 5, 6].some((nth) => variesAt(spread(nth, count)));
  }
  return seam <= SEAM_SLACK * usualStep(lines) + SAME || seamRecurs(lines, 0.7 * seam);
}

/** Whether the first frame goes on across its left and right edges (`x`), and across its top and bottom (`y`). */
export function tilingOf(raster: Raster): { x: boolean; y: boolean } {
  return { x: continues(linesOf(raster, 'x')), y: continues(linesOf(raster, 'y')) };
}
