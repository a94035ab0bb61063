import { useQueries } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { sum } from '../../shared/numbers.ts';
import { defaultRecipes, type Recipes } from '../../shared/recipe.ts';
import { roleLabels, roles, type Role } from '../../shared/roles.ts';
import { counted } from '../../shared/words.ts';
import { call, queryFor, useLive } from '../app/api.ts';
import { closeDialog } from '../app/navigation.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Segmented } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { toDraft, toRecipe, type Draft } from './recipe-draft.ts';
import { RecipeForm } from './RecipeForm.tsx';

/** Apply saves every role's edits, not only those of the tab in view. */
function RecipeEditor({ saved }: { saved: Recipes }): ReactNode {
  const [shown, setShown] = useState<Role>('color');
  const [drafts, setDrafts] = useState<Partial<Record<Role, Draft>>>({});
  const draftOf = (role: Role): Draft => drafts[role] ?? toDraft(saved[role]);
  const edit = (draft: Draft): void => setDrafts({ ...drafts, [shown]: draft });

  const parsed = roles.map((role) => ({ role, result: toRecipe(draftOf(role)) }));
  const [problem] = parsed.flatMap(({ role, result }) =>
    result.issues ? `${roleLabels[role]}: ${result.issues[0].message}` : [],
  );
  const changes = parsed.flatMap(({ role, result }) => {
    const isChanged = JSON.stringify(result.output) !== JSON.stringify(toRecipe(toDraft(saved[role])).output);
    return result.success && isChanged ? { role, recipe: result.output } : [];
  });
  const impacts = useQueries({
    queries: changes.map(({ role, recipe }) => ({ ...queryFor('recipeImpact', role, recipe), gcTime: 0 })),
  });
  const isCounted = impacts.length > 0 && impacts.every(({ isSuccess }) => isSuccess);
  const impact = isCounted && `This will rebuild ${counted(sum(impacts.map(({ data }) => data ?? 0)), 'asset')}.`;

  return (
    <>
      <Segmented label="Role" value={shown} options={roleLabels} onChange={setShown} />
      <RecipeForm role={shown} draft={draftOf(shown)} onChange={edit} />
      <div className="dialog-footer">
        <span className={problem ? 'grow problem' : 'grow'} aria-live="polite">
          {problem ?? impact}
        </span>
        <button onClick={() => edit(toDraft(defaultRecipes[shown]))}>Use defaults</button>
        <BusyButton
          className="primary"
          disabled={!!problem || changes.length === 0}
          action={() =>
            Promise.all(changes.map(({ role, recipe }) => call('setRecipe', role, recipe))).then(closeDialog)
          }
        >
          Apply
        </BusyButton>
      </div>
    </>
  );
}

export function RecipesDialog(): ReactNode {
  const saved = useLive('recipes');
  return (
    <Dialog title="Recipes" onClose={closeDialog}>
      {saved && <RecipeEditor saved={saved} />}
    </Dialog>
  );
}
