import prettyBytes from 'pretty-bytes';
import type { ArgsOf } from '../../shared/ipc.ts';
import type { Asset } from '../../shared/model.ts';
import { roleLabels, roles } from '../../shared/roles.ts';
import { counted } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { openDialog } from '../app/navigation.ts';
import { previewAsCover } from '../covers/editor.ts';
import { showMenu, type MenuItem } from '../ui/menu.ts';
import { confirm, dismiss, toast } from '../ui/notices.ts';
import { clearSelection, selectedIds, selectIndex, useBrowser } from './browser.ts';

/** What can still be undone, oldest first, each with its toast. */
const trashings = new Map<number[], number>();

async function gamesUsing(ids: number[]): Promise<string> {
  return new Intl.ListFormat('en').format((await call('gamesUsing', ids)).map((title) => `“${title}”`));
}

/** The selection moves on to whatever takes the place of what has left the list. */
async function moveOut(ids: number[], trashed: boolean): Promise<void> {
  const { cursor, anchor } = useBrowser.getState();
  await call('setTrashed', ids, trashed);
  if (!cursor || !(await selectIndex(Math.min(anchor, cursor.index)))) clearSelection();
}

export async function trash(ids: number[]): Promise<void> {
  const games = await gamesUsing(ids);
  const text = `The covers of ${games} use this art. They cannot be exported until it is put back or replaced.`;
  if (ids.length === 0 || (games && !(await confirm({ title: 'This art is in use', text, verb: 'Move to trash' }))))
    return;
  await moveOut(ids, true);
  const notice = toast({
    text: `${counted(ids.length, 'asset')} moved to the trash`,
    action: { label: 'Undo', run: () => undoTrash(ids) },
  });
  trashings.set(ids, notice);
}

export async function undoTrash(ids = [...trashings.keys()].at(-1)): Promise<void> {
  if (!ids || !trashings.has(ids)) return;
  dismiss(trashings.get(ids)!);
  trashings.delete(ids);
  await call('setTrashed', ids, false);
}

export const putBack = (ids: number[]): Promise<void> => moveOut(ids, false);

export async function emptyTrash(): Promise<void> {
  const ids = await call('assetIds', { shelf: 'trash' }, 0, undefined);
  const games = await gamesUsing(ids);
  const text = `${counted(ids.length, 'asset')} will be deleted from the library for good, with every revision. Your source files are not touched.`;
  if (
    !(await confirm({
      title: 'Empty the trash?',
      text: games ? `${text} The covers of ${games} use some of this art.` : text,
      verb: 'Empty trash',
    }))
  )
    return;
  clearSelection();
  toast({ text: `Trash emptied: ${prettyBytes(await call('emptyTrash'))} freed` });
}

export async function retry(...[which]: ArgsOf<'retry'>): Promise<void> {
  const count = await call('retry', which);
  toast({ text: count > 0 ? `Retrying ${counted(count, 'asset')}` : 'There are no errors to retry' });
}

export function showAssetMenu(asset: Asset): Promise<void> {
  const ids = selectedIds();
  if (asset.trashed) return showMenu([{ label: 'Put Back', run: () => putBack(ids) }]);
  const isOne = ids.length === 1;
  const roleItems = roles.map((role): MenuItem => ({
    label: `Treat as ${roleLabels[role]}`,
    checked: isOne && asset.role === role,
    run: () => call('setRole', ids, role),
  }));
  return showMenu([
    { label: 'Preview as Cover', enabled: isOne && !asset.error, run: () => previewAsCover(asset) },
    { label: 'Export…', run: () => openDialog('export') },
    { label: 'Show Source File', enabled: isOne, run: () => call('reveal', asset.id, null) },
    null,
    ...roleItems,
    { label: 'Detect Role', run: () => call('setRole', ids, null) },
    null,
    { label: 'Retry', enabled: !isOne || !!asset.error, run: () => retry({ ids }) },
    { label: 'Replace Source…', enabled: isOne, run: () => call('replaceSource', asset.id) },
    null,
    { label: 'Move to Trash', run: () => trash(ids) },
  ]);
}
