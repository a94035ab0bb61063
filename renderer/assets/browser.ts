import { useMemo } from 'react';
import { create } from 'zustand';
import type { AssetQuery } from '../../shared/model.ts';
import type { Role } from '../../shared/roles.ts';
import { call } from '../app/api.ts';
import { useLooks } from '../app/looks.ts';
import { showView } from '../app/navigation.ts';

type Place = Pick<AssetQuery, 'shelf' | 'folder' | 'cause'>;

export interface Spot {
  id: number;
  index: number;
}

interface Browser {
  place: Place;
  search: string;
  role: Role | undefined;
  selected: ReadonlySet<number>;
  /** The asset in the inspector, and where the arrow keys start from. */
  cursor: Spot | null;
  /** Where a Shift selection starts from. */
  anchor: number;
  isExpanded: boolean;
}

const nothingSelected = { selected: new Set<number>(), cursor: null, anchor: 0, isExpanded: false };

export const useBrowser = create<Browser>(() => ({ place: {}, search: '', role: undefined, ...nothingSelected }));

function currentQuery(): AssetQuery {
  const { place, search, role } = useBrowser.getState();
  return { ...place, search, role, sort: useLooks.getState().sort };
}

export function useAssetQuery(): AssetQuery {
  const { place, search, role } = useBrowser();
  const sort = useLooks((looks) => looks.sort);
  return useMemo(() => ({ ...place, search, role, sort }), [place, search, role, sort]);
}

/** Opens a whole list: no filter is left over to make it disagree with the count that was clicked. */
export function browse(place: Place): void {
  useBrowser.setState({ place, search: '', role: undefined, ...nothingSelected });
  showView('assets');
}

/** The selection goes too, so that an action can never reach an asset that is out of sight. */
export function filter(changes: Partial<Pick<Browser, 'search' | 'role' | 'place'>>): void {
  useBrowser.setState({ ...changes, ...nothingSelected });
}

export function clearSelection(): void {
  useBrowser.setState(nothingSelected);
}

export async function select(spot: Spot, how: 'only' | 'toggle' | 'range' = 'only'): Promise<void> {
  const { selected, anchor } = useBrowser.getState();
  if (how === 'range') {
    useBrowser.setState({ cursor: spot });
    const ids = await call('assetIds', currentQuery(), Math.min(anchor, spot.index), Math.abs(anchor - spot.index) + 1);
    useBrowser.setState({ selected: new Set(ids) });
  } else {
    const one = new Set([spot.id]);
    useBrowser.setState({
      cursor: spot,
      anchor: spot.index,
      selected: how === 'only' ? one : selected.symmetricDifference(one),
    });
  }
  await call('hurry', [...useBrowser.getState().selected].slice(0, 64));
}

export async function selectIndex(index: number, how?: 'only' | 'range'): Promise<boolean> {
  const [id] = await call('assetIds', currentQuery(), index, 1);
  if (id !== undefined) await select({ id, index }, how);
  return id !== undefined;
}

export async function selectAll(): Promise<void> {
  const ids = await call('assetIds', currentQuery(), 0, undefined);
  useBrowser.setState(({ cursor }) => ({
    selected: new Set(ids),
    cursor: cursor ?? (ids[0] ? { id: ids[0], index: 0 } : null),
  }));
}

export const selectedIds = (): number[] => [...useBrowser.getState().selected];

export function setExpanded(isExpanded: boolean): void {
  useBrowser.setState({ isExpanded });
  if (!isExpanded) requestAnimationFrame(() => document.getElementById('asset-grid')?.focus());
}
