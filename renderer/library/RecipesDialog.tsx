import './library.css';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import * as v from 'valibot';
import {
  defaultRecipes,
  outputFormats,
  recipeSchema,
  recipeWords,
  type OutputFormat,
  type Recipe,
} from '../../shared/recipe.ts';
import { holdsNumbers, roleLabels, type Role } from '../../shared/roles.ts';
import { counted } from '../../shared/words.ts';
import { call, queryFor, useLive } from '../app/api.ts';
import { closeDialog } from '../app/navigation.ts';
import { formatLabel } from '../inspector/VariantList.tsx';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check, Segmented, Slider } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';

/** A recipe while it is being typed. */
interface Draft extends Pick<Recipe, 'format' | 'effort'> {
  original: boolean;
  ladder: boolean;
  widths: string;
  lossless: boolean;
  quality: number;
}

const formatOptions = Object.fromEntries(outputFormats.map((format) => [format, formatLabel(format)])) as Record<
  OutputFormat,
  string
>;

function toDraft({ widths, format, quality, effort }: Recipe): Draft {
  const lossless = quality === 'lossless';
  const sizes = {
    original: widths.includes('original'),
    ladder: widths.includes('ladder'),
    widths: widths.filter(Number.isInteger).join(', '),
  };
  return { ...sizes, format, effort, lossless, quality: lossless ? 80 : quality };
}

const isLossless = ({ format, lossless }: Draft): boolean => format === 'png' || (format !== 'jpeg' && lossless);

function toRecipe(draft: Draft): v.SafeParseResult<typeof recipeSchema> {
  const widths = [draft.original && 'original', draft.ladder && 'ladder', ...recipeWords(draft.widths)].filter(
    (width) => width !== false,
  );
  return v.safeParse(recipeSchema, { ...draft, widths, quality: isLossless(draft) ? 'lossless' : draft.quality });
}

function RecipeForm({
  role,
  saved,
  draft,
  onChange,
}: {
  role: Role;
  saved: Recipe;
  draft: Draft;
  onChange(draft: Draft): void;
}): ReactNode {
  const edit = (changes: Partial<Draft>): void => onChange({ ...draft, ...changes });
  const parsed = toRecipe(draft);
  const recipe = parsed.success ? parsed.output : saved;
  const isChanged = JSON.stringify(recipe) !== JSON.stringify(toRecipe(toDraft(saved)).output);
  const impact = useQuery({
    ...queryFor('recipeImpact', role, recipe),
    enabled: isChanged,
    gcTime: 0,
    staleTime: 0,
  }).data;
  return (
    <>
      <div className="form">
        <h3>Widths</h3>
        <div className="stack">
          <input
            type="text"
            aria-label="Widths in pixels"
            placeholder="1200, 800"
            value={draft.widths}
            onChange={({ target }) => edit({ widths: target.value })}
          />
          <Check checked={draft.original} onChange={(original) => edit({ original })}>
            The original's own width
          </Check>
          <Check checked={draft.ladder} onChange={(ladder) => edit({ ladder })}>
            Every power of two, down to 32
          </Check>
          <small>Nothing is ever upscaled.</small>
        </div>
        <h3>Format</h3>
        <div className="stack">
          <Segmented
            label="Format"
            value={draft.format}
            options={formatOptions}
            onChange={(format) => edit({ format })}
          />
          {draft.format === 'jpeg' && <small>Art with transparency becomes PNG instead.</small>}
        </div>
        <h3>Quality</h3>
        <div className="stack">
          <div className="row">
            <Check
              checked={isLossless(draft)}
              disabled={draft.format === 'png' || draft.format === 'jpeg'}
              onChange={(lossless) => edit({ lossless })}
            >
              Lossless
            </Check>
            {!isLossless(draft) && (
              <>
                <Slider
                  className="grow"
                  label="Quality"
                  min={1}
                  max={100}
                  value={draft.quality}
                  onChange={(quality) => edit({ quality })}
                />
                <output className="number">{draft.quality}</output>
              </>
            )}
          </div>
          {holdsNumbers(role) && !isLossless(draft) && (
            <small className="problem">Lossy compression changes the values in these maps.</small>
          )}
          <Check
            checked={draft.effort === 'thorough'}
            onChange={(isThorough) => edit({ effort: isThorough ? 'thorough' : 'fast' })}
          >
            Slightly smaller files, at about three times the wait
          </Check>
        </div>
      </div>
      <div className="dialog-footer">
        <span className={parsed.success ? 'grow' : 'grow problem'} aria-live="polite">
          {parsed.issues?.[0].message ??
            (isChanged && impact !== undefined && `This will rebuild ${counted(impact, 'asset')}.`)}
        </span>
        <button onClick={() => onChange(toDraft(defaultRecipes[role]))}>Use defaults</button>
        <BusyButton className="primary" disabled={!isChanged} action={() => call('setRecipe', role, recipe)}>
          Apply
        </BusyButton>
      </div>
    </>
  );
}

export function RecipesDialog(): ReactNode {
  const recipes = useLive('recipes');
  const [role, setRole] = useState<Role>('color');
  const [drafts, setDrafts] = useState<Partial<Record<Role, Draft>>>({});
  return (
    <Dialog title="Recipes" onClose={closeDialog}>
      <Segmented label="Role" value={role} options={roleLabels} onChange={setRole} />
      {recipes && (
        <RecipeForm
          role={role}
          saved={recipes[role]}
          draft={drafts[role] ?? toDraft(recipes[role])}
          onChange={(draft) => setDrafts({ ...drafts, [role]: draft })}
        />
      )}
    </Dialog>
  );
}
