import * as v from 'valibot';
import { recipeSchema, recipeWords, type Recipe } from '../../shared/recipe.ts';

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

export function toRecipe(draft: Draft): v.SafeParseResult<typeof recipeSchema> {
  const widths = [draft.original && 'original', draft.ladder && 'ladder', ...recipeWords(draft.widths)].filter(
    (width) => width !== false,
  );
  return v.safeParse(recipeSchema, { ...draft, widths, quality: isLossless(draft) ? 'lossless' : draft.quality });
}
