import type { Raster } from '../raster.ts';
import { sampleOf, type Sample } from './sample.ts';
import type { Tones } from './tones.ts';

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

/** Enough to believe a name: a map that leans, was never normalised, lacks blue, or is in object space. */
export function couldBeNormalMap(
  { unitShare, outwardShare, inDiscShare, lean }: Vectors,
  { blue, grey, togetherness, correlation, opaqueShare }: Tones,
): boolean {
  if (grey) return false;
  const centred = lean < 24 && inDiscShare > (blue.deviation < 2 ? 0.95 : 0.7);
  if (centred && (blue.deviation < 2 || (outwardShare > 0.9 && blue.mean > 170))) return true;
  return unitShare > 0.8 && togetherness < 0.3 && correlation < 0.8 && (opaqueShare > 0.99 || lean < 48);
}

/** Whether red, green and blue are the three parts of a unit vector, so that renormalising them does no harm. */
export function holdsUnitVectors(raster: Raster): boolean {
  if (raster.channels < 3) return false;
  const { unitShare, outwardShare } = vectorsOf(sampleOf(raster));
  // With no blue, a gentle slope reads as a unit vector that points straight in.
  return unitShare > 0.7 && outwardShare > 0.05;
}
