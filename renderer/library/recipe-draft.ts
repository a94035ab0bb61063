import * as v from 'valibot';
import { codecProblem, isGpuFormat } from '../../shared/codecs.ts';
import { parseWidths, recipeSchema, type Recipe } from '../../shared/recipe.ts';

/** A recipe while it is being typed. */
export interface Draft extends Pick<Recipe, 'format' | 'effort' | 'codec' | 'mipmaps'> {
  original: boolean;
  ladder: boolean;
  widths: string;
  lossless: boolean;
  quality: number;
}

export function toDraft({ widths, format, quality, effort, codec, mipmaps }: Recipe): Draft {
  const lossless = quality === 'lossless';
  const sizes = {
    original: widths.includes('original'),
    ladder: widths.includes('ladder'),
    widths: widths.filter(Number.isInteger).join(', '),
  };
  return { ...sizes, format, effort, codec, mipmaps, lossless, quality: lossless ? 80 : quality };
}

export const isLossless = ({ format, lossless }: Draft): boolean => format === 'png' || (format !== 'jpeg' && lossless);

/** A codec is remembered while a format that cannot hold it is tried, but is no part of that recipe. */
export const codecOf = ({ format, codec }: Draft): Draft['codec'] =>
  isGpuFormat(format) && !codecProblem(format, codec) ? codec : undefined;

export function toRecipe(draft: Draft): { recipe: Recipe } | { problem: string } {
  const typed = parseWidths(draft.widths);
  if ('problem' in typed) return typed;
  const widths = [draft.original && 'original', draft.ladder && 'ladder', ...typed.widths].filter(
    (width) => width !== false,
  );
  const parsed = v.safeParse(recipeSchema, {
    ...draft,
    widths,
    codec: codecOf(draft),
    mipmaps: isGpuFormat(draft.format) ? draft.mipmaps : undefined,
    quality: isLossless(draft) ? 'lossless' : draft.quality,
  });
  return parsed.success ? { recipe: parsed.output } : { problem: parsed.issues[0].message };
}
