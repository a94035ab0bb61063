import { causes, type ErrorCode } from '../../../shared/errors.ts';
import type { BuildReport, ManifestEntry } from '../../../shared/project/model.ts';
import { bytesOf } from '../../../shared/project/schema.ts';
import { reportOf } from './build-report.ts';
import type { Layout } from './layout.ts';
import type { MadeHashes } from './made-hashes.ts';
import type { ProjectParts } from './parts.ts';
import { ProjectSources } from './sources.ts';
import { leaveStamp, reportIfUpToDate } from './stamp.ts';
import { TargetFolder, type TargetResult } from './target-folder.ts';

export interface BuildOptions {
  /** Nothing is written. The report says what would be. */
  isCheck?: boolean;
  onWait?(): void;
  /** Told what each target would hold, unless that is what its manifest says. The library then matches it too. */
  onPlanned?(target: string, entries: ManifestEntry[]): void;
}

/** One pass finds a damaged copy in the library, the next finds its original damaged too, and the third has both again. */
const MOST_PASSES = 4;

export async function trimLibrary({ store, vault }: ProjectParts, { config }: Layout): Promise<void> {
  const limit = config.cacheSize ? bytesOf(config.cacheSize) : Infinity;
  if (store.cache.libraryBytes() > limit && (await store.db.write(() => store.cache.trimTo(limit))))
    await vault.sweep();
}

/** A crash or a lack of memory in an earlier run must not make this one differ from a clean build. */
async function retryTransientFailures({ store, ledger }: ProjectParts, root: number): Promise<void> {
  const ids = store.projectRoots
    .errorsIn(root)
    .flatMap(({ id, code }) => (causes[code as ErrorCode].isTransient ? id : []));
  if (ids.length > 0) await ledger.change(() => ledger.planner.retry(ids), 'backlog');
}

function merged(earlier: TargetResult | undefined, result: TargetResult): TargetResult {
  if (!earlier) return result;
  const [written, removed] = (['written', 'removed'] as const).map((list) => [
    ...new Set([...earlier[list], ...result[list]]),
  ]);
  return {
    ...result,
    written: written!,
    removed: removed!,
    unchanged: Math.max(0, result.unchanged - earlier.written.length),
  };
}

export async function buildOnce(
  parts: ProjectParts,
  layout: Layout,
  made: MadeHashes,
  { isCheck = false, onWait, onPlanned }: BuildOptions,
): Promise<BuildReport> {
  const { store, library } = parts;
  const upToDate = reportIfUpToDate(store, layout, { libraryToo: !!onPlanned });
  if (upToDate) return upToDate;
  const sources = new ProjectSources(parts, layout, false);
  const folders = layout.targets.map(
    (name) => new TargetFolder(parts, sources, name, { onMade: (sha256) => made.add(sha256) }),
  );
  const results: TargetResult[] = [];
  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    await sources.refresh();
    if (sources.root) {
      if (pass === 1) await retryTransientFailures(parts, sources.root.id);
      await library.workThrough(store.projectRoots.pendingIn(sources.root.id));
    }
    const sync = async (index: number): Promise<void> =>
      void (results[index] = merged(results[index], await folders[index]!.sync({ isDry: isCheck, onWait })));
    for (const index of folders.keys()) await sync(index);
    // That has started the atlas pages that were missing.
    for (const [index, { atlases }] of folders.entries()) {
      await atlases?.pages.finish();
      if (atlases && results[index]!.pending > 0) await sync(index);
    }
    if (
      !results.some(({ pending, problems }) => pending > 0 || problems.some(({ code }) => code === 'original-damaged'))
    )
      break;
  }
  for (const [index, { name }] of folders.entries()) onPlanned?.(name, results[index]!.entries);
  const report = reportOf(sources, results, made);
  if (isCheck && report.written.length + report.removed.length === 0)
    report.written = results.flatMap(({ rewrittenManifest }) => rewrittenManifest ?? []);
  if (results.some(({ pending }) => pending > 0))
    report.errors.push({
      source: layout.config.source,
      code: 'still-changing',
      message: 'It kept changing during the build. Build again.',
    });
  await trimLibrary(parts, layout);
  const isInPlace = !isCheck || report.written.length + report.removed.length === 0;
  if (
    isInPlace &&
    report.errors.length === 0 &&
    sources.listing.unread.size === 0 &&
    results.every(({ warnings }) => warnings.length === 0)
  )
    await leaveStamp(
      store,
      sources,
      new Map(folders.map(({ name }, index) => [layout.outs.get(name)!, results[index]!.signatures])),
      report,
    );
  return report;
}
