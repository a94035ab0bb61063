import type { Settings } from '../../../shared/project/schema.ts';
import type { Output } from '../store/outputs.ts';
import type { Planned } from './target-contents.ts';

/**
 * Leaves out each file that may be shared and has the very bytes of another, whose entry gains its source. One that is
 * being built, or has failed, goes on sharing what it last gave.
 */
export function withSharing(planned: Planned[], outputs: Output[]): Planned[] {
  const sharers = outputs.filter(
    ({ sha256, settings }) => sha256 && settings.includes('"share"') && (JSON.parse(settings) as Settings).share,
  );
  if (sharers.length === 0) return planned;
  const sharing = new Set(sharers.map(({ name }) => name));
  const isSharer = ({ entry }: Planned): boolean => sharing.has(entry.sources[0]!);
  const images = new Set(outputs.map(({ name }) => name));
  const byBytes = Map.groupBy(
    planned.filter(({ entry }) => entry.role && entry.sources.length === 1 && images.has(entry.sources[0]!)),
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
