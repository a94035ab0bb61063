import { messageOf } from '../../shared/errors.ts';
import type { RequestName } from '../../shared/ipc.ts';
import { importPasted, reportImport } from '../assets/importing.ts';
import { toast } from '../ui/notices.ts';
import { queryClient } from './api.ts';
import { isTyping, runCommand, runEditingKey } from './commands.ts';

/** Pushed with the event, changed only by a switch of library, or too costly to ask for several times a second. */
const NOT_REFRESHED: RequestName[] = ['activity', 'libraryState', 'storageReport', 'recipeImpact', 'guessFocus'];

export function listenToApp(): void {
  window.artkiln.listen((event) => {
    if (event.type === 'changed') {
      queryClient.setQueryData(['activity'], event.activity);
      void queryClient.invalidateQueries({
        predicate: ({ queryKey }) => !NOT_REFRESHED.includes(queryKey[0] as RequestName),
      });
    }
    // Ids mean nothing in another library, so nothing in memory is worth keeping.
    if (event.type === 'libraryChanged') location.reload();
    if (event.type === 'command') runCommand(event.command);
    if (event.type === 'imported') reportImport(event.summary, event.subject);
  });

  // Actions are fired without waiting, and every one that fails says so here.
  window.addEventListener('unhandledrejection', (event) => toast({ text: messageOf(event.reason), isProblem: true }));

  // Whatever happened to a watched folder happened while the user was in another program.
  window.addEventListener('focus', () => void queryClient.invalidateQueries({ queryKey: ['watchedFolders'] }));
  window.addEventListener('keydown', runEditingKey);
  window.addEventListener('paste', ({ clipboardData }) => {
    if (!isTyping() && clipboardData?.files.length) void importPasted([...clipboardData.files]);
  });
}
