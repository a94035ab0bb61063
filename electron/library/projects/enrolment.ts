import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ImportSummary } from '../../../shared/model.ts';
import { WINDOW } from '../../../shared/plan/outputs.ts';
import { signatureOf } from '../sources/read-source.ts';
import { RootMap } from '../sources/root-map.ts';
import type { ProjectRoot } from '../store/project-roots.ts';
import type { Layout } from './layout.ts';
import type { Listing } from './listing.ts';
import type { ProjectParts } from './parts.ts';
import { projectFileIn } from './project-file.ts';
import type { Survey } from './survey.ts';

/** Short, since the game is waiting. An image that is read half saved fails, and is read again when the save ends. */
export const QUIET_MS = 60;

/** Makes the library's assets, and what is asked of them, those of a project's source folder. */
export class Enrolment {
  readonly #parts: ProjectParts;
  readonly #layout: Layout;
  readonly #survey: Survey;
  /** Those that this program builds for. */
  readonly #targets: string[];

  constructor(parts: ProjectParts, layout: Layout, survey: Survey, hasWindow: boolean) {
    this.#parts = parts;
    this.#layout = layout;
    this.#survey = survey;
    this.#targets = hasWindow ? [...layout.targets, WINDOW] : layout.targets;
  }

  /** With `areDemandsNew`, assets whose files have not changed are looked at too. */
  async update(root: ProjectRoot, listing: Listing, areDemandsNew: boolean): Promise<ImportSummary> {
    const { store, importer } = this.#parts;
    const known = new Map(store.projectRoots.sourcesIn(root.id).map((source) => [source.path, source]));
    const images = this.#survey.images;
    const changed = images.filter(
      ({ route, stats }) => !known.get(route)?.isSound || known.get(route)!.signature !== signatureOf(stats),
    );
    if (areDemandsNew)
      await this.#renewDemands(
        root,
        images.flatMap(({ route, name }) => (known.has(route) ? { id: known.get(route)!.id, name } : [])),
      );
    const summary = await importer.take(
      changed.map((file) => ({ ...file, isNamed: true })),
      {
        within: new RootMap([root]),
        watched: root.path,
        isByHand: true,
        quietMs: QUIET_MS,
        beforePlanning: (assets) => {
          for (const id of assets) this.#demand(id, store.projectRoots.nameOf(id));
          this.#withdrawOthers(assets);
        },
      },
    );
    // Another program stored these first, and asked only for its own targets.
    const overtaken = summary.ids.filter((_id, index) => summary.outcomes[index] === 'unchanged');
    if (overtaken.length > 0)
      await this.#renewDemands(
        root,
        overtaken.map((id) => ({ id, name: store.projectRoots.nameOf(id) })),
      );
    for (const { route } of images) known.delete(route);
    // After the import, which has by then followed those that were only renamed.
    const moved = new Set(summary.ids);
    const gone = [...known.values()].filter(({ id, path }) => !moved.has(id) && !listing.isUnder(path.normalize()));
    if (gone.length > 0 && !summary.cancelled) await store.db.write(() => this.#delete(gone.map(({ id }) => id)));
    return summary;
  }

  #demand(asset: number, name: string): void {
    const demands = this.#survey.demandsOn(name);
    for (const target of this.#targets) this.#parts.store.outputs.demand(asset, target, demands.get(target));
  }

  /** Nothing is built for a target, or a window, that no running program has asked for. */
  #withdrawOthers(assets: number[]): number[] {
    const { outputs, sessions } = this.#parts.store;
    return sessions.ids().length > 1 ? [] : outputs.keepOnly(this.#targets, assets);
  }

  async #renewDemands(root: ProjectRoot, assets: { id: number; name: string }[]): Promise<void> {
    const { store, ledger, session } = this.#parts;
    const { outputs, projectRoots } = store;
    await session.id();
    await session.clearDead();
    await ledger.change(() => {
      ledger.planner.adoptEncoders();
      this.#forgetVanishedProjects();
      const stored = this.#targets.map((target) => [target, outputs.demandsOf(root.id, target)] as const);
      const differing = assets.filter(({ id, name }) => {
        const demands = this.#survey.demandsOn(name);
        return stored.some(([target, all]) => all.get(id) !== demands.get(target));
      });
      for (const { id, name } of differing) this.#demand(id, name);
      const existing = [...this.#layout.outs.keys(), WINDOW];
      store.atlasPages.keepOnly(root.id, existing);
      const ids = differing.map(({ id }) => id);
      const orphaned = outputs.keepOnly(existing, outputs.demandedOutside(root.id, existing));
      return [...new Set([...ids, ...orphaned, ...this.#withdrawOthers(projectRoots.pendingIn(root.id))])];
    }, 'backlog');
  }

  /** In a library that several projects share, one that has moved or gone would hold on to its files for ever. */
  #forgetVanishedProjects(): void {
    const { projectRoots, roots, folder } = this.#parts.store;
    for (const { id, project } of projectRoots.all()) {
      if (existsSync(projectFileIn(resolve(folder, project))) || resolve(folder, project) === this.#layout.folder)
        continue;
      this.#delete(projectRoots.sourcesIn(id).map((source) => source.id));
      roots.removeIfUnused(id);
    }
  }

  /** Their originals and builds stay, for the day that the branch comes back. */
  #delete(ids: number[]): void {
    const { assets, games } = this.#parts.store;
    assets.setTrashed(ids, true);
    games.reserveArtIds(ids);
    assets.deleteTrashed(ids);
  }
}
