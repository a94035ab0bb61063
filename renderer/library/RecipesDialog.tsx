import { useQueries } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { sum } from '../../shared/numbers.ts';
import { defaultRecipes, type Recipes } from '../../shared/recipe.ts';
import { roleLabels, roles, type Role } from '../../shared/roles.ts';
import { describeImpact } from '../../shared/words.ts';
import { call, queryFor, useLive } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Segmented } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';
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
    'problem' in result ? `${roleLabels[role]}: ${result.problem}` : [],
  );
  const changes = parsed.flatMap(({ role, result }) => {
    const isChanged = JSON.stringify(result) !== JSON.stringify(toRecipe(toDraft(saved[role])));
    return 'recipe' in result && isChanged ? { role, recipe: result.recipe } : [];
  });
  const impacts = useQueries({
    queries: changes.map(({ role, recipe }) => ({ ...queryFor('recipeImpact', role, recipe), gcTime: 0 })),
  });
  const isCounted = impacts.length > 0 && impacts.every(({ isSuccess }) => isSuccess);
  const rebuilds = sum(impacts.map(({ data }) => data?.rebuilds ?? 0));
  const undecided = Math.max(...impacts.map(({ data }) => data?.undecided ?? 0));
  const impact = isCounted && `This will rebuild ${describeImpact({ rebuilds, undecided })}.`;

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

function SavedRecipes(): ReactNode {
  const saved = useLive('recipes');
  return saved && <RecipeEditor saved={saved} />;
}

export function RecipesDialog(): ReactNode {
  return (
    <Dialog title="Recipes" onClose={closeDialog}>
      <SavedRecipes />
    </Dialog>
  );
}
