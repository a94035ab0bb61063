import type { ImportSummary } from '../../shared/model.ts';
import { describeImport } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { showReport, toast } from '../ui/notices.ts';

export function reportImport(summary: ImportSummary | null, subject?: string): ImportSummary | null {
  if (!summary) return null;
  const { failed, skipped } = summary;
  const text = `${subject ? `${subject}: ` : ''}${describeImport(summary)}`;
  const details = {
    label: 'Details',
    run: () => showReport({ title: text, sections: { 'Not imported': failed, Skipped: skipped } }),
  };
  toast({ text, isProblem: failed.length > 0, action: failed.length + skipped.length > 0 ? details : undefined });
  return summary;
}

export async function importFiles(files: File[]): Promise<ImportSummary | null> {
  const paths = files.map((file) => window.artkiln.pathOf(file)).filter(Boolean);
  if (paths.length === 0) throw new Error('That is not a file on disk. Save it first, or copy and paste it.');
  return reportImport(await call('importPaths', paths));
}

/** Files copied in a file manager have paths. An image copied in a paint program has only bytes. */
export async function importPasted(files: File[]): Promise<ImportSummary | null> {
  const loose = files.find((file) => !window.artkiln.pathOf(file));
  return loose
    ? reportImport(await call('importPasted', new Uint8Array(await loose.arrayBuffer())))
    : importFiles(files);
}

export async function importChosen(what: 'files' | 'folder'): Promise<ImportSummary | null> {
  return reportImport(await call('importChosen', what));
}
