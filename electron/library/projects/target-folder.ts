import { TARGET_MANIFEST, type BuildProblem, type ManifestEntry } from '../../../shared/project/model.ts';
import { costOf } from '../../../shared/report/budget.ts';
import { DamagedBlob } from '../blobs/blob-store.ts';
import { driveProblemOf, explainFileFault, LibraryError } from '../disk/faults.ts';
import { fold } from '../disk/names.ts';
import { Mirror, wantedBytes } from '../outputs/mirror.ts';
import { inProject } from './layout.ts';
import { ModelLinker, withWhatModelsUse } from './link-models.ts';
import type { PageListener } from './page-builds.ts';
import type { ProjectParts } from './parts.ts';
import type { ProjectSources } from './sources.ts';
import type { TargetAtlases } from './target-atlases.ts';
import { TargetContents } from './target-contents.ts';
import { manifestText, readTargetManifest } from './target-manifest.ts';
import { recordInLibrary } from './target-record.ts';

/** How one pass over a target's folder went. Paths are from the project's folder. */
export interface TargetResult {
  written: string[];
  rewrittenManifest: string | null;
  removed: string[];
  unchanged: number;
  problems: BuildProblem[];
  warnings: string[];
  /** Sources that are still being built. */
  pending: number;
  /** As in its manifest. */
  entries: ManifestEntry[];
  /** Of the files that it is known to hold. */
  signatures: Map<string, string | undefined>;
}

function failedResult(problem: BuildProblem): TargetResult {
  return {
    written: [],
    rewrittenManifest: null,
    removed: [],
    unchanged: 0,
    problems: [problem],
    warnings: [],
    pending: 0,
    entries: [],
    signatures: new Map(),
  };
}

export const totalsOf = (entries: ManifestEntry[]): { files: number; bytes: number; gpuBytes: number } => ({
  files: entries.length,
  ...costOf(entries),
});

/** Makes one target's folder match what has been built for it. */
export class TargetFolder {
  readonly name: string;
  /** Loaded once the target has one. */
  atlases: TargetAtlases | undefined;
  readonly #pageListener: PageListener;
  readonly #parts: ProjectParts;
  readonly #sources: ProjectSources;
  readonly #linker = new ModelLinker();

  constructor(parts: ProjectParts, sources: ProjectSources, name: string, pageListener: PageListener) {
    this.#pageListener = pageListener;
    this.#parts = parts;
    this.#sources = sources;
    this.name = name;
  }

