import type { Raster } from '../raster.ts';
import { spread } from './sample.ts';

/** The columns of an image, or its rows. */
interface Lines {
  count: number;
  /** The mean difference of two lines in levels of 255, in the channel that differs most, from up to `probes` places. */
  gap(first: number, second: number, probes?: number): number;
  isFlat(line: number): boolean;
  /** How many of the probed places show in both lines. */
  shown(first: number, second: number): number;
}

const [FULL_PROBES, QUICK_PROBES] = [256, 12];
const FEWEST_LINES = 4;
/** Lines that differ by no more than this are the same but for rounding. */
const SAME = 1;
/** JPEG leaves a step between its blocks, and the seam is one such place. */
const BLOCK = 8;
/** How much larger than the steps beside it a seam may be. */
const SEAM_SLACK = 2;

function linesOf({ data, width, height, channels }: Raster, axis: 'x' | 'y'): Lines {
  const [count, length] = axis === 'x' ? [width, height] : [height, width];
  const [lineStride, placeStride] = axis === 'x' ? [channels, width * channels] : [width * channels, channels];
  const places = Array.from({ length: Math.min(FULL_PROBES, length) }, (_, nth) => spread(nth, length) * placeStride);
  const scale = data.BYTES_PER_ELEMENT === 2 ? 257 : 1;
  const showsAt = (at: number): boolean => channels % 2 === 1 || data[at + channels - 1]! > 0;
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
    shown: (first, second) =>
      places.filter((place) => showsAt(first * lineStride + place) && showsAt(second * lineStride + place)).length,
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
  const stepAt = (depth: number): number => (gap(depth - 1, depth) + gap(count - depth - 1, count - depth)) / 2;
  const nearest = stepAt(1);
  const deeper = Math.max(stepAt(2), count < 2 * BLOCK ? 0 : stepAt(BLOCK));
  // A far larger step further in is the end of a margin or a frame.
  return Math.max(nearest, Math.min(deeper, 1.5 * nearest + 2 * SAME));
}

function continues(lines: Lines): boolean {
  const { count, gap, isFlat, shown } = lines;
  const last = count - 1;
  if (count < FEWEST_LINES) return false;
  const touching = shown(0, 0) + shown(last, last);
  // A map whose alpha is 0 throughout is no cut-out.
  if (touching === 0 && [0, 1, 2, 3, 4].map((nth) => spread(nth, count)).some((line) => shown(line, line) > 0))
    return false;
  const seam = gap(last, 0);
  if (seam <= SAME) {
    const margin = Math.ceil(count / 16);
    // Where nothing changes near either edge, wrapping gives what clamping does.
    if (gap(0, margin) <= SAME && gap(last, last - margin) <= SAME) return false;
    // One colour at both edges is a frame, unless it comes again, as mortar does.
    return !isFlat(0) || seamRecurs(lines, 2 * SAME);
  }
  // A trimmed sprite touches both edges, but not at the same places.
  const meets = 2 * shown(0, last) >= 0.6 * touching;
  return (meets && seam <= SEAM_SLACK * usualStep(lines) + SAME) || seamRecurs(lines, 0.7 * seam);
}

/** Whether the first frame goes on across its left and right edges (`x`), and across its top and bottom (`y`). */
export function tilingOf(raster: Raster): { x: boolean; y: boolean } {
  return { x: continues(linesOf(raster, 'x')), y: continues(linesOf(raster, 'y')) };
}
