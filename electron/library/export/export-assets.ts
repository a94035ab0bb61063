import { setImmediate } from 'node:timers/promises';
import type { AssetQuery, ExportSummary } from '../../../shared/model.ts';
import { DamagedBlob } from '../blobs/vault.ts';
import { explainFileFault } from '../faults.ts';
import type { Parts } from '../parts.ts';
import type { ListedAsset } from '../store/catalogue.ts';
import { rebuildVariant } from '../upkeep/verify.ts';
import { ExportFolder, type OutgoingFile } from './export-folder.ts';
import { entryFor, manifestOf, otherEntries, variantFileName } from './manifest.ts';

export interface ExportOptions {
  /** Ids, or a query. Everything by default. */
  scope?: number[] | AssetQuery;
  originals?: boolean;
}

const ASSETS_PER_READ = 500;

export async function exportAssets(
  parts: Parts,
  target: string,
  { scope = {}, originals = false }: ExportOptions,
): Promise<ExportSummary> {
  const { store, vault } = parts;
  const folder = await ExportFolder.open(target);
  const ids = Array.isArray(scope) ? scope : store.catalogue.ids(scope);
  const done: ListedAsset[] = [];
  for (let start = 0; start < ids.length; start += ASSETS_PER_READ) {
    done.push(
      ...store.catalogue
        .withVariants(ids.slice(start, start + ASSETS_PER_READ))
        .filter(({ status }) => status === 'done'),
    );
    await setImmediate();
  }

  const files = done.flatMap((asset) => {
    const stored = asset.variants.map((variant) => ({
      file: variantFileName(asset.exportName, variant),
      sha256: variant.sha256,
      isVariant: true,
    }));
    if (originals) stored.push({ file: asset.exportName, sha256: asset.sha256, isVariant: false });
    return stored.map((file) => ({ ...file, asset, read: () => vault.read(file.sha256) }));
  });
  const summary: ExportSummary = {
    folder: folder.path,
    written: 0,
    unchanged: 0,
    notDone: ids.length - done.length,
    failed: [],
  };
  const incomplete = new Set<ListedAsset>();
  const fail = ({ file }: OutgoingFile, reason: string): void => void summary.failed.push({ path: file, reason });

  for (const [index, result] of (await folder.write(files)).entries()) {
    const file = files[index]!;
    if (typeof result === 'string') {
      summary[result]++;
      continue;
    }
    incomplete.add(file.asset);
    if (!(result.error instanceof DamagedBlob)) fail(file, explainFileFault(result.error));
    else if (!file.isVariant) fail(file, `${result.error.message} Use Verify and repair.`);
    else {
      rebuildVariant(parts, file.sha256);
      fail(file, `${result.error.message} It is pending again: export once it has been rebuilt.`);
    }
  }

  // The manifest vouches only for assets whose files are all in place. Exporting a part keeps what it said of the rest.
  const entries = done.filter((asset) => !incomplete.has(asset)).map((asset) => entryFor(asset, originals));
  const isPart = Array.isArray(scope) || !!scope.folder;
  const manifest = manifestOf(isPart ? entries.concat(await otherEntries(folder.path, done)) : entries);
  const [result] = await folder.write([manifest]);
  if (typeof result === 'object') fail(manifest, explainFileFault(result.error));
  return summary;
}
