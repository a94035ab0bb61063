import type { ManifestEntry } from '../project/model.ts';
import { costOf } from './budget.ts';
import type { Changes } from './model.ts';

export const byFile = (entries: ManifestEntry[]): Map<string, ManifestEntry> =>
  new Map(entries.map((entry) => [entry.file, entry]));

export function changesSince(earlier: ManifestEntry[], entries: ManifestEntry[]): Changes {
  const [before, now] = [byFile(earlier), byFile(entries)];
  const files = [...new Set([...before.keys(), ...now.keys()])].sort().flatMap((file): Changes['files'] => {
    const [was, is] = [before.get(file), now.get(file)];
    const gpuBytes = (is?.gpuBytes ?? 0) - (was?.gpuBytes ?? 0);
    if (was?.sha256 === is?.sha256 && gpuBytes === 0) return [];
    const change = !was ? 'added' : !is ? 'removed' : 'changed';
    return [{ file, change, bytes: (is?.bytes ?? 0) - (was?.bytes ?? 0), gpuBytes }];
  });
  const named = (wanted: string): string[] => files.flatMap(({ file, change }) => (change === wanted ? file : []));
  return {
    added: named('added'),
    changed: named('changed'),
    removed: named('removed'),
    ...costOf(files),
    files: files.toSorted((a, b) => Math.abs(b.gpuBytes) - Math.abs(a.gpuBytes)),
  };
}

/** A manifest does not name its target. Of several, it is taken for the one whose files it is most like. */
export function likeliestTarget(earlier: ManifestEntry[], targets: Map<string, ManifestEntry[]>): string | undefined {
  const before = byFile(earlier);
  const likeness = (entries: ManifestEntry[]): number =>
    entries.reduce((total, { file, sha256, width }) => {
      const was = before.get(file);
      return was ? total + 1 + +(was.width === width) + +(was.sha256 === sha256) : total;
    }, 0);
  return [...targets].map(([name, entries]) => [name, likeness(entries)] as const).sort((a, b) => b[1] - a[1])[0]?.[0];
}
