import { failureOf } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { analysisSpec, PLAN_VERSION } from '../../../shared/plan/specs.ts';
import { planVariants, specsOf } from '../../../shared/plan/variants.ts';
import type { Recipes } from '../../../shared/recipe.ts';
import { driveProblemOf } from '../disk/faults.ts';
import type { Build } from '../store/builds.ts';
import type { Plannable } from '../store/plans.ts';
import type { Store } from '../store/store.ts';

/** As many as can be planned without the window noticing. The rest wait for the scheduler. */
const PLANNED_AT_ONCE = 400;

/** Compares what assets want with what is done. Call it inside a transaction. */
export class Planner {
  readonly #store: Pick<Store, 'builds' | 'plans' | 'settings'>;

  constructor(store: Pick<Store, 'builds' | 'plans' | 'settings'>) {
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
    const { plans, settings } = this.#store;
    const recipes = settings.recipes();
    for (const id of ids) {
      const asset = plans.plannable(id);
      try {
        if (asset) this.#plan(asset, recipes);
      } catch (error) {
        if (driveProblemOf(error)) throw error;
        plans.setUnfinished(id, failureOf(error, 'internal'));
      }
    }
  }

  #plan({ id, name, sha256, extension, roleOverride, pendingSince }: Plannable, recipes: Recipes): void {
    const { builds, plans } = this.#store;
    const reading = builds.findOrAdd(analysisSpec(name, extension, roleOverride), [sha256], pendingSince);
    const analysis = reading.status === 'done' ? (JSON.parse(reading.result!) as Analysis) : null;
    const plan = analysis && planVariants(analysis.facts, analysis.role, recipes[analysis.role]);
    const specs = plan ? specsOf(plan) : [];
    const outputs = specs.map((spec) => builds.findOrAdd(spec, [sha256], pendingSince));
    const wanted = [reading, ...outputs];
    plans.setWants(id, idsOf(wanted));

    const failed = wanted.find(({ status }) => status === 'error');
    if (wanted.some(({ status }) => status === 'pending')) plans.setUnfinished(id, null);
    else if (failed) plans.setUnfinished(id, { code: failed.code!, message: failed.message });
    else plans.setDone(id, analysis!, idsOf(outputs), outputs[specs.indexOf(plan!.thumbnail)]!.id);
  }
}

const idsOf = (builds: Build[]): number[] => builds.map(({ id }) => id);
