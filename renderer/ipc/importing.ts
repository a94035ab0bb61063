import type { AssetFailure } from '../../shared/errors.ts';
import type { ImportSummary } from '../../shared/model.ts';
import { counted, describeImport } from '../../shared/words.ts';
import { showReport, toast, type Toast } from '../ui/notices.ts';
import { call } from './api.ts';

/** Most small imports end within this, and then need only the one notice. */
const QUIET_MS = 400;

function noticeOf(text: string, { failed, skipped, missing }: ImportSummary, errors: AssetFailure[] = []): Toast {
  const sections = {
    Failed: errors.map(({ name, message }) => ({ path: name, reason: message })),
    'Not imported': failed,
    'Source missing': missing.map((path) => ({
      path,
      reason: 'Its file was deleted. The library still has its original.',
    })),
    Skipped: skipped,
  };
  const details = { label: 'Details', run: () => showReport({ title: text, sections }) };
  const isProblem = errors.length + failed.length > 0;
  return { text, isProblem, action: isProblem || skipped.length + missing.length > 0 ? details : undefined };
}

/** Says what became of the files only once that is known. Until then, it says that they are stored. */
async function followImport(summary: ImportSummary, prefix: string): Promise<void> {
  const stored = `${summary.cancelled ? 'Import cancelled: ' : ''}${counted(summary.ids.length, 'file')} stored, still to be processed`;
  let notice: number | undefined;
  const timer = setTimeout(() => (notice = toast(noticeOf(prefix + stored, summary))), QUIET_MS);
  const errors = await call('settle', summary.ids).finally(() => clearTimeout(timer));
  toast(noticeOf(prefix + describeImport(summary, errors), summary, errors), notice);
}

export function reportImport(summary: ImportSummary | null, subject?: string): ImportSummary | null {
  if (summary) void followImport(summary, subject ? `${subject}: ` : '');
  return summary;
}

export async function importFiles(files: File[], into?: string): Promise<ImportSummary | null> {
  const paths = files.map((file) => window.artkiln.pathOf(file)).filter(Boolean);
  if (paths.length === 0) throw new Error('That is not a file on disk. Save it first, or copy and paste it.');
  return reportImport(await call('importPaths', paths, into));
}

/** Files copied in a file manager have paths. An image copied in a paint program has only bytes. */
export async function importPasted(files: File[], into?: string): Promise<ImportSummary | null> {
  const loose = files.find((file) => !window.artkiln.pathOf(file));
  return loose
    ? reportImport(await call('importPasted', new Uint8Array(await loose.arrayBuffer()), into))
    : importFiles(files, into);
}

export async function importChosen(what: 'files' | 'folder', into?: string): Promise<ImportSummary | null> {
  return reportImport(await call('importChosen', what, into));
}
