import type { Raster } from '../raster.ts';
import { sampleOf, type Sample } from './sample.ts';
import { tonesOf, type Tones } from './tones.ts';

/** Compression and resizing leave a vector this far from length 1. */
const LENGTH_SLACK = 0.12;
const [SHORTEST, LONGEST] = [(127.5 * (1 - LENGTH_SLACK)) ** 2, (127.5 * (1 + LENGTH_SLACK)) ** 2];

/** Read as vectors. The black or clear ground between the islands of a bake is left out. */
export interface Vectors {
  unitShare: number;
  /** Those that point out of the surface. */
  outwardShare: number;
  /** Those whose red and green leave room for a third part. */
  inDiscShare: number;
  /** How far the average leans from straight out, in levels. */
  lean: number;
}

export function vectorsOf({ pixels }: Sample): Vectors {
  let [count, unit, outward, inDisc, sumX, sumY] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < pixels.length; at += 4) {
    const x = pixels[at]! - 127.5;
    const y = pixels[at + 1]! - 127.5;
    const z = pixels[at + 2]! - 127.5;
    const square = x * x + y * y + z * z;
    const isUnit = square > SHORTEST && square < LONGEST;
    if (x + y + z < -360 || (pixels[at + 3] === 0 && !isUnit)) continue;
    count++;
    if (isUnit) unit++;
    if (z > -8) outward++;
    if (x * x + y * y < LONGEST) inDisc++;
    sumX += x;
    sumY += y;
  }
  if (count < pixels.length / 100) return { unitShare: 0, outwardShare: 0, inDiscShare: 0, lean: Infinity };
  return {
    unitShare: unit / count,
    outwardShare: outward / count,
    inDiscShare: inDisc / count,
    lean: Math.hypot(sumX, sumY) / count,
  };
}

/** Sure enough to need no name. A sky is about as long as a normal, but leans one way all over. */
export function isTangentNormalMap(
  { unitShare, outwardShare, inDiscShare, lean }: Vectors,
  { blue, grey, correlation }: Tones,
): boolean {
  if (grey || outwardShare < 0.95) return false;
  // A map that was shrunk or filtered has short vectors, but its slopes still cancel out and its channels stay apart.
  return (
    (unitShare > 0.8 && lean < 16) ||
    (lean < 4 && inDiscShare > 0.97 && blue.mean > 185 && blue.deviation > 1 && correlation < 0.75)
  );
}

/** BC5 keeps red and green and drops blue. A flat olive picture has no slopes. */
export function isTwoChannelNormalMap({ inDiscShare, lean }: Vectors, { red, green, blue }: Tones): boolean {
  return blue.mean < 2 && inDiscShare > 0.98 && lean < 6 && Math.min(red.deviation, green.deviation) > 1;
}

/** Green and alpha both lie about the middle, as slopes do. */
function alphaCouldBeSlope({ green, alpha, clearShare }: Tones, slack: number): boolean {
  return clearShare < 0.03 && Math.hypot(green.mean - 127.5, alpha.mean - 127.5) < slack;
}

/** DXT5nm keeps X in alpha and Y in green, which that codec stores best, and fills red and blue. */
export function isAlphaPackedNormalMap(tones: Tones): boolean {
  const { red, green, blue, alpha } = tones;
  const filled = Math.max(red.deviation, blue.deviation) < 2;
  return filled && Math.min(green.deviation, alpha.deviation) > 1 && alphaCouldBeSlope(tones, 6);
}

/** Enough to believe a name: a map that leans, was never normalised, is packed, or is in object space. */
export function couldBeNormalMap({ unitShare, outwardShare, inDiscShare, lean }: Vectors, tones: Tones): boolean {
  const { red, blue, grey, togetherness, correlation, opaqueShare } = tones;
  if ((grey || red.deviation < 2) && alphaCouldBeSlope(tones, 24)) return true;
  if (grey) return false;
  // Slopes in red and green, whatever blue and alpha hold.
  if (lean < 8 && inDiscShare > 0.95 && togetherness < 0.2 && correlation < 0.6) return true;
  const centred = lean < 24 && inDiscShare > (blue.deviation < 2 ? 0.95 : 0.7);
  if (centred && (blue.deviation < 2 || (outwardShare > 0.9 && blue.mean > 170))) return true;
  return unitShare > 0.8 && togetherness < 0.3 && correlation < 0.8 && (opaqueShare > 0.99 || lean < 48);
}

/** Whether red, green and blue are the three parts of a unit vector, so that renormalising them does no harm. */
export function holdsUnitVectors(raster: Raster): boolean {
  if (raster.channels < 3) return false;
  const sample = sampleOf(raster);
  if (raster.channels === 4) {
    const tones = tonesOf(sample);
    // X is in alpha. What fills red may add up to unit length by chance.
    if (tones.red.deviation < 2 && alphaCouldBeSlope(tones, 48)) return false;
  }
  const { unitShare, outwardShare } = vectorsOf(sample);
  // With no blue, a gentle slope reads as a unit vector that points straight in.
  return unitShare > 0.7 && outwardShare > 0.05;
}
