import type { ImportSummary } from './model.ts';

/** What a scan of a watched folder has to tell: not the files, and old errors, that it met again. */
export function withoutUnchanged(summary: ImportSummary): ImportSummary {
  const isNews = (_item: unknown, index: number): boolean => summary.outcomes[index] !== 'unchanged';
  return {
    ...summary,
    unchanged: 0,
    skipped: [],
    ids: summary.ids.filter(isNews),
    outcomes: summary.outcomes.filter(isNews),
  };
}

/** Whether an import changed the library, or failed to. */
export const hasNews = ({ ids, unchanged, missing, failed }: ImportSummary): boolean =>
  ids.length > unchanged || missing.length + failed.length > 0;
