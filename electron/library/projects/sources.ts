import { statSync } from 'node:fs';
import type { ImportSummary } from '../../../shared/model.ts';
import { formatCount } from '../../../shared/words.ts';
import { explainFileFault } from '../disk/faults.ts';
import { deviceOf, isEmptyFolder } from '../sources/presence.ts';
import { routeFrom } from '../sources/root-map.ts';
import type { Findings } from '../sources/walk.ts';
import type { ProjectRoot } from '../store/project-roots.ts';
import { Enrolment } from './enrolment.ts';
import type { Layout } from './layout.ts';
import { Listing } from './listing.ts';
import { readOtherFiles, type OtherFile } from './other-files.ts';
import type { ProjectParts } from './parts.ts';
import { Survey } from './survey.ts';

export const rootKeyOf = ({ store }: ProjectParts, folder: string): string => routeFrom(store.folder, folder);

/** All that is known of a project's sources, under one version of its settings. */
export class ProjectSources {
  readonly layout: Layout;
  readonly survey: Survey;
  readonly listing: Listing;
  /** Null until the source folder has been read, and while it cannot be. */
  root: ProjectRoot | null = null;
  /** Why it cannot be. */
  absence: string | null = null;
  /** By route. */
  others = new Map<string, OtherFile>();
  /** Why each of these images could not be stored, by name. */
  readonly unstored = new Map<string, string>();
  /** What each of these images holds beyond what is built of it. */
  omissions: { name: string; omitted: string }[] = [];
  links: Findings['links'] = [];
  readonly #parts: ProjectParts;
  readonly #enrolment: Enrolment;

  constructor(parts: ProjectParts, layout: Layout, hasWindow: boolean) {
    this.#parts = parts;
    this.layout = layout;
    this.survey = new Survey(layout);
    this.listing = new Listing(layout, this.survey.rules.isIgnored, parts.ownPaths);
    this.#enrolment = new Enrolment(parts, layout, this.survey, hasWindow);
  }

  /** Looks again at some paths, or at everything, and commits what that makes pending. */
  async refresh(paths?: string[]): Promise<ImportSummary | null> {
    const isWhole = !paths || !this.root;
    const root = (this.root = await this.#findRoot());
    if (!root) return null;
    this.#parts.library.start();
    const links = await this.listing.scan(isWhole ? undefined : paths);
    if (isWhole) this.links = links;
    this.survey.sort(this.listing);
    this.others = await readOtherFiles(
      this.#parts.store.knownFiles,
      `sources ${root.project}`,
      this.layout,
      this.survey.others,
    );
    const areUsesNew = this.survey.learnFrom(this.others);
    const summary = await this.#enrolment.update(root, this.listing, isWhole || areUsesNew);
    this.unstored.clear();
    for (const { path, reason } of summary.failed) this.unstored.set(routeFrom(root.path, path).normalize(), reason);
    if (summary.cancelled) this.root = null;
    return summary;
  }

  /** Call once builds have ended. */
  noteOmissions(): void {
    const { projectRoots, outputs } = this.#parts.store;
    if (!this.root) return void (this.omissions = []);
    const clipped = outputs.clippedIn(this.root.id, this.layout.targets).map(({ name, clippedAt }) => ({
      name,
      omitted: `Light above ${formatCount(clippedAt)} is clipped. "codec": "none" would keep it.`,
    }));
    this.omissions = [...projectRoots.omissionsIn(this.root.id), ...clipped];
  }

  async #findRoot(): Promise<ProjectRoot | null> {
    const { db, projectRoots } = this.#parts.store;
    const { folder, source: path, text: settings } = this.layout;
    const project = rootKeyOf(this.#parts, folder);
    const known = projectRoots.find(project);
    let device: string;
    try {
      if (!statSync(path).isDirectory()) throw new Error('It is not a folder.');
      device = deviceOf(path);
      if (isEmptyFolder(path) && known?.path === path && known.device !== device) throw new Error('Its drive is away.');
    } catch (error) {
      this.absence = `${explainFileFault(error)} Nothing is built or removed until the source folder can be read.`;
      return null;
    }
    this.absence = null;
    const isCurrent = known?.path === path && known.device === device && known.settings === settings;
    return isCurrent ? known : db.write(() => projectRoots.save({ project, path, settings, device }));
  }
}
