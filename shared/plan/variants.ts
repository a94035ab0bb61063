import { isGpuFormat } from '../codecs.ts';
import type { ImageFacts, Size } from '../model.ts';
import type { OutputFormat, Recipe, VariantFormat } from '../recipe.ts';
import { holdsNumbers, type Role } from '../roles.ts';
import { dividedBy, fittedWithin, scaledBy } from './sizes.ts';
import type { VariantSpec } from './specs.ts';
import { textureAt } from './textures.ts';

export interface Plan {
  /** Widest first. */
  variants: VariantSpec[];
  thumbnail: VariantSpec;
}

const LADDER = Array.from({ length: 11 }, (_, step) => 32 << step);
export const LONGEST_SIDE: Record<OutputFormat, number> = {
  webp: 16383,
  avif: 16384,
  jpeg: 65500,
  png: Infinity,
  dds: Infinity,
  ktx2: Infinity,
};
const THUMBNAIL_SIDE = 384;
const THUMBNAIL_QUALITY = 78;

function widthsFor(original: number, recipe: Recipe): number[] {
  const asked = recipe.widths.flatMap((width) =>
    width === 'ladder' ? LADDER : width === 'original' ? original : width,
  );
  const possible = new Set(asked.filter((width) => width <= original));
  return possible.size > 0 ? [...possible].sort((a, b) => b - a) : [original];
}

export const wholeFactorFor = (scale: number): number => Math.ceil(1 / scale - 1e-9);

/** The size that an image takes when it is to be no more than `scale` times its own. */
export function sizeAtScale(facts: ImageFacts, role: Role, scale: number): Size {
  if (facts.isLookupTable) return { width: facts.width, height: facts.height };
  const count = facts.layers?.count ?? 1;
  const layer = { width: facts.width, height: facts.height / count };
  // Any other factor would drop some lines of pixel art and keep others.
  const size = role === 'pixel' ? dividedBy(layer, wholeFactorFor(scale)) : scaledBy(layer, scale);
  return { width: size.width, height: size.height * count };
}

/** The format asked for, unless that would lose animation, alpha, size or a table's exact values. */
function formatFor(facts: ImageFacts, size: Size, asked: OutputFormat): OutputFormat {
  const wouldLose = (asked === 'jpeg' && facts.hasAlpha) || (asked !== 'webp' && facts.isLookupTable);
  const format = facts.frames > 1 ? 'webp' : wouldLose ? 'png' : asked;
  return Math.max(size.width, size.height) > LONGEST_SIDE[format] ? 'png' : format;
}

/** One variant in the format asked for, then those that hold what it cannot: 16 bits, and floats. A GPU format holds both. */
export function variantsAt(facts: ImageFacts, role: Role, size: Size, asked: Omit<Recipe, 'widths'>): VariantSpec[] {
  if (isGpuFormat(asked.format) && facts.frames === 1)
    return [textureAt(facts, role, size, { ...asked, format: asked.format })];
  const keeps16Bits = facts.depth === 16 && holdsNumbers(role) && facts.frames === 1;
  const formats = new Set<VariantFormat>([formatFor(facts, size, asked.format)]);
  if (keeps16Bits) formats.add('png');
  if (facts.hdr) formats.add('exr');
  return [...formats].map((format) => ({
    ...size,
    role,
    kind: 'variant',
    format,
    depth: format === 'exr' ? 32 : keeps16Bits && format === 'png' ? 16 : 8,
    quality:
      ['png', 'exr'].includes(format) || asked.format === 'png' || facts.isLookupTable ? 'lossless' : asked.quality,
    effort: asked.effort,
  }));
}

export function planVariants(facts: ImageFacts, role: Role, recipe: Recipe): Plan {
  const sizes = widthsFor(facts.width, recipe).map((width) => sizeAtScale(facts, role, width / facts.width));
  const variants = sizes
    .map((size) => variantsAt(facts, role, size, recipe))
    .filter(([first], index, all) => all.findIndex(([other]) => other!.width === first!.width) === index)
    .flat();
  return { variants, thumbnail: thumbnailFor(facts, role, variants) };
}

export function thumbnailFor(facts: ImageFacts, role: Role, variants: VariantSpec[]): VariantSpec {
  const size = fittedWithin(facts, THUMBNAIL_SIDE);
  const smallVariant =
    facts.frames === 1 &&
    variants.find(({ width, height, codec }) => !codec && width === size.width && height === size.height);
  const quality = role === 'pixel' && size.width === facts.width ? 'lossless' : THUMBNAIL_QUALITY;
  return smallVariant || { ...size, role, kind: 'thumbnail', format: 'webp', depth: 8, quality, effort: 'fast' };
}

/** Everything that must exist before the asset is done, each once. */
export function specsOf({ variants, thumbnail }: Plan): VariantSpec[] {
  return variants.includes(thumbnail) ? variants : [...variants, thumbnail];
}
