import * as v from 'valibot';
import { parseWidths, recipeSchema, type Recipe } from '../../shared/recipe.ts';

/** A recipe while it is being typed. */
export interface Draft extends Pick<Recipe, 'format' | 'effort'> {
  original: boolean;
  ladder: boolean;
  widths: string;
  lossless: boolean;
  quality: number;
}

export function toDraft({ widths, format, quality, effort }: Recipe): Draft {
  const lossless = quality === 'lossless';
  const sizes = {
    original: widths.includes('original'),
    ladder: widths.includes('ladder'),
    widths: widths.filter(Number.isInteger).join(', '),
  };
  return { ...sizes, format, effort, lossless, quality: lossless ? 80 : quality };
}

export const isLossless = ({ format, lossless }: Draft): boolean => format === 'png' || (format !== 'jpeg' && lossless);

export function toRecipe(draft: Draft): { recipe: Recipe } | { problem: string } {
  const typed = parseWidths(draft.widths);
  if ('problem' in typed) return typed;
  const widths = [draft.original && 'original', draft.ladder && 'ladder', ...typed.widths].filter(
    (width) => width !== false,
  );
  const parsed = v.safeParse(recipeSchema, {
    ...draft,
    widths,
    quality: isLossless(draft) ? 'lossless' : draft.quality,
  });
  return parsed.success ? { recipe: parsed.output } : { problem: parsed.issues[0].message };
}
