import { setImmediate } from 'node:timers/promises';
import type { AssetQuery, ExportSummary, PathProblem } from '../../../shared/model.ts';
import { counted } from '../../../shared/words.ts';
import { DamagedBlob } from '../blobs/blob-store.ts';
import type { Vault } from '../blobs/vault.ts';
import type { Ledger } from '../builds/ledger.ts';
import { explainFileFault } from '../disk/faults.ts';
import { knownAt } from '../sources/intake.ts';
import type { Roots } from '../sources/roots.ts';
import type { ListedAsset } from '../store/catalogue.ts';
import type { Store } from '../store/store.ts';
import {
  entryFor,
  exportNamesBehind,
  firstFileOf,
  MANIFEST,
  manifestOf,
  originalFileName,
  readManifest,
  variantFileName,
} from './manifest.ts';
import { Mirror, type MirrorResult, type WantedFile } from './mirror.ts';

export interface ExportParts {
  store: Pick<Store, 'assets' | 'catalogue' | 'settings'>;
  vault: Vault;
  ledger: Ledger;
  roots: Roots;
}

export interface ExportOptions {
  /** Ids, or a query. Everything by default. */
  scope?: number[] | AssetQuery;
  originals?: boolean;
  /** Called once, if another export has the folder. */
  onWait?(): void;
}

const ASSETS_PER_READ = 500;

async function assetsIn({ catalogue }: ExportParts['store'], scope: number[] | AssetQuery): Promise<ListedAsset[]> {
  const ids = Array.isArray(scope) ? scope : catalogue.ids(scope);
  const assets: ListedAsset[] = [];
  for (let start = 0; start < ids.length; start += ASSETS_PER_READ) {
    assets.push(...catalogue.withVariants(ids.slice(start, start + ASSETS_PER_READ)));
    await setImmediate();
  }
  return assets.filter(({ trashed, sourceMissing }) => !trashed && !sourceMissing);
}

function filesOf({ exportName, original, variants }: ListedAsset, withOriginal: boolean, vault: Vault): WantedFile[] {
  const files = variants.map((variant) => ({
    file: variantFileName(exportName, variant),
    sha256: variant.sha256,
    isOriginal: false,
  }));
  if (withOriginal)
    files.push({ file: originalFileName(exportName, original), sha256: original.sha256, isOriginal: true });
  return files.map((file) => ({ ...file, read: () => vault.read(file.sha256) }));
}

/** Which of the folder's files are this library's to judge, and which of those nothing in it would give any more. */
function judge(
  { catalogue, settings }: ExportParts['store'],
  exported: ListedAsset[],
): {
  isOurs(file: string, owner: string | undefined): boolean;
  isOfLiveAsset(file: string, among?: Set<string>): boolean;
  refreshed: Set<string>;
} {
  const names = catalogue.exportNames();
  const topOf = (name: string): string => name.split('/')[0]!;
  const tops = new Set(names.map(({ exportName }) => topOf(exportName)));
  const live = new Set(names.filter(({ isLive }) => isLive).map(({ exportName }) => exportName));
  const id = settings.libraryId();
  return {
    // Without an owner on record, a file is taken for this library's if it lies in one of its folders.
    isOurs: (file, owner) => (owner ? owner === id : exportNamesBehind(file).some((name) => tops.has(topOf(name)))),
    isOfLiveAsset: (file, among = live) => exportNamesBehind(file).some((name) => among.has(name)),
    refreshed: new Set(exported.filter(({ status }) => status === 'done').map(({ exportName }) => exportName)),
  };
}

async function explainFailures(
  ledger: Ledger,
  wanted: WantedFile[],
  failed: MirrorResult['failed'],
): Promise<PathProblem[]> {
  const byName = new Map(wanted.map((each) => [each.file, each]));
  const problems: PathProblem[] = [];
  for (const [path, error] of [...failed].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const file = byName.get(path);
    if (!file || !(error instanceof DamagedBlob)) problems.push({ path, reason: explainFileFault(error) });
    else {
      const isRebuilding = !file.isOriginal && (await ledger.rebuild(file.sha256).catch(() => null));
      const remedy = isRebuilding ? 'It is pending again: export once it has been rebuilt.' : 'Use Verify and repair.';
      problems.push({ path, reason: `${error.message} ${remedy}` });
    }
  }
  return problems;
}

/** Makes a folder hold the variants in use. Whatever the scope, nothing stays of an asset that the library no longer has. */
export function exportAssets(
  { store, vault, ledger, roots }: ExportParts,
  target: string,
  { scope = {}, originals = false, onWait }: ExportOptions,
): Promise<ExportSummary> {
  const map = roots.map();
  const isSource = (path: string): boolean => !!knownAt(store, map, { path, realPath: path });
  return Mirror.hold(target, { owner: store.settings.libraryId(), isSource, onWait }, async (mirror) => {
    const inScope = await assetsIn(store, scope);
    const assets = inScope.filter(({ variants }) => variants.length > 0);
    const files = new Map(assets.map((asset) => [asset, filesOf(asset, originals, vault)]));
    const wanted = [...files.values()].flat();
    const { isOurs, isOfLiveAsset, refreshed } = judge(store, assets);
    const earlier = await readManifest(mirror);
    const exportNames = new Set(assets.map(({ exportName }) => exportName));
    const isOfThisLibrary = (file: string): boolean => isOurs(file, mirror.record.get(file)?.owner);
    const kept = earlier.filter((entry) => {
      const file = firstFileOf(entry);
      return (
        !isOfLiveAsset(file, exportNames) &&
        (isOfLiveAsset(file) || (mirror.record.has(file) && !isOfThisLibrary(file)))
      );
    });

    const result = await mirror.sync({
      wanted,
      isStale: (file, owner) =>
        file !== MANIFEST && isOurs(file, owner) && (!isOfLiveAsset(file) || isOfLiveAsset(file, refreshed)),
      // It vouches only for assets whose files are all in place.
      manifest(failed) {
        const whole = assets.filter((asset) => !files.get(asset)!.some(({ file }) => failed.has(file)));
        return manifestOf([...kept, ...whole.map((asset) => entryFor(asset, originals ? mirror : null))]);
      },
    });

    const foreign = kept.filter((entry) => !isOfThisLibrary(firstFileOf(entry))).length;
    const count = (list: string[]): number => list.filter((file) => file !== MANIFEST).length;
    return {
      folder: mirror.path,
      written: count(result.written),
      unchanged: count(result.unchanged),
      removed: result.removed.length,
      notDone: inScope.length - assets.length,
      outOfDate: assets.filter(({ status }) => status !== 'done').map(({ name }) => name),
      failed: await explainFailures(ledger, wanted, result.failed),
      left: [
        ...result.released.map((path) => ({
          path,
          reason: 'It is no longer exported, but was edited, so it is left as it is.',
        })),
        ...(foreign > 0
          ? [{ path: mirror.path, reason: `It also holds ${counted(foreign, 'asset')} of another library.` }]
          : []),
      ],
    };
  });
}
