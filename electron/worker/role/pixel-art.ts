import type { Raster } from '../raster.ts';
import { sampleOf, type Sample } from './sample.ts';

/** A step between neighbours this small is shading by a brush or a camera, not a choice from a palette. */
const FAINT_STEP = 6;

interface Edges {
  /** Of the pairs of neighbours of which at least one shows: those that differ. */
  density: number;
  /** Of those edges: the ones that are faint, or that pass through a blend of their two sides. */
  softShare: number;
  /** Of those edges: the ones that touch a half-clear pixel. */
  featheredShare: number;
  /** Distinct colours for each edge. A palette is used over and over. */
  novelty: number;
  colours: number;
  /** Distinct alphas between clear and opaque. Glass or a shadow takes one or two; anti-aliasing takes many. */
  veils: number;
  count: number;
}

function largestStep(pixels: Uint8Array, from: number, to: number): number {
  let largest = 0;
  for (let channel = 0; channel < 4; channel++) {
    largest = Math.max(largest, Math.abs(pixels[from + channel]! - pixels[to + channel]!));
  }
  return largest;
}

/** Whether the pixel at `at` is a mix of the ones before and after it, as anti-aliasing leaves. */
function isBlend(pixels: Uint8Array, at: number): boolean {
  const span = largestStep(pixels, at - 4, at + 4);
  const part = largestStep(pixels, at - 4, at) / span;
  if (!(part < 1)) return false;
  for (let channel = at; channel < at + 4; channel++) {
    const mixed = pixels[channel - 4]! + (pixels[channel + 4]! - pixels[channel - 4]!) * part;
    if (Math.abs(pixels[channel]! - mixed) > 2.5) return false;
  }
  return true;
}

function edgesOf({ pixels, strokeLength }: Sample): Edges {
  const whole = new Int32Array(pixels.buffer);
  const colours = new Set<number>();
  const veils = new Set<number>();
  let [pairs, edges, soft, feathered] = [0, 0, 0, 0];
  for (let nth = 1, at = 4; nth < whole.length; nth++, at += 4) {
    const place = nth % strokeLength;
    const alpha = pixels[at + 3]!;
    if (place === 0 || (alpha === 0 && pixels[at - 1] === 0)) continue;
    pairs++;
    if (whole[nth] === whole[nth - 1]) continue;
    edges++;
    if (alpha > 0) colours.add(whole[nth]!);
    if (alpha % 255 !== 0 && pixels[at - 1] !== alpha) {
      feathered++;
      veils.add(alpha);
    }
    if (largestStep(pixels, at - 4, at) <= FAINT_STEP || (place < strokeLength - 1 && isBlend(pixels, at))) soft++;
  }
  const share = (count: number): number => count / Math.max(1, edges);
  return {
    density: edges / Math.max(1, pairs),
    softShare: share(soft),
    featheredShare: share(feathered),
    novelty: share(colours.size),
    colours: colours.size,
    veils: veils.size,
    count: edges,
  };
}

/** The hard edges that are gone one line further on. Smooth art has hard edges too, but only level and upright ones. */
function stairsIn(raster: Raster, { pixels, strokeLength }: Sample): number {
  const beside = sampleOf(raster, 1).pixels;
  let stairs = 0;
  for (let at = 4; at < pixels.length; at += 4) {
    if ((at / 4) % strokeLength === 0 || (pixels[at + 3] === 0 && pixels[at - 1] === 0)) continue;
    if (largestStep(pixels, at - 4, at) > FAINT_STEP && largestStep(beside, at - 4, at) === 0) stairs++;
  }
  return stairs;
}

/** A starry sky, a spark, a panel or a bar: mostly flat, so its few edges must be beyond doubt. */
function isSparsePixelArt(raster: Raster, sample: Sample, { softShare, colours, count }: Edges): boolean {
  if (colours < 2 || softShare > 0.08) return false;
  if (softShare === 0 && colours <= 16 && Math.max(raster.width, raster.height) <= 512) return true;
  return stairsIn(raster, sample) > Math.max(4, 0.1 * count, 4 * softShare * count);
}

/** `named` says that its name speaks of pixel art. Then, as in a tiny image, shading and many colours are allowed. */
export function isPixelArt(raster: Raster, sample: Sample, named: boolean): boolean {
  const [short, long] = [Math.min(raster.width, raster.height), Math.max(raster.width, raster.height)];
  // A tile, or a strip of a few.
  const lenient = named || (short <= 32 && long <= 256);
  const edges = edgesOf(sample);
  const { density, softShare, novelty, colours, veils } = edges;
  const featheredShare = veils <= (lenient ? 4 : 2) && softShare < 0.15 ? 0 : edges.featheredShare;
  if (density < (lenient ? 0.005 : 0.025)) return featheredShare < 0.05 && isSparsePixelArt(raster, sample, edges);
  if (colours <= 8 && softShare < 0.05 && featheredShare < 0.35) return true;
  if (featheredShare > 0.18) return false;
  // At this size every pixel was placed, however faint the shading.
  if (long <= 16) return true;
  if (lenient) return novelty < 0.45 && softShare < (colours <= 32 ? 0.75 : 0.5);
  // Noise and dithered photos have hard edges too, but no flat areas.
  if (density > 0.85 && colours > 32) return false;
  // An atlas of many sprites has many palettes. Smooth art of that size is never so thick with hard edges.
  if (edges.count > 6000 && density > 0.4 && softShare < 0.3 && novelty < 0.4) return true;
  return (softShare < 0.25 && novelty < 0.15) || (softShare < 0.12 && novelty < 0.4);
}
