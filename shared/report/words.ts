import prettyBytes from 'pretty-bytes';
import { roleLabels, type Role } from '../roles.ts';
import { counted, formatCount } from '../words.ts';
import type { Changes, Cost, Finding, FindingKind, Fit } from './model.ts';

export const formatMemory = (bytes: number): string => prettyBytes(bytes, { binary: true });
export const formatDownload = (bytes: number): string => prettyBytes(bytes);
export const formatCost = (bytes: number, measure: keyof Cost): string =>
  measure === 'gpuBytes' ? formatMemory(bytes) : formatDownload(bytes);
export const signed = (bytes: number, format: (bytes: number) => string): string =>
  (bytes > 0 ? '+' : bytes < 0 ? '−' : '') + format(Math.abs(bytes));

export const groupLabels: Record<Role | 'other', string> = { ...roleLabels, other: 'Other files' };

export const findingLabels: Record<FindingKind, string> = {
  flat: 'Flat',
  duplicate: 'Duplicate',
  upscaled: 'Upscaled',
  uncompressed: 'Uncompressed',
  larger: 'Larger file',
};

export const NO_WASTE = 'No waste was found.';

/** With their folders, since duplicates often differ in nothing else. */
export function describeSources(sources: string[], most: number): string {
  const more = sources.length > most ? ` and ${formatCount(sources.length - most)} more` : '';
  return sources.slice(0, most).join(', ') + more;
}

export const describeDismissed = (dismissed: Finding[]): string => `${counted(dismissed.length, 'finding')} dismissed.`;

export const isOver = ({ gpuBytes, budget }: { gpuBytes: number; budget: number | null }): boolean =>
  budget !== null && gpuBytes > budget;

export function describeStanding({ gpuBytes, budget }: { gpuBytes: number; budget: number | null }): string {
  if (budget === null) return 'No budget';
  return `${formatMemory(Math.abs(gpuBytes - budget))} ${gpuBytes > budget ? 'over' : 'under'} its budget of ${formatMemory(budget)}`;
}

export const describeSaving = ({ savesGpuBytes, savesBytes = 0 }: Finding): string =>
  savesGpuBytes > 0 ? formatMemory(savesGpuBytes) : `${formatDownload(savesBytes)} to download`;

export function describeChanges({ added, changed, removed, bytes, gpuBytes }: Changes): string {
  return (
    `${formatCount(added.length)} added, ${formatCount(changed.length)} changed, ${formatCount(removed.length)} removed: ` +
    `${signed(gpuBytes, formatMemory)} of GPU memory, ${signed(bytes, formatDownload)} to download`
  );
}

export function describeFit({ fits, gpuBytes, limits }: Fit): string {
  if (!fits)
    return `No size limits meet the budget. The least that they reach is ${formatMemory(gpuBytes)}, since pixel art, atlases and what is protected stay as they are.`;
  return limits.length === 0
    ? 'It is within its budget as it is.'
    : `Limiting ${counted(limits.length, 'picture')} brings it to ${formatMemory(gpuBytes)}.`;
}
