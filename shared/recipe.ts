import * as v from 'valibot';
import { codecProblem, codecs, gpuFormats } from './codecs.ts';
import { MAX_SIDE } from './limits.ts';
import type { Role } from './roles.ts';

export const browserFormats = ['webp', 'png', 'jpeg', 'avif'] as const;
export const outputFormats = [...browserFormats, ...gpuFormats] as const;
export type OutputFormat = (typeof outputFormats)[number];
/** A float source gets `exr` variants beside those that its recipe asks for. */
export type VariantFormat = OutputFormat | 'exr';
export const efforts = ['fast', 'thorough'] as const;

const wholeNumber = (max: number, message: string): v.GenericSchema<number> =>
  v.pipe(v.number(message), v.integer(message), v.minValue(1, message), v.maxValue(max, message));

export const recipeSchema = v.pipe(
  v.object({
    /** `ladder` stands for every power of two narrower than the original. */
    widths: v.pipe(
      v.array(
        v.union(
          [
            v.picklist(['original', 'ladder']),
            wholeNumber(MAX_SIDE, `A width is a whole number from 1 to ${MAX_SIDE}.`),
          ],
          'A width is a number of pixels, "original" or "ladder".',
        ),
      ),
      v.minLength(1, 'A recipe needs at least one width.'),
      v.maxLength(32, 'A recipe holds at most 32 widths.'),
    ),
    format: v.picklist(outputFormats),
    quality: v.union(
      [v.literal('lossless'), wholeNumber(100, 'Quality runs from 1 to 100.')],
      'Quality is a number from 1 to 100, or "lossless".',
    ),
    effort: v.picklist(efforts),
    /** For a GPU format. By default, what suits the role. */
    codec: v.optional(v.picklist(codecs)),
    /** For a GPU format. By default on, except for pixel art and lookup tables. */
    mipmaps: v.optional(v.boolean()),
  }),
  v.check(
    ({ format, quality }) => format !== 'jpeg' || quality !== 'lossless',
    'JPEG cannot be lossless: give it a quality.',
  ),
  v.check(
    ({ format, codec }) => !codecProblem(format, codec),
    ({ input }) => codecProblem(input.format, input.codec)!,
  ),
);

export type Recipe = v.InferOutput<typeof recipeSchema>;
export type Recipes = Record<Role, Recipe>;

const lossless: Recipe = { widths: ['original', 1200, 800], format: 'webp', quality: 'lossless', effort: 'fast' };
export const defaultRecipes: Recipes = {
  color: { ...lossless, quality: 80 },
  normal: lossless,
  data: lossless,
  pixel: { ...lossless, widths: ['original'] },
};

/** Reads one typed word of a recipe: a number where it is one. The schema judges it afterwards. */
export function recipeWord(word: string): string | number {
  return /^\d+(px)?$/i.test(word) ? parseInt(word) : word.toLowerCase();
}

/** "1,200" and "16,384" could each be one width or two, where "1,024" and "1200,800" can only be what they seem. */
const AMBIGUOUS_THOUSANDS = /(?<!\d)(\d[, ][1-9]\d\d|16[, ]384|32[, ]768)(?!\d)/;

/** Reads a typed list of widths, or says why it cannot. */
export function parseWidths(text: string): { widths: (string | number)[] } | { problem: string } {
  const plain = text.replace(/(?<!\d)(\d\d?)[,.\s'](?=0\d\d(?!\d))/g, '$1');
  const [unclear] = AMBIGUOUS_THOUSANDS.exec(plain) ?? [];
  if (!unclear)
    return {
      widths: plain
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(recipeWord),
    };
  const [left, right] = unclear.split(/\D/);
  return {
    problem: `"${unclear}" could be one width or two. Write ${left}${right} for one, or ${right},${left} for two.`,
  };
}
