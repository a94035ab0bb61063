import type { AssetFailure } from './errors.ts';
import type {
  Damage,
  ExportSummary,
  ImageFacts,
  ImportOutcome,
  ImportSummary,
  RecipeImpact,
  Size,
  ValueRange,
} from './model.ts';

// Sentences that the window and the command line both say.

export function formatCount(count: number): string {
  // Not toLocaleString: loading its data would cost every command 15 ms.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

export function formatLabel(format: string): string {
  return format === 'webp' ? 'WebP' : format.toUpperCase();
}

export function formatRange({ low, high }: ValueRange): string {
  return [low, high].map((value) => +value.toPrecision(4)).join(' to ');
}

/** What an asset's owner should know about how its file was read. */
export function remarksOn({ layers, omitted, isLookupTable }: ImageFacts): string[] {
  return [
    layers &&
      (layers.kind === 'cube'
        ? `A cube map: its ${layers.count} faces lie one under another.`
        : `A texture array: its ${layers.count} slices lie one under another.`),
    isLookupTable && 'A colour lookup table: it is kept exact, at its own size.',
    omitted,
  ].filter((remark) => typeof remark === 'string');
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1) || path;
}

/** Such as "2 added, 1 skipped". Counts of zero are left out. */
export function listCounts(parts: Record<string, number>, otherwise = ''): string {
  const said = Object.entries(parts).flatMap(([what, count]) => (count > 0 ? `${formatCount(count)} ${what}` : []));
  return said.join(', ') || otherwise;
}

/** A few names, and how many more there are. */
export function someNames(paths: string[], most = 3): string {
  const more = paths.length > most ? ` and ${formatCount(paths.length - most)} more` : '';
  return paths.slice(0, most).map(baseName).join(', ') + more;
}

/** A file that was stored but ended in error counts as failed, and as nothing else. */
export function describeImport(summary: ImportSummary, errors: AssetFailure[] = []): string {
  const { ids, outcomes, missing, skipped, failed, cancelled } = summary;
  const failedIds = new Set(errors.map(({ id }) => id));
  const count = (outcome: ImportOutcome): number =>
    ids.filter((id, index) => outcomes[index] === outcome && !failedIds.has(id)).length;
  const parts = {
    added: count('added'),
    updated: count('updated'),
    'moved or renamed': count('moved'),
    'put back from the trash': count('putBack'),
    [`with the source missing (${someNames(missing)})`]: missing.length,
    'saved again but still in the trash': count('inTrash'),
    'already in the library': count('unchanged'),
    skipped: skipped.length,
    [`failed (${someNames(errors.map(({ name }) => name))})`]: errors.length,
    [`not imported (${someNames(failed.map(({ path }) => path))})`]: failed.length,
  };
  return `${cancelled ? 'Import cancelled: ' : ''}${listCounts(parts, cancelled ? 'nothing stored' : 'No images found')}`;
}

export function describeImpact({ rebuilds, undecided }: RecipeImpact): string {
  const more =
    undecided > 0 ? `, and any of the ${counted(undecided, 'pending asset')} not read yet that it suits` : '';
  return counted(rebuilds, 'asset') + more;
}

export function describeExport({ written, unchanged, removed, notDone, outOfDate, failed }: ExportSummary): string {
  const parts = {
    written,
    unchanged,
    removed,
    'not written': failed.length,
    [`out of date (${someNames(outOfDate)})`]: outOfDate.length,
    'left out (not done)': notDone,
  };
  return listCounts(parts, 'Nothing to export');
}

export const OUT_OF_DATE = 'Out of date: it is pending or in error, so its last good variants were exported.';

export function describeDamage({ kind, fault, repaired }: Damage): string {
  const remedy = kind === 'variant' ? 'queued to be rebuilt' : 'restored from its source';
  return `${kind} ${fault}${repaired ? `, ${remedy}` : ''}`;
}

/** Of a name with forward slashes. Empty at the top. */
export function folderOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}
