import { formatMemory } from '../report/words.ts';
import { counted, formatCount } from '../words.ts';
import type { TeamStatus, TeamWorkerStatus } from './model.ts';

export function describeCache({ cache: { results, bytes, capBytes, hits } }: TeamStatus): string {
  return `${counted(results, 'result')}, ${formatMemory(bytes)} of ${formatMemory(capBytes)}, ${counted(hits, 'hit')}`;
}

export function describeQueue({ queue: { waiting, running } }: TeamStatus): string {
  return `${formatCount(waiting)} waiting, ${formatCount(running)} being built`;
}

export function describeWorker({ slots, busy, isCompatible }: TeamWorkerStatus): string {
  return `${busy} of ${counted(slots, 'core')} busy${isCompatible ? '' : ', on another version of Artkiln'}`;
}
