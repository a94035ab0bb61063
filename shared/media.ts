import type { Channel } from './model.ts';

export const SCHEME = 'artkiln';

/** Pictures are asked for by id, never by path. The hash only keeps a cache from showing stale ones. */
export function mediaUrl(
  kind: 'original' | 'variant',
  { id, sha256 }: { id: number; sha256: string },
  view: { channel?: Channel; role?: string | null } = {},
): string {
  return `${SCHEME}://media/${kind}/${id}/${view.channel ?? 'all'}?${sha256.slice(0, 16)}${view.role ?? ''}`;
}
