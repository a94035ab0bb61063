import type { CommandId } from '../../shared/commands.ts';
import { retry } from '../browsing/actions.ts';
import { closeAtlas, useOpenAtlas } from '../browsing/atlases.ts';
import { openFolder } from '../browsing/list.ts';
import { selectAll, useSelection } from '../browsing/selection.ts';
import { redo, undo } from '../browsing/undo.ts';
import { redoCoverEdit, undoCoverEdit } from '../covers/editor.ts';
import { call, isProject } from '../ipc/api.ts';
import { importChosen } from '../ipc/importing.ts';
import { openDialog, showView, useNavigation } from '../ui/navigation.ts';
import { toast } from '../ui/notices.ts';
import { switchTheme } from './theme.ts';

export function isTyping(): boolean {
  return !!document.activeElement?.matches('input:is([type=text], [type=search], [type=number], [type=password])');
}

const inCovers = (): boolean => useNavigation.getState().view === 'covers';

/** In a text field, an editing command is the field's own. */
function editing(textCommand: string, otherwise: () => unknown): () => unknown {
  return () => (isTyping() ? document.execCommand(textCommand) : document.querySelector('dialog[open]') || otherwise());
}

const actions: Record<CommandId, () => unknown> = {
  importFiles: () => importChosen('files', openFolder()),
  importFolder: () => importChosen('folder', openFolder()),
  watchFolder: () => call('watchChosen'),
  export: () =>
    inCovers()
      ? document.getElementById('export-covers')?.click()
      : isProject()
        ? toast({ text: 'A project needs no export: its targets are kept up to date.' })
        : openDialog('export'),
  newProject: () => openDialog('newProject'),
  openProject: () => call('openProject'),
  closeProject: () => call('closeProject'),
  newLibrary: () => openDialog('newLibrary'),
  openLibrary: () => call('chooseLibrary', 'open'),
  openLibraryFile: () => call('chooseLibrary', 'openFile'),
  undo: editing('undo', () => (inCovers() ? undoCoverEdit() : undo())),
  redo: editing('redo', () => (inCovers() ? redoCoverEdit() : redo())),
  selectAll: editing(
    'selectAll',
    () => useNavigation.getState().view !== 'assets' || useOpenAtlas.getState().open || selectAll(),
  ),
  find() {
    closeAtlas();
    showView('assets');
    useSelection.setState({ isExpanded: false });
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>('#search')?.select());
  },
  showAssets: () => showView('assets'),
  showCovers: () => showView('covers'),
  showBudget: () => isProject() && showView('budget'),
  switchTheme,
  notices: () => openDialog('notices'),
  togglePause: async () => call('setPaused', !(await call('activity')).paused),
  retryAll: () => retry({}),
  recipes: () => openDialog('recipes'),
  storage: () => openDialog('storage'),
  team: () => openDialog('team'),
  shortcuts: () => openDialog('shortcuts'),
};

export function runCommand(command: CommandId): void {
  actions[command]();
}

/** The menu has these too. Taken here first, they also work where a system hides or delays the menu. */
export function runEditingKey(event: KeyboardEvent): void {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && !isTyping() && event.key.toLowerCase();
  const command = key === 'a' ? 'selectAll' : key === 'z' ? (event.shiftKey ? 'redo' : 'undo') : null;
  if (!command) return;
  event.preventDefault();
  runCommand(command);
}
