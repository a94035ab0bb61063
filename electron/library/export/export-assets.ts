import { setImmediate } from 'node:timers/promises';
import type { AssetQuery, ExportSummary, Variant } from '../../../shared/model.ts';
import { DamagedBlob } from '../blobs/vault.ts';
import { explainFileFault } from '../faults.ts';
import type { Parts } from '../parts.ts';
import type { ListedAsset } from '../store/catalogue.ts';
import { rebuildVariant } from '../upkeep/verify.ts';
import { ExportFolder, outgoing, type OutgoingFile } from './export-folder.ts';

export interface ExportOptions {
  /** Ids, or a query. Everything by default. */
  scope?: number[] | AssetQuery;
  originals?: boolean;
}

const MANIFEST = 'manifest.json';
const ASSETS_PER_READ = 500;

export function variantFileName(exportName: string, { width, format }: Pick<Variant, 'width' | 'format'>): string {
  return `${exportName}-${width}.${format === 'jpeg' ? 'jpg' : format}`;
}

function manifestEntry({ name, role, exportName, sha256, variants }: ListedAsset, originals: boolean): object {
  return {
    name,
    role,
    original: originals ? { file: exportName, sha256 } : undefined,
    variants: variants.map(({ id: _id, ...variant }) => ({ file: variantFileName(exportName, variant), ...variant })),
  };
}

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

  // The manifest vouches only for assets whose files are all in place.
  const assets = done.filter((asset) => !incomplete.has(asset)).map((asset) => manifestEntry(asset, originals));
  const manifest = outgoing(MANIFEST, Buffer.from(`${JSON.stringify({ assets }, null, 2)}\n`));
  const [result] = await folder.write([manifest]);
  if (typeof result === 'object') fail(manifest, explainFileFault(result.error));
  return summary;
}
