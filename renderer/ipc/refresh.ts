import type { Query } from '@tanstack/react-query';
import type { ArgsOf, RequestName, ResultOf } from '../../shared/ipc.ts';
import type { AssetQuery, Changes } from '../../shared/model.ts';
import { isProject, queryClient } from './api.ts';

type News = Omit<Changes, 'assets'> & { assets: Set<number> };

/** Pushed with the event, changed only by a switch of library, fixed by its hashes or revision, or too costly to ask for often. */
const NEVER_REFRESHED: RequestName[] = [
  'activity',
  'libraryState',
  'storageReport',
  'teamState',
  'inspect',
  'fidelity',
  'targetReport',
  'fitToBudget',
];

const touches = ({ assets }: News, ids: number[]): boolean => ids.some((id) => assets.has(id));

/** A build changes an asset's status, role and cause, and so moves it in or out of a list that is narrowed by those. */
const mayChangeList = ({ lists, assets }: News, { shelf, role, cause }: AssetQuery): boolean =>
  lists || (assets.size > 0 && !!(shelf || role || cause));

/** Whether an answer may be out of date. One that is not here always may. */
const isOutdated: { [Name in RequestName]?: (news: News, args: ArgsOf<Name>, answer: ResultOf<Name>) => boolean } = {
  assetPage: (news, [query], page) =>
    mayChangeList(news, query) ||
    touches(
      news,
      page.assets.map(({ id }) => id),
    ),
  causes: (news) => mayChangeList(news, { shelf: 'error' }),
  folders: ({ lists }) => lists,
  assets: (news, [ids]) => touches(news, ids),
  totals: (news, [ids]) => touches(news, ids),
  assetDetail: (news, [id]) => touches(news, [id]),
  games: ({ settings }) => settings,
  recipes: ({ settings }) => settings,
  // A watcher's own state is in no table, so news of anything but builds may be of that.
  watchedFolders: ({ lists, settings, assets }) => lists || settings || assets.size === 0,
  projectState: isProject,
  atlases: isProject,
};

/** Asks again for what these changes may have altered. Null is anything at all. */
export function refresh(changes: Changes | null): void {
  const news = changes && { ...changes, assets: new Set(changes.assets) };
  function predicate({ queryKey, state }: Query): boolean {
    const [name, ...args] = queryKey as [RequestName, ...unknown[]];
    if (NEVER_REFRESHED.includes(name)) return false;
    // An answer that is on its way may be from before the change.
    if (!news || state.status !== 'success' || state.fetchStatus !== 'idle') return true;
    return isOutdated[name]?.(news, args as never, state.data as never) ?? true;
  }
  void queryClient.invalidateQueries({ predicate });
}
