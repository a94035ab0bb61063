import { create } from 'zustand';
import { atlasNameFor } from '../../shared/atlas/model.ts';
import { globFor } from '../../shared/project/literal-glob.ts';
import { call } from '../ipc/api.ts';
import { browse, useList } from './list.ts';
import { editProject } from './project-edits.ts';
import { clearSelection, selectAndReveal } from './selection.ts';

export interface AtlasChoice {
  target: string;
  name: string;
}

/** The atlas that is shown in place of the list, until any list is opened. */
export const useOpenAtlas = create<{ open: AtlasChoice | null }>(() => ({ open: null }));
export const closeAtlas = (): void => useOpenAtlas.setState({ open: null });
useList.subscribe(closeAtlas);

export function showAtlas(open: AtlasChoice): void {
  browse({});
  clearSelection();
  useOpenAtlas.setState({ open });
}

/** Opens its folder, with it selected. */
export async function showSprite(id: number): Promise<void> {
  const [asset] = await call('assets', [id]);
  if (!asset) return;
  browse(asset.folder ? { folder: asset.folder } : {});
  await selectAndReveal(id);
}

export function packAsAtlas(folder: string): Promise<void> {
  const changes = { atlas: atlasNameFor(folder) };
  return editProject(async () => ({
    text: `Packed ${folder} as an atlas`,
    edits: [{ kind: 'rule', match: [`${globFor(folder)}/**`], target: null, changes }],
  }));
}
