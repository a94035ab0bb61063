import { failureOf } from '../../../shared/errors.ts';
import { PLAN_VERSION } from '../../../shared/plan/specs.ts';
import { driveProblemOf } from '../disk/faults.ts';
import type { Store } from '../store/store.ts';
import { planByRecipes, planForTargets, type PlanStore } from './plan-asset.ts';

/** As many as can be planned without the window noticing. The rest wait for the scheduler. */
const PLANNED_AT_ONCE = 400;

/** Compares what assets want with what is done. Call it inside a transaction. */
export class Planner {
  readonly #store: PlanStore & Pick<Store, 'settings'>;

  constructor(store: PlanStore & Pick<Store, 'settings'>) {
    this.#store = store;
  }

  /** For assets whose original, name, role, recipe or builds have changed. */
  replan(ids: number[]): void {
    this.#store.plans.invalidate(ids);
    this.#planEach(ids.slice(0, PLANNED_AT_ONCE));
  }

  /** For every asset that waits on these builds. */
  replanUsersOf(builds: number[]): number[] {
    const ids = this.#store.plans.wanting(builds);
    this.replan(ids);
    return ids;
  }

  /** Gives the failed builds of these assets fresh tries. Returns all that share one. */
  retry(ids: number[]): number[] {
    const { builds, plans } = this.#store;
    const affected = [...new Set([...ids, ...plans.wanting(builds.retryFor(ids))])];
    this.replan(affected);
    return affected;
  }

  planBacklog(): void {
    this.#planEach(this.#store.plans.unplanned(PLANNED_AT_ONCE));
  }

  planIfOwed(id: number): void {
    if (this.#store.plans.isUnplanned(id)) this.#planEach([id]);
  }

  isForOtherEncoders(): boolean {
    return this.#store.settings.get('planVersion') !== PLAN_VERSION;
  }

  /** After an upgrade. What is still good is found by its key, and only the rest is built. */
  adoptEncoders(): void {
    if (!this.isForOtherEncoders()) return;
    this.#store.plans.invalidateAll();
    this.#store.settings.set('planVersion', PLAN_VERSION);
  }

  #planEach(ids: number[]): void {
    const { outputs, plans, settings } = this.#store;
    const recipes = settings.recipes();
    for (const id of ids) {
      const asset = plans.plannable(id);
      try {
        if (asset?.isInProject) planForTargets(this.#store, asset);
        else if (asset) planByRecipes(this.#store, asset, recipes);
      } catch (error) {
        if (driveProblemOf(error)) throw error;
        const failure = failureOf(error, 'internal');
        for (const { target } of outputs.demandsOn(id)) outputs.setUnfinished(id, target, failure);
        plans.setUnfinished(id, failure);
      }
    }
  }
}
