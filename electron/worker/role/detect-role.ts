import type { NameHint } from '../../../shared/plan/name-hint.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import type { OpenedImage, Raster } from '../raster.ts';
import { isLookupTable } from './lookup-table.ts';
import { isNoise } from './noise.ts';
import {
  couldBeNormalMap,
  isAlphaPackedNormalMap,
  isTangentNormalMap,
  isTwoChannelNormalMap,
  vectorsOf,
  type Vectors,
} from './normals.ts';
import { isPixelArt } from './pixel-art.ts';
import { sampleOf, type Sample } from './sample.ts';
import { isCutOut, isPackedMaterial, isPicture, isRamp, tonesOf, type Tones } from './tones.ts';

export interface DetectedRole {
  role: Role;
  reason: string;
}

interface Content {
  sample: Sample;
  tones: Tones;
  vectors: Vectors;
  pixelArt: boolean;
  noise: boolean;
  /** 16-bit grey that is not a photo of light. */
  fineGrey: boolean;
}

function contentOf(format: string, raster: Raster, hint: NameHint | null): Content {
  const sample = sampleOf(raster);
  const tones = tonesOf(sample);
  const deep = raster.data.BYTES_PER_ELEMENT === 2;
  // Light has a few very bright spots, so once it is fitted to 16 bits most of it is dark.
  const light = format === 'hdr' || (format === 'exr' && tones.green.mean < 32);
  return {
    sample,
    tones,
    vectors: vectorsOf(sample),
    pixelArt: !deep && isPixelArt(raster, sample, hint?.role === 'pixel'),
    noise: !light && Math.min(raster.width, raster.height) >= 32 && isNoise(sample, tones),
    fineGrey: deep && tones.grey && !light && !isCutOut(tones),
  };
}

function isPlainlyPicture({ sample, tones }: Content): boolean {
  return isPicture(tones) || isCutOut(tones) || tones.grey || isRamp(sample);
}

function agrees({ role, trust }: NameHint, { tones, vectors, pixelArt }: Content): boolean {
  if (trust === 'sure') return true;
  if (role === 'normal') return couldBeNormalMap(vectors, tones);
  // Many a "bump" map is a normal map.
  if (isTangentNormalMap(vectors, tones)) return false;
  const drawn = isPicture(tones) || (pixelArt && isCutOut(tones) && !tones.grey);
  if (trust === 'likely') return !(drawn && isCutOut(tones));
  return isPackedMaterial(tones) || !(drawn || isCutOut(tones));
}

function byContent({ tones, vectors, pixelArt, noise, fineGrey }: Content, namedColour: boolean): DetectedRole {
  if (isTangentNormalMap(vectors, tones) && !(namedColour && tones.detail === 0)) {
    return { role: 'normal', reason: 'Its pixels are directions that point out of a surface.' };
  }
  if (!namedColour && isTwoChannelNormalMap(vectors, tones)) {
    return { role: 'normal', reason: 'Its red and green are slopes, and its blue is empty.' };
  }
  if (!namedColour && isAlphaPackedNormalMap(tones)) {
    return { role: 'normal', reason: 'Its alpha and green are slopes, and its red and blue are empty.' };
  }
  if (noise && !(namedColour && tones.grey)) return { role: 'data', reason: 'It is even noise, as shaders use.' };
  if (pixelArt) return { role: 'pixel', reason: 'It has few colours and hard edges.' };
  if (!namedColour && fineGrey) return { role: 'data', reason: 'It is grey in more than 8 bits, as height maps are.' };
  if (isPackedMaterial(tones)) {
    return { role: 'data', reason: 'Its channels look like occlusion, roughness and metalness.' };
  }
  return { role: 'color', reason: 'It looks like an ordinary picture.' };
}

/** `raster` holds the numbers as stored. */
export function detectRole(
  hint: NameHint | null,
  { format, lacksBlue }: Pick<OpenedImage, 'format' | 'lacksBlue'>,
  raster: Raster,
): DetectedRole {
  const detected = byNameAndContent(hint, format, raster);
  if (!lacksBlue || holdsNumbers(detected.role)) return detected;
  return { role: format === 'exr' ? 'data' : 'normal', reason: 'It holds only red and green.' };
}

function byNameAndContent(hint: NameHint | null, format: string, raster: Raster): DetectedRole {
  if (isLookupTable(raster)) return { role: 'data', reason: 'It is a colour lookup table.' };
  const content = contentOf(format, raster, hint);
  const detected = byContent(content, hint?.role === 'color');
  if (!hint || hint.role === 'pixel') return detected;
  const named = `Its name has "${hint.word}"`;
  if (hint.role === 'color') return detected.role === 'color' ? { role: 'color', reason: `${named}.` } : detected;
  if (agrees(hint, content)) {
    return { role: hint.role, reason: hint.trust === 'sure' ? `${named}.` : `${named}, and its pixels agree.` };
  }
  // A packing that we do not know is no reason to lose detail.
  if (detected.role === 'color' && !isPlainlyPicture(content)) {
    return { role: hint.role, reason: `${named}, and it is no ordinary picture.` };
  }
  return { role: detected.role, reason: `${named}, but ${detected.reason.replace('I', 'i')}` };
}
