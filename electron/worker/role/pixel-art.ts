import type { Sample } from './sample.ts';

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
  let [pairs, edges, soft, feathered] = [0, 0, 0, 0];
  for (let nth = 1, at = 4; nth < whole.length; nth++, at += 4) {
    const place = nth % strokeLength;
    const alpha = pixels[at + 3]!;
    if (place === 0 || (alpha === 0 && pixels[at - 1] === 0)) continue;
    pairs++;
    if (whole[nth] === whole[nth - 1]) continue;
    edges++;
    if (alpha > 0) colours.add(whole[nth]!);
    if (alpha % 255 !== 0 && pixels[at - 1] !== alpha) feathered++;
    if (largestStep(pixels, at - 4, at) <= FAINT_STEP || (place < strokeLength - 1 && isBlend(pixels, at))) soft++;
  }
  const share = (count: number): number => count / Math.max(1, edges);
  return {
    density: edges / Math.max(1, pairs),
    softShare: share(soft),
    featheredShare: share(feathered),
    novelty: share(colours.size),
    colours: colours.size,
  };
}

/** With `lenient`, as for a tiny image or one named as pixel art, shading and many colours are allowed. */
export function isPixelArt(sample: Sample, lenient: boolean): boolean {
  const { density, softShare, featheredShare, novelty, colours } = edgesOf(sample);
  if (density < (lenient ? 0.005 : 0.025)) return false;
  if (colours <= 8 && softShare < 0.05 && featheredShare < 0.35) return true;
  if (featheredShare > 0.18) return false;
  if (lenient) return novelty < 0.45 && softShare < (colours <= 32 ? 0.75 : 0.5);
  // Noise and dithered photos have hard edges too, but no flat areas.
  if (density > 0.85 && colours > 32) return false;
  return (softShare < 0.25 && novelty < 0.15) || (softShare < 0.12 && novelty < 0.4);
}
