import { messageOf } from '../../shared/errors.ts';
import { openFolder } from '../browsing/list.ts';
import { highlighted, useSelection } from '../browsing/selection.ts';
import { queryClient } from '../ipc/api.ts';
import { importPasted, reportImport } from '../ipc/importing.ts';
import { refresh } from '../ipc/refresh.ts';
import { toast } from '../ui/notices.ts';
import { isTyping, runCommand, runEditingKey } from './commands.ts';

export function logFailure(error: unknown, where = ''): void {
  console.error(error);
  void window.artkiln.request('logError', [`${error instanceof Error ? error.stack : String(error)}${where}`]);
}

export function listenToApp(): void {
  window.artkiln.listen((event) => {
    if (event.type === 'changed') {
      queryClient.setQueryData(['activity'], event.activity);
      const { changes } = event;
      // Whatever has left the list leaves the selection. If the list cannot be read, its pane says so.
      if (!changes || changes.assets.some((id) => useSelection.getState().selected.has(id)))
        highlighted().catch(() => {});
      refresh(changes);
    }
    // Ids mean nothing in another library, so nothing in memory is worth keeping.
    if (event.type === 'libraryChanged') location.reload();
    if (event.type === 'command') runCommand(event.command);
    if (event.type === 'problem') toast({ text: event.text, isProblem: true });
    if (event.type === 'imported') reportImport(event.summary, event.subject);
  });

  window.addEventListener('error', ({ error, message }) => logFailure(error ?? message));
  // Actions are fired without waiting, and every one that fails says so here.
  window.addEventListener('unhandledrejection', (event) => toast({ text: messageOf(event.reason), isProblem: true }));

  // Whatever happened to a watched folder happened while the user was in another program.
  window.addEventListener('focus', () => void queryClient.invalidateQueries({ queryKey: ['watchedFolders'] }));
  window.addEventListener('keydown', runEditingKey);
  window.addEventListener('paste', ({ clipboardData }) => {
    if (!isTyping() && clipboardData?.files.length) void importPasted([...clipboardData.files], openFolder());
  });
}
