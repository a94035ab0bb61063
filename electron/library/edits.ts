import { basename, resolve } from 'node:path';
import type { AssetQuery, ImageFacts, RecipeImpact } from '../../shared/model.ts';
import { sum } from '../../shared/numbers.ts';
import { planVariants, specsOf } from '../../shared/planner.ts';
import type { Recipe } from '../../shared/recipe.ts';
import type { Role } from '../../shared/roles.ts';
import { readSource } from './ingest/read-source.ts';
import type { Parts } from './parts.ts';

/** What a user can change. Each commits first and wakes the workers after. Lists returned are the assets now owed. */
export class Edits {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  #woken(ids: number[]): number[] {
    this.#parts.pipeline.dispatcher.wakeFirst(ids);
    return ids;
  }

  /** Puts those that are pending ahead of the backlog. They were woken already, so this drops nothing. */
  hurry(ids: number[]): void {
    this.#parts.pipeline.dispatcher.favour(ids.filter((id) => this.#parts.store.catalogue.isPending(id)));
  }

  /** The errors among some assets, or in a list. */
  retry(scope: number[] | AssetQuery = {}): number[] {
    const { db, assets, catalogue } = this.#parts.store;
    const errors = (): number[] =>
      Array.isArray(scope)
        ? catalogue.listedAmong({ shelf: 'error' }, scope)
        : catalogue.ids({ ...scope, shelf: 'error' });
    return this.#woken(db.write(() => assets.owe(errors())));
  }

  overridesOf(ids: number[]): { ids: number[]; role: Role | null }[] {
    return this.#parts.store.assets.overridesOf(ids);
  }

  setRole(ids: number[], role: Role | null): number[] {
    return this.#woken(this.#parts.store.assets.setRole(ids, role));
  }

  setTrashed(ids: number[], trashed: boolean): void {
    this.#parts.store.assets.setTrashed(ids, trashed);
    this.#parts.pipeline.dispatcher.look();
  }

  restoreRevision(id: number, sha256: string): void {
    this.#parts.store.assets.makeCurrent(id, sha256);
    this.#woken([id]);
  }

  /** Takes another file as the asset's new revision. The asset keeps its name and its own source path. */
  async replaceSource(id: number, given: string): Promise<void> {
    const { store, vault, session } = this.#parts;
    const path = resolve(given);
    const { content, signature } = await readSource({ path }, () => session.scratchFile());
    const { sha256, size } = content;
    await vault.put([content], () => store.assets.revise(id, { path, name: basename(path), signature, sha256, size }));
    this.#woken([id]);
  }

  #affectedBy(role: Role, recipe: Recipe): { ids: number[]; visible: number }[] {
    const { assets, settings } = this.#parts.store;
    const current = settings.recipes()[role];
    const keys = (facts: ImageFacts, by: Recipe): string =>
      specsOf(planVariants(facts, role, by))
        .map(({ key }) => key)
        .join();
    return assets.doneByFacts(role).filter(({ facts }) => keys(facts, current) !== keys(facts, recipe));
  }

  /** How many assets `setRecipe` would rebuild. */
  recipeImpact(role: Role, recipe: Recipe): RecipeImpact {
    const rebuilds = sum(this.#affectedBy(role, recipe).map(({ visible }) => visible));
    return { rebuilds, undecided: this.#parts.store.assets.countUndecided(role) };
  }

  setRecipe(role: Role, recipe: Recipe): number[] {
    const { store, pipeline } = this.#parts;
    const owed = store.db.write(() => {
      const ids = store.assets.owe(this.#affectedBy(role, recipe).flatMap((group) => group.ids));
      store.settings.setRecipes({ ...store.settings.recipes(), [role]: recipe });
      // A job in flight does not know its role yet, so any of them may be using the old recipe.
      store.claims.releaseAll();
      return ids;
    });
    pipeline.dispatcher.look();
    return owed;
  }
}
