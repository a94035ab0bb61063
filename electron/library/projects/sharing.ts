import type { Output } from '../store/outputs.ts';
import type { Planned } from './target-contents.ts';

/**
 * Leaves out each file that may be shared and has the very bytes of another, whose entry gains its source. One that is
 * being built, or has failed, goes on sharing what it last gave.
 */
export function withSharing(planned: Planned[], sharers: Output[]): Planned[] {
  const sharing = new Set(sharers.map(({ name }) => name));
  const isSharer = ({ entry }: Planned): boolean => sharing.has(entry.sources[0]!);
  const byBytes = Map.groupBy(
    planned.filter(({ entry }) => entry.role && !entry.atlas),
    ({ sha256 }) => sha256,
  );
  const spare = new Set<Planned>();
  for (const [sha256, group] of Map.groupBy(sharers, (output) => output.sha256!)) {
    const twins = byBytes.get(sha256)?.sort((a, b) => +isSharer(a) - +isSharer(b) || (a.file < b.file ? -1 : 1));
    if (!twins) continue;
    const [{ entry }, ...others] = twins as [Planned, ...Planned[]];
    entry.sources.push(...group.flatMap(({ name }) => (name === entry.sources[0] ? [] : name)).sort());
    for (const other of others) if (isSharer(other)) spare.add(other);
  }
  return planned.filter((file) => !spare.has(file));
}