  #inProject(file?: string): string {
    const { layout } = this.#sources;
    return inProject(layout, layout.config.targets[this.name]!.out, file);
  }

  /** With `isDry`, it only says what it would do. */
  async sync({ isDry = false, onWait }: { isDry?: boolean; onWait?(): void } = {}): Promise<TargetResult> {
    const { layout, absence } = this.#sources;
    if (absence)
      return failedResult({
        source: inProject(layout, layout.config.source),
        code: 'source-missing',
        message: absence,
      });
    const keeperFor = (out: string): ReturnType<typeof recordInLibrary> => recordInLibrary(this.#parts.store, out);
    try {
      return await Mirror.hold(layout.outs.get(this.name)!, { isDry, onWait, keeperFor }, (mirror) =>
        this.#syncIn(mirror),
      );
    } catch (error) {
      if (!(error instanceof LibraryError) || driveProblemOf(error)) throw error;
      return failedResult({ source: this.#inProject(), code: 'write-failed', message: error.message });
    }
  }

  async #keptFrom(earlier: ManifestEntry[], contents: TargetContents, mirror: Mirror): Promise<ManifestEntry[]> {
    const held = await withWhatModelsUse(contents.heldAmong(earlier), earlier, mirror.path);
    const taken = new Set(held.length > 0 ? contents.planned.map(({ file }) => fold(file)) : []);
    const kept: ManifestEntry[] = [];
    for (const entry of held)
      if (!taken.has(fold(entry.file)) && (await mirror.holds(entry.file, entry.sha256))) kept.push(entry);
    return kept;
  }

  async #addAtlases(contents: TargetContents): Promise<void> {
    const home = { root: this.#sources.root!.id, target: this.name };
    if (!this.atlases && (contents.atlases.size > 0 || this.#parts.store.atlasPages.inUse(home).size > 0))
      this.atlases = new (await import('./target-atlases.ts')).TargetAtlases(this.#parts, this.#pageListener);
    await this.atlases?.addTo(contents, home);
  }

  async #syncIn(mirror: Mirror): Promise<TargetResult> {
    // The folder has been followed to its real place before, and a link may have been put in its way since.
    if (mirror.path !== this.#sources.layout.outs.get(this.name)) throw new LibraryError('It has become a link.');
    const earlier = readTargetManifest(mirror.path);
    for (const { file, sha256 } of earlier) mirror.adopt(file, sha256);
    await mirror.adoptAsIs(TARGET_MANIFEST);
    const contents = new TargetContents(this.#parts, this.#sources, this.name);
    await this.#addAtlases(contents);
    contents.refuseClashes();
    contents.shareDuplicates();
    await this.#linker.link(contents, await this.#keptFrom(earlier, contents, mirror), this.#sources);
    const kept = await this.#keptFrom(earlier, contents, mirror);
    for (const [name, { reason, isFailure }] of this.#sources.listing.unread)
      if (!isFailure && kept.some(({ sources }) => `${sources[0]}/`.startsWith(`${name}/`)))
        contents.report(name, 'unreadable', reason);
    const keptFiles = new Set([TARGET_MANIFEST, ...kept.map(({ file }) => file)]);
    let entries: ManifestEntry[] = [];
    const { written, removed, unchanged, released, failed } = await mirror.sync({
      wanted: contents.planned,
      isStale: (file) => !keptFiles.has(file),
      manifest(unwritten) {
        const placed = contents.planned.flatMap(({ file, entry }) => (unwritten.has(file) ? [] : entry));
        entries = [...placed, ...kept, ...earlier.filter(({ file }) => unwritten.has(file) && !keptFiles.has(file))];
        return wantedBytes(TARGET_MANIFEST, Buffer.from(manifestText(entries)));
      },
    });
    const rebuilding = await this.#explain(failed, contents);
    const named = (files: string[]): string[] => files.map((file) => this.#inProject(file)).sort();
    return {
      written: named(written.filter((file) => file !== TARGET_MANIFEST)),
      rewrittenManifest: written.includes(TARGET_MANIFEST) ? this.#inProject(TARGET_MANIFEST) : null,
      removed: named(removed),
      unchanged: unchanged.filter((file) => file !== TARGET_MANIFEST).length,
      problems: contents.problems,
      warnings: [
        ...contents.warnings,
        ...named(released).map((file) => `${file} is no longer built, but was edited, so it is left as it is.`),
      ],
      pending: contents.pending.size + contents.unfinishedAtlases.size + rebuilding,
      entries,
      signatures: new Map([...mirror.record].map(([file, { signature }]) => [file, signature])),
    };
  }

  /** Returns how many are pending again, because the library's copy was damaged. */
  async #explain(failed: Map<string, unknown>, contents: TargetContents): Promise<number> {
    const planned = new Map(failed.size > 0 ? contents.planned.map((each) => [each.file, each]) : []);
    let rebuilding = 0;
    for (const [file, error] of failed) {
      const { sha256, entry } = planned.get(file) ?? {};
      const message = `${this.#inProject(file)}: ${explainFileFault(error)}`;
      if (error instanceof DamagedBlob) {
        await this.#parts.ledger.rebuild(sha256!);
        rebuilding++;
      } else if (entry) contents.report(entry.sources[0]!, 'write-failed', message);
      else contents.problems.push({ source: this.#inProject(file), code: 'write-failed', message });
    }
    return rebuilding;
  }
}
