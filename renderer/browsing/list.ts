import { useMemo } from 'react';
import { create } from 'zustand';
import type { AssetQuery } from '../../shared/model.ts';
import type { Role } from '../../shared/roles.ts';
import { useLooks } from '../ui/looks.ts';
import { showView } from '../ui/navigation.ts';

type Place = Pick<AssetQuery, 'shelf' | 'folder' | 'cause'>;

/** Which assets are listed. */
export interface List {
  place: Place;
  search: string;
  role: Role | undefined;
}

export const useList = create<List>(() => ({ place: {}, search: '', role: undefined }));

export function currentQuery(): AssetQuery {
  const { place, search, role } = useList.getState();
  return { ...place, search, role, sort: useLooks.getState().sort };
}

export function useAssetQuery(): AssetQuery {
  const { place, search, role } = useList();
  const sort = useLooks((looks) => looks.sort);
  return useMemo(() => ({ ...place, search, role, sort }), [place, search, role, sort]);
}

/** Opens a whole list: no filter is left over to make it disagree with the count that was clicked. */
export function browse(place: Place): void {
  useList.setState({ place, search: '', role: undefined });
  showView('assets');
}

export const filter = (changes: Partial<List>): void => useList.setState(changes);

/** In a project, what is dropped or imported is copied here. */
export const openFolder = (): string | undefined => useList.getState().place.folder;
