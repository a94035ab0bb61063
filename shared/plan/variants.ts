import type { ImageFacts, Size } from '../model.ts';
import type { OutputFormat, Recipe } from '../recipe.ts';
import { holdsNumbers, type Role } from '../roles.ts';
import type { VariantSpec } from './specs.ts';

export interface Plan {
  /** Widest first. */
  variants: VariantSpec[];
  thumbnail: VariantSpec;
}

const LADDER = Array.from({ length: 11 }, (_, step) => 32 << step);
export const LONGEST_SIDE: Record<OutputFormat, number> = { webp: 16383, avif: 16384, jpeg: 65500, png: Infinity };
const THUMBNAIL_SIDE = 384;
const THUMBNAIL_QUALITY = 78;

export function scaledToWidth(size: Size, width: number): Size {
  return { width, height: Math.max(1, Math.round((size.height * width) / size.width)) };
}

/** Shrinks to fit a square, and never enlarges. */
export function fittedWithin({ width, height }: Size, side: number): Size {
  const scale = Math.min(1, side / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

function widthsFor(original: number, recipe: Recipe): number[] {
  const asked = recipe.widths.flatMap((width) =>
    width === 'ladder' ? LADDER : width === 'original' ? original : width,
  );
  const possible = new Set(asked.filter((width) => width <= original));
  return possible.size > 0 ? [...possible].sort((a, b) => b - a) : [original];
}

/** The recipe's format, unless that would lose animation, alpha or size. */
function formatFor(facts: ImageFacts, size: Size, asked: OutputFormat): OutputFormat {
  const format = facts.frames > 1 ? 'webp' : asked === 'jpeg' && facts.hasAlpha ? 'png' : asked;
  return Math.max(size.width, size.height) > LONGEST_SIDE[format] ? 'png' : format;
}

export function planVariants(facts: ImageFacts, role: Role, recipe: Recipe): Plan {
  const keeps16Bits = facts.depth === 16 && holdsNumbers(role) && facts.frames === 1;
  const variants = widthsFor(facts.width, recipe).flatMap((width) => {
    const size = scaledToWidth(facts, width);
    const formats = new Set([formatFor(facts, size, recipe.format)]);
    if (keeps16Bits) formats.add('png');
    return [...formats].map((format): VariantSpec => ({
      ...size,
      role,
      kind: 'variant',
      format,
      depth: keeps16Bits && format === 'png' ? 16 : 8,
      quality: format === 'png' || recipe.format === 'png' ? 'lossless' : recipe.quality,
      effort: recipe.effort,
    }));
  });
  return { variants, thumbnail: thumbnailFor(facts, role, variants) };
}

function thumbnailFor(facts: ImageFacts, role: Role, variants: VariantSpec[]): VariantSpec {
  const size = fittedWithin(facts, THUMBNAIL_SIDE);
  const smallVariant =
    facts.frames === 1 && variants.find(({ width, height }) => width === size.width && height === size.height);
  const quality = role === 'pixel' && size.width === facts.width ? 'lossless' : THUMBNAIL_QUALITY;
  return smallVariant || { ...size, role, kind: 'thumbnail', format: 'webp', depth: 8, quality, effort: 'fast' };
}

/** Everything that must exist before the asset is done, each once. */
export function specsOf({ variants, thumbnail }: Plan): VariantSpec[] {
  return variants.includes(thumbnail) ? variants : [...variants, thumbnail];
}
