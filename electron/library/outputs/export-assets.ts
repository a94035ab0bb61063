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
import { EarlierExport, withOutOfDateFlag } from './earlier-export.ts';
import {
  entryFor,
  firstFileOf,
  MANIFEST,
  manifestOf,
  originalFileName,
  readManifest,
  variantFileName,
  type Entry,
} from './manifest.ts';
import { Mirror, type MirrorResult, type WantedFile } from './mirror.ts';

interface ExportParts {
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

/**
 * What to write, and whether with its original: the assets in scope, and any other whose files are about to go, as
 * after a rename.
 */
async function assetsToWrite(
  store: ExportParts['store'],
  inScope: ListedAsset[],
  originals: boolean,
  before: EarlierExport,
  going: Entry[],
): Promise<Map<ListedAsset, boolean>> {
  const displaced = new Map(going.flatMap((entry) => before.displacedWith(entry).map((id) => [id, !!entry.original])));
  for (const { id } of inScope) displaced.delete(id);
  const assets = [...inScope, ...(await assetsIn(store, [...displaced.keys()]))];
  return new Map(
    assets.filter(({ variants }) => variants.length > 0).map((asset) => [asset, displaced.get(asset.id) ?? originals]),
  );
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
    const earlier = await readManifest(mirror);
    const before = new EarlierExport(store, mirror.record);
    const namedBy = (entry: Entry): number | undefined => before.namedBy(firstFileOf(entry));
    const isForeign = (entry: Entry): boolean =>
      mirror.record.has(firstFileOf(entry)) && !before.isOurs(firstFileOf(entry));
    const own = earlier.filter((entry) => entry.variants.length > 0 && !isForeign(entry));
    const sound = new Set(own.filter((entry) => before.isSound(entry)));
    const going = own.filter((entry) => !sound.has(entry));

    const withOriginal = await assetsToWrite(store, inScope, originals, before, going);
    const assets = [...withOriginal.keys()];
    const wanted = assets.flatMap((asset) => filesOf(asset, withOriginal.get(asset)!, vault));
    const written = new Map<number | undefined, ListedAsset>(assets.map((asset) => [asset.id, asset]));
    const isLeftAlone = (entry: Entry): boolean => !written.has(namedBy(entry));
    const foreign = earlier.filter((entry) => isForeign(entry) && isLeftAlone(entry));
    const staying = new Map([...sound].filter(isLeftAlone).map((entry) => [namedBy(entry)!, entry]));
    const kept = (await assetsIn(store, [...staying.keys()])).map((asset) =>
      withOutOfDateFlag(staying.get(asset.id)!, asset),
    );

    const result = await mirror.sync({
      wanted,
      isStale: (file) =>
        file !== MANIFEST &&
        before.isOurs(file) &&
        (written.get(before.namedBy(file))?.status === 'done' ||
          !before.isTrueToName(file, mirror.record.get(file)!.hashes)),
      manifest(failed) {
        const fresh = assets.flatMap((asset) => entryFor(asset, withOriginal.get(asset) ? mirror : null, failed) ?? []);
        return manifestOf([...foreign, ...kept, ...fresh]);
      },
    });

    const count = (list: string[]): number => list.filter((file) => file !== MANIFEST).length;
    return {
      folder: mirror.path,
      written: count(result.written),
      unchanged: count(result.unchanged),
      removed: result.removed.length,
      notDone: inScope.filter(({ id }) => !written.has(id)).length,
      outOfDate: assets.filter(({ status }) => status !== 'done').map(({ name }) => name),
      failed: await explainFailures(ledger, wanted, result.failed),
      left: [
        ...result.released.map((path) => ({
          path,
          reason: 'It is no longer exported, but was edited, so it is left as it is.',
        })),
        ...result.takenOver
          .filter((path) => path !== MANIFEST)
          .sort()
          .map((path) => ({
            path,
            reason: 'Another library had exported other art under this name. It was replaced.',
          })),
        ...(foreign.length > 0
          ? [{ path: mirror.path, reason: `It also holds ${counted(foreign.length, 'asset')} of another library.` }]
          : []),
      ],
    };
  });
}
