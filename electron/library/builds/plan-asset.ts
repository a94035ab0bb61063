import type { SpriteEntry } from '../../../shared/atlas/model.ts';
import { cuttingOf, spriteEntryOf } from '../../../shared/atlas/sprites.ts';
import { AssetError, type Failure } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { pictureEntryOf, planOutput, WINDOW, type Demand } from '../../../shared/plan/outputs.ts';
import { analysisSpec, type AnalysisSpec } from '../../../shared/plan/specs.ts';
import { planVariants, specsOf } from '../../../shared/plan/variants.ts';
import type { Recipes } from '../../../shared/recipe.ts';
import { MEASURES_VERSION } from '../../../shared/report/measures.ts';
import type { Role } from '../../../shared/roles.ts';
import type { Build } from '../store/builds.ts';
import type { Plannable } from '../store/plans.ts';
import type { Store } from '../store/store.ts';

export type PlanStore = Pick<Store, 'builds' | 'outputs' | 'plans'>;

interface Step {
  demand: Demand;
  analysis: Analysis | null;
  /** The analysis, and then the output, once that is known. */
  builds: Build[];
  /** For an atlas, which wants nothing built of one image but its analysis. */
  sprite?: SpriteEntry;
  /** Why the demand cannot be met. */
  refusal?: Failure;
}

const idsOf = (builds: Build[]): number[] => builds.map(({ id }) => id);
const isPending = (builds: Build[]): boolean => builds.some(({ status }) => status === 'pending');

function failureAmong(builds: Build[]): Failure | undefined {
  const failed = builds.find(({ status }) => status === 'error');
  return failed && { code: failed.code!, message: failed.message };
}

function analysisOf(
  { builds }: PlanStore,
  asset: Plannable,
  role: Role | null,
  extras: Pick<AnalysisSpec, 'cutting' | 'measures'> = {},
): { analysisBuild: Build; analysis: Analysis | null } {
  const spec = { ...analysisSpec(asset.name, asset.extension, role), ...extras };
  const analysisBuild = builds.findOrAdd(spec, [asset.sha256], asset.pendingSince);
  return {
    analysisBuild,
    analysis: analysisBuild.status === 'done' ? (JSON.parse(analysisBuild.result!) as Analysis) : null,
  };
}

export function planByRecipes(store: PlanStore, asset: Plannable, recipes: Recipes): void {
  const { builds, plans } = store;
  const { id, sha256, pendingSince } = asset;
  const { analysisBuild, analysis } = analysisOf(store, asset, asset.roleOverride);
  const plan = analysis && planVariants(analysis.facts, analysis.role, recipes[analysis.role]);
  const specs = plan ? specsOf(plan) : [];
  const variants = specs.map((spec) => builds.findOrAdd(spec, [sha256], pendingSince));
  const wanted = [analysisBuild, ...variants];
  plans.setWants(id, idsOf(wanted));
  const failure = failureAmong(wanted);
  const thumbnail = plan ? variants[specs.indexOf(plan.thumbnail)] : undefined;
  if (isPending(wanted)) plans.setEarlyThumbnail(id, thumbnail);
  if (isPending(wanted) || failure) return plans.setUnfinished(id, isPending(wanted) ? null : failure!);
  plans.setResults(id, idsOf(variants));
  plans.setDone(id, analysis, thumbnail!.id);
}

function stepFor(store: PlanStore, asset: Plannable, demand: Demand): Step {
  // The report has nothing to say of one sprite of an atlas.
  const extras = demand.settings.atlas ? { cutting: cuttingOf(demand.settings) } : { measures: MEASURES_VERSION };
  const { analysisBuild, analysis } = analysisOf(store, asset, demand.settings.role ?? null, extras);
  const step = { demand, analysis, builds: [analysisBuild] };
  try {
    if (analysis && demand.settings.atlas) return { ...step, sprite: spriteEntryOf(asset, analysis, demand.settings) };
    if (analysis)
      step.builds.push(store.builds.findOrAdd(planOutput(analysis, demand), [asset.sha256], asset.pendingSince));
    return step;
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    return { ...step, refusal: { code: error.code, message: error.message } };
  }
}

/** Each target has its output as soon as that is built, whatever becomes of the others. */
export function planForTargets(store: PlanStore, asset: Plannable): void {
  const { builds, outputs, plans } = store;
  const { id } = asset;
  const steps = outputs.demandsOn(id).map((demand) => stepFor(store, asset, demand));
  const wanted = steps.flatMap((step) => step.builds);
  plans.setWants(id, idsOf(wanted));
  const failures = steps.map((step) => step.refusal ?? failureAmong(step.builds));
  for (const [index, { demand, analysis, builds: own, sprite }] of steps.entries()) {
    const made = own[1];
    if (sprite) outputs.setDone(id, demand.target, own[0]!.id, sprite);
    else if (made?.status !== 'done') outputs.setUnfinished(id, demand.target, failures[index] ?? null);
    else
      outputs.setDone(id, demand.target, made.id, pictureEntryOf(analysis!, demand.settings, builds.traitsOf(made.id)));
  }
  plans.setResults(id, outputs.lastGoodBuilds(id));
  const failure = failures.find(Boolean);
  const thumbnail = steps.find(({ demand }) => demand.target === WINDOW)?.builds[1];
  if (isPending(wanted)) plans.setEarlyThumbnail(id, thumbnail);
  if (isPending(wanted) || failure) return plans.setUnfinished(id, isPending(wanted) ? null : failure!);
  plans.setDone(id, steps[0]?.analysis ?? null, thumbnail?.id ?? null);
}
