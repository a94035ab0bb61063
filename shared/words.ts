import type { Damage, ExportSummary, ImportSummary, Size } from './model.ts';

/** Sentences that the window and the command line both say. */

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

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1) || path;
}

function tally(parts: Record<string, number>, otherwise: string): string {
  const said = Object.entries(parts).flatMap(([what, count]) => (count > 0 ? `${formatCount(count)} ${what}` : []));
  return said.join(', ') || otherwise;
}

export function describeImport({ added, updated, unchanged, skipped, failed, cancelled }: ImportSummary): string {
  const parts = {
    added,
    updated,
    'already in the library': unchanged,
    skipped: skipped.length,
    'not imported': failed.length,
  };
  return `${cancelled ? 'Import cancelled: ' : ''}${tally(parts, cancelled ? 'nothing stored' : 'No images found')}`;
}

export function describeExport({ written, unchanged, notDone, failed }: ExportSummary): string {
  return tally(
    { written, unchanged, 'not written': failed.length, 'left out (not done)': notDone },
    'Nothing to export',
  );
}

export function describeDamage({ kind, fault, repaired }: Damage): string {
  const remedy = kind === 'variant' ? 'queued to be rebuilt' : 'restored from its source';
  return `${kind} ${fault}${repaired ? `, ${remedy}` : ''}`;
}
