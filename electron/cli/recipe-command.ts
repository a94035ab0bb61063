import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import * as v from 'valibot';
import { codecs, isGpuFormat } from '../../shared/codecs.ts';
import {
  defaultRecipes,
  efforts,
  outputFormats,
  recipeSchema,
  recipeWord,
  parseWidths,
  type Recipe,
} from '../../shared/recipe.ts';
import { roles, type Role } from '../../shared/roles.ts';
import { describeImpact } from '../../shared/words.ts';
import { inLibrary, UsageError } from './context.ts';
import { work } from './work-commands.ts';

type RecipeOptions = Partial<Record<keyof Recipe, unknown>> & { reset?: boolean; dryRun?: boolean; wait: boolean };

/** Leaves a setting to the role. */
const AUTO = 'auto';
const switches: Record<string, boolean | undefined> = { on: true, off: false, [AUTO]: undefined };

function withWordsRead({ codec, mipmaps, ...rest }: Partial<Record<keyof Recipe, unknown>>): object {
  return {
    ...rest,
    ...(codec !== undefined && { codec: codec === AUTO ? undefined : codec }),
    ...(mipmaps !== undefined && { mipmaps: switches[mipmaps as string] }),
  };
}

function widthsArgument(text: string): (string | number)[] {
  const parsed = parseWidths(text);
  if ('problem' in parsed) throw new InvalidArgumentError(parsed.problem);
  return parsed.widths;
}

function describe(role: Role, { widths, format, quality, effort, codec, mipmaps }: Recipe): string {
  const texture = isGpuFormat(format)
    ? ` --codec ${codec ?? AUTO} --mipmaps ${mipmaps === undefined ? AUTO : mipmaps ? 'on' : 'off'}`
    : '';
  return `${role.padEnd(6)}  --widths ${widths.join()} --format ${format} --quality ${quality} --effort ${effort}${texture}`;
}

export function addRecipeCommand(program: Command): void {
  program
    .command('recipe')
    .description("show the recipes, or change a role's and rebuild what it affects")
    .addArgument(new Argument('[role]').choices(roles))
    .option(
      '--widths <list>',
      'pixels, "original" or "ladder" (the powers of two), such as original,1024,512',
      widthsArgument,
    )
    .addOption(new Option('--format <format>', 'the file format').choices(outputFormats))
    .addOption(new Option('--codec <codec>', 'for dds and ktx2').choices([AUTO, ...codecs]))
    .addOption(new Option('--mipmaps <switch>', 'for dds and ktx2').choices(Object.keys(switches)))
    .option('--quality <quality>', '1 to 100, or "lossless"', recipeWord)
    .addOption(
      new Option('--effort <effort>', 'thorough gives slightly smaller or better files, slowly').choices(efforts),
    )
    .option('--reset', 'start from the default recipe')
    .option('--dry-run', 'only say how many assets would be rebuilt')
    .option('--no-wait', 'leave them pending and exit')
    .action((role: Role | undefined, { reset, dryRun, wait, ...changes }: RecipeOptions, command: Command) =>
      inLibrary(command, async (library) => {
        const recipes = library.recipes();
        if (!reset && Object.keys(changes).length === 0) {
          return {
            json: role ? recipes[role] : recipes,
            lines: (role ? [role] : roles).map((each) => describe(each, recipes[each])),
          };
        }
        if (!role) throw new UsageError(`Name the role to change: ${roles.join(', ')}.`);
        const parsed = v.safeParse(recipeSchema, {
          ...(reset ? defaultRecipes : recipes)[role],
          ...withWordsRead(changes),
        });
        if (!parsed.success) throw new UsageError(parsed.issues[0].message);
        const recipe = parsed.output;
        const impact = library.edits.recipeImpact(role, recipe);
        const result = {
          json: { recipe, ...impact },
          lines: [describe(role, recipe), `${dryRun ? 'Would rebuild' : 'Rebuilds'} ${describeImpact(impact)}`],
        };
        if (dryRun) return result;
        await library.edits.setRecipe(role, recipe);
        return { ...result, failed: wait && (await work(library)).failed };
      }),
    );
}
