import { create } from 'zustand';
import type { Cost, ListedFile } from '../../shared/report/model.ts';
import { showAtlas } from '../browsing/atlases.ts';
import { browse } from '../browsing/list.ts';
import { select, setExpanded } from '../browsing/selection.ts';
import { showView } from '../ui/navigation.ts';

/** What the Budget view shows. It outlives the view, so that coming back from an asset loses no place. */
interface Scope {
  target?: string;
  /** Empty for the whole target. */
  folder: string;
  role?: ListedFile['role'];
  measure: keyof Cost;
  grouping: 'folder' | 'role';
}

export const useScope = create<Scope>(() => ({ folder: '', measure: 'gpuBytes', grouping: 'folder' }));
export const setScope = (changes: Partial<Scope>): void => useScope.setState(changes);

export function showBudgetOf(target: string): void {
  setScope({ target, folder: '', role: undefined });
  showView('budget');
}

export function within(files: ListedFile[], folder: string, role: Scope['role']): ListedFile[] {
  return files.filter((file) => (!folder || file.file.startsWith(`${folder}/`)) && (!role || file.role === role));
}

export async function openAsset(id: number): Promise<void> {
  browse({});
  await select(id);
  await setExpanded(true);
}

/** A copied file has nothing to open. */
export function openerOf({ asset, atlas }: ListedFile): (() => unknown) | undefined {
  if (atlas) return () => showAtlas({ target: useScope.getState().target!, name: atlas });
  return asset === undefined ? undefined : () => openAsset(asset);
}
