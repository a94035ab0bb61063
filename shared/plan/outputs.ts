import type { Analysis, ImageFacts, Size, VariantTraits } from '../model.ts';
import type { PictureEntry } from '../project/model.ts';
import type { Settings } from '../project/schema.ts';
import { defaultRecipes, type OutputFormat, type Recipes } from '../recipe.ts';
import { neededSide } from '../report/measures.ts';
import { gpuBytesOf } from './gpu-bytes.ts';
import { canonical, type VariantSpec } from './specs.ts';
import { usuallyHasMipmaps } from './textures.ts';
import { planVariants, sizeAtScale, specsOf, thumbnailFor, variantsAt } from './variants.ts';

/** Stands among an asset's targets while a window needs its thumbnail. No real target can have this name. */
export const WINDOW = '';

/** What one target asks of one image. */
export interface Demand {
  target: string;
  settings: Settings;
}

/** All that is asked of an image: by a library's recipes, or by a project's targets. */
export type Demands = { recipes: Recipes } | { targets: Demand[] };

export const longestSideOf = ({ width, height, layers }: ImageFacts): number =>
  Math.max(width, height / (layers?.count ?? 1));

function sizeFor({ facts, role, measures }: Analysis, { scale = 1, maxSize = Infinity, autoSize }: Settings): Size {
  const longest = longestSideOf(facts);
  const limit = Math.min(maxSize, autoSize ? neededSide(longest, measures) : Infinity);
  return sizeAtScale(facts, role, Math.min(scale, limit / longest));
}

/** The one build that a target wants. It leaves out what would make no difference, so that more targets share it. */
export function planOutput(analysis: Analysis, { target, settings }: Demand): VariantSpec {
  const { facts, role } = analysis;
  if (target === WINDOW) return thumbnailFor(facts, role, []);
  const {
    quality = defaultRecipes[role].quality,
    effort = 'fast',
    codec,
    mipmaps,
    wrap,
    alphaCutoff,
    flipGreen,
  } = settings;
  const asked = (settings.format ?? 'png') as OutputFormat;
  const format = asked === 'jpeg' && quality === 'lossless' ? 'png' : asked;
  const spec = variantsAt(facts, role, sizeFor(analysis, settings), { format, quality, effort, codec, mipmaps }).at(
    -1,
  )!;
  const isShrunk = !!spec.mipmaps || spec.width !== facts.width || spec.height !== facts.height;
  return {
    ...spec,
    wrap: isShrunk ? wrap : undefined,
    alphaCutoff: (isShrunk || spec.codec === 'bc7') && facts.hasAlpha ? alphaCutoff : undefined,
    flipGreen: (role === 'normal' && flipGreen) || undefined,
  };
}

function possibleSpecs(plan: () => VariantSpec[]): VariantSpec[] {
  try {
    return plan();
  } catch {
    return [];
  }
}

/** Each once. A demand that cannot be met is left for the planner to report. */
export function specsFor(analysis: Analysis, demands: Demands): VariantSpec[] {
  const { facts, role } = analysis;
  if ('recipes' in demands) return possibleSpecs(() => specsOf(planVariants(facts, role, demands.recipes[role])));
  const loose = demands.targets.filter(({ settings }) => !settings.atlas);
  const specs = loose.flatMap((demand) => possibleSpecs(() => [planOutput(analysis, demand)]));
  return [...new Map(specs.map((spec) => [canonical(spec), spec])).values()];
}

/** Where the file has no levels of its own, an engine is taken to make them for whatever a GPU format would have them for. */
export function hasMipmaps({ role, facts }: Analysis, { mipmaps }: Settings): boolean {
  return mipmaps ?? usuallyHasMipmaps(facts, role);
}

export function pictureEntryOf(analysis: Analysis, settings: Settings, traits: VariantTraits): PictureEntry {
  const { role, facts } = analysis;
  const { format, codec, width, height, levels = 1 } = traits;
  const mipmaps = hasMipmaps(analysis, settings);
  return { role, format, codec, width, height, levels, gpuBytes: facts.frames * gpuBytesOf(traits, mipmaps) };
}

/** The same path with the format's extension, which for a copy is its own. */
export function outputNameOf(source: string, format: string): string {
  return format === 'copy' ? source : `${source.replace(/\.[^./]+$/, '')}.${format === 'jpeg' ? 'jpg' : format}`;
}
