import type { CommandId } from '../../shared/commands.ts';
import { retry, undoTrash } from '../assets/actions.ts';
import { selectAll, useBrowser } from '../assets/browser.ts';
import { importChosen } from '../assets/importing.ts';
import { redoCoverEdit, undoCoverEdit } from '../covers/editor.ts';
import { call } from './api.ts';
import { openDialog, showView, useNavigation } from './navigation.ts';

export function isTyping(): boolean {
  return !!document.activeElement?.matches('input:is([type=text], [type=search], [type=number])');
}

const inCovers = (): boolean => useNavigation.getState().view === 'covers';

/** In a text field, an editing command is the field's own. */
function editing(textCommand: string, otherwise: () => unknown): () => unknown {
  return () => (isTyping() ? document.execCommand(textCommand) : document.querySelector('dialog[open]') || otherwise());
}

const actions: Record<CommandId, () => unknown> = {
  importFiles: () => importChosen('files'),
  importFolder: () => importChosen('folder'),
  watchFolder: () => call('watchChosen'),
  export: () => (inCovers() ? document.getElementById('export-covers')?.click() : openDialog('export')),
  newLibrary: () => openDialog('newLibrary'),
  openLibrary: () => call('chooseLibrary', 'open'),
  undo: editing('undo', () => (inCovers() ? undoCoverEdit() : undoTrash())),
  redo: editing('redo', () => inCovers() && redoCoverEdit()),
  selectAll: editing('selectAll', () => inCovers() || selectAll()),
  find() {
    showView('assets');
    useBrowser.setState({ isExpanded: false });
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>('#search')?.select());
  },
  showAssets: () => showView('assets'),
  showCovers: () => showView('covers'),
  togglePause: async () => call('setPaused', !(await call('activity')).paused),
  retryAll: () => retry({}),
  recipes: () => openDialog('recipes'),
  storage: () => openDialog('storage'),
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
