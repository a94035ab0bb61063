import { resolve } from 'node:path';
import type { AssetQuery, ImageFacts, RecipeImpact } from '../../../shared/model.ts';
import { specsFor } from '../../../shared/plan/outputs.ts';
import { canonical } from '../../../shared/plan/specs.ts';
import type { Recipe } from '../../../shared/recipe.ts';
import type { Role } from '../../../shared/roles.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import type { Ledger } from '../builds/ledger.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';
import { readSource } from './read-source.ts';

interface EditParts {
  store: Pick<Store, 'assets' | 'catalogue' | 'plans' | 'settings'>;
  session: Session;
  vault: Vault;
  ledger: Ledger;
}

/** What a user can change. Lists returned are the assets that the change reached. */
export class Edits {
  readonly #parts: EditParts;

  constructor(parts: EditParts) {
    this.#parts = parts;
  }

  hurry(ids: number[]): void {
    this.#parts.ledger.hurry(ids);
  }

  /** The errors among some assets, or in a list. A twin elsewhere shares their builds, and so their new try. */
  async retry(scope: number[] | AssetQuery = {}): Promise<number[]> {
    const { store, ledger } = this.#parts;
    const { catalogue } = store;
    const errors = Array.isArray(scope)
      ? catalogue.listedAmong({ shelf: 'error' }, scope)
      : catalogue.ids({ ...scope, shelf: 'error' });
    await ledger.change(() => ledger.planner.retry(errors));
    return errors;
  }

  overridesOf(ids: number[]): { ids: number[]; role: Role | null }[] {
    return this.#parts.store.assets.overridesOf(ids);
  }

  setRole(ids: number[], role: Role | null): Promise<number[]> {
    return this.#parts.ledger.change(() => this.#parts.store.assets.setRole(ids, role));
  }

  async setTrashed(ids: number[], trashed: boolean): Promise<void> {
    const { store, ledger } = this.#parts;
    await ledger.change(() => {
      const changed = store.assets.setTrashed(ids, trashed);
      if (!trashed) return changed;
      store.plans.withdraw(changed);
      return [];
    }, 'backlog');
  }

  async restoreRevision(id: number, sha256: string): Promise<void> {
    await this.#parts.ledger.change(() => (this.#parts.store.assets.makeCurrent(id, sha256) ? [id] : []));
  }

  /** Takes another file as the asset's new revision. The asset keeps its name and its own source. */
  async replaceSource(id: number, given: string): Promise<void> {
    const { store, vault, session, ledger } = this.#parts;
    const file = resolve(given);
    const { content, signature } = await readSource({ path: file }, () => session.scratchFile());
    const { sha256, size } = content;
    const revise = (): void => {
      store.assets.revise(id, { file, signature, sha256, size }, { isReplacement: true });
      ledger.retryMended(sha256);
      ledger.planner.replan([id]);
    };
    await vault.put([content], revise).finally(() => discardFiles([content]));
    ledger.wake([id], 'first');
  }

  #affectedBy(role: Role, recipe: Recipe): number[] {
    const { plans, settings } = this.#parts.store;
    const current = settings.recipes()[role];
    const specs = (facts: ImageFacts, by: Recipe): string =>
      specsFor({ facts, role, reason: '' }, { recipes: { ...settings.recipes(), [role]: by } })
        .map(canonical)
        .join();
    return plans.byFacts(role).flatMap(({ facts, ids }) => (specs(facts, current) === specs(facts, recipe) ? [] : ids));
  }

  recipeImpact(role: Role, recipe: Recipe): RecipeImpact {
    return { rebuilds: this.#affectedBy(role, recipe).length, undecided: this.#parts.store.plans.countUndecided(role) };
  }

  /** Work that the new recipe still wants runs on, and so does all work of other roles. */
  setRecipe(role: Role, recipe: Recipe): Promise<number[]> {
    const { store, ledger } = this.#parts;
    return ledger.change(() => {
      const affected = this.#affectedBy(role, recipe);
      store.settings.set('recipes', { ...store.settings.recipes(), [role]: recipe });
      return affected;
    }, 'backlog');
  }
}
