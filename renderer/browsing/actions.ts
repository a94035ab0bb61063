import prettyBytes from 'pretty-bytes';
import type { Asset, AssetQuery } from '../../shared/model.ts';
import { roleLabels, roles, type Role } from '../../shared/roles.ts';
import { counted, someNames } from '../../shared/words.ts';
import { previewAsCover } from '../covers/editor.ts';
import { call, isProject } from '../ipc/api.ts';
import { showMenu, type MenuItem } from '../ipc/menu.ts';
import { openDialog } from '../ui/navigation.ts';
import { confirm, toast } from '../ui/notices.ts';
import { useList } from './list.ts';
import { editProject, globsOf } from './project-edits.ts';
import { highlighted, leaveList } from './selection.ts';
import { undoable, type Change } from './undo.ts';

// Commands on assets. None is told which: each takes what is highlighted at that moment.

const isInTrash = (): boolean => useList.getState().place.shelf === 'trash';

async function gamesUsing(ids: number[]): Promise<string> {
  return new Intl.ListFormat('en').format((await call('gamesUsing', ids)).map((title) => `“${title}”`));
}

async function mayTrash(ids: number[]): Promise<boolean> {
  const games = await gamesUsing(ids);
  const text = `The covers of ${games} use this art. They cannot be exported until it is put back or replaced.`;
  return !games || confirm({ title: 'This art is in use', text, verb: 'Move to trash' });
}

async function moveOut(trashed: boolean): Promise<Change | null> {
  const ids = await leaveList(async (chosen) => {
    if (trashed === isInTrash() || (trashed && !(await mayTrash(chosen)))) return false;
    await call('setTrashed', chosen, trashed);
    return true;
  });
  if (ids.length === 0) return null;
  const redo = (): Promise<void> => call('setTrashed', ids, trashed);
  const text = `${counted(ids.length, 'asset')} ${trashed ? 'moved to the trash' : 'put back'}`;
  return { text, redo, undo: () => call('setTrashed', ids, !trashed) };
}

/** What a project holds is said by its folder and its settings, so it has no trash. */
function leaveOut(): Promise<void> {
  return editProject(async () => {
    const match = await globsOf(await highlighted());
    const text = `${counted(match.length, 'asset')} left out of the project. No source was deleted`;
    return { text, edits: match.length > 0 ? [{ kind: 'ignore', match }] : [] };
  });
}

export const trash = (): Promise<void> => (isProject() ? leaveOut() : undoable(() => moveOut(true)));
export const putBack = (): Promise<void> => undoable(() => moveOut(false));

/** Null goes back to detection. */
export function setRole(role: Role | null): Promise<void> {
  const textFor = (count: number): string =>
    `${counted(count, 'asset')} set to ${role ? roleLabels[role] : 'the detected role'}`;
  if (isProject())
    return editProject(async () => {
      const match = await globsOf(await highlighted());
      return {
        text: textFor(match.length),
        edits: match.length > 0 ? [{ kind: 'rule', match, target: null, changes: { role } }] : [],
      };
    });
  return undoable(async () => {
    const ids = await highlighted();
    const before = await call('setRole', ids, role);
    if (before.length === 0) return null;
    return {
      text: textFor(ids.length),
      redo: () => call('setRole', ids, role),
      undo: () => Promise.all(before.map((group) => call('setRole', group.ids, group.role))),
    };
  });
}

/** Deletes the very assets that the question counted, whatever reaches the trash meanwhile. */
export async function emptyTrash(): Promise<void> {
  const ids = await call('assetIds', { shelf: 'trash' }, 0, undefined);
  const games = await gamesUsing(ids);
  const text = [
    `${counted(ids.length, 'asset')} will be deleted from the library for good, with every revision.`,
    'Your source files are not touched.',
    games && `The covers of ${games} use some of this art.`,
  ].join(' ');
  if (await confirm({ title: 'Empty the trash?', text, verb: 'Empty trash' }))
    toast({ text: `Trash emptied: ${prettyBytes(await call('emptyTrash', ids))} freed` });
}

/** The errors in a list or, by default, in the selection. */
export async function retry(list?: AssetQuery): Promise<void> {
  const ids = await call('retry', list ?? (await highlighted()));
  if (ids.length === 0) return void toast({ text: 'There are no errors to retry' });
  const notice = toast({ text: `Retrying ${counted(ids.length, 'asset')}` });
  const errors = await call('settle', ids);
  const again =
    errors.length > 0 ? `${errors.length} failed again (${someNames(errors.map(({ name }) => name))})` : 'none failed';
  toast({ text: `Retried ${counted(ids.length, 'asset')}: ${again}`, isProblem: errors.length > 0 }, notice);
}

async function onlyAsset(): Promise<Asset | undefined> {
  const ids = await highlighted();
  return ids.length === 1 ? (await call('assets', ids))[0] : undefined;
}

export async function replaceSource(): Promise<void> {
  const asset = await onlyAsset();
  if (asset) await call('replaceSource', asset.id);
}

export async function showAsCover(): Promise<void> {
  const asset = await onlyAsset();
  if (asset && !asset.trashed) await previewAsCover(asset);
}

export async function showSelectionMenu(): Promise<void> {
  const ids = await highlighted();
  if (ids.length === 0) return;
  if (isInTrash()) return showMenu([{ label: 'Put Back', run: putBack }]);
  const [only, totals] = await Promise.all([onlyAsset(), call('totals', ids)]);
  const roleItems = roles.map((role): MenuItem => ({
    label: `Treat as ${roleLabels[role]}`,
    checked: only?.role === role,
    run: () => setRole(role),
  }));
  return showMenu([
    { label: 'Preview as Cover', enabled: !!only && !only.error, run: showAsCover },
    isProject()
      ? { label: 'Settings…', run: () => openDialog('rule') }
      : { label: 'Export…', run: () => openDialog('export') },
    { label: 'Show Source File', enabled: !!only, run: () => call('reveal', only!.id, null) },
    null,
    ...roleItems,
    { label: 'Detect Role', run: () => setRole(null) },
    null,
    { label: 'Retry', enabled: totals.error > 0, run: () => retry() },
    { label: 'Replace Source…', enabled: !!only && !isProject(), run: replaceSource },
    null,
    { label: isProject() ? 'Leave Out of the Project' : 'Move to Trash', run: trash },
  ]);
}
