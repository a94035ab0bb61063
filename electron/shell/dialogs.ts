import { dirname } from 'node:path';
import { app, dialog, Menu, type OpenDialogOptions } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { readableExtensions } from '../../shared/formats.ts';
import type { ArgsOf } from '../../shared/ipc.ts';
import { someNames } from '../../shared/words.ts';
import { readPreferences, savePreferences } from './preferences.ts';
import { currentWindow } from './window.ts';

let panelsOpen = 0;
export const isPanelOpen = (): boolean => panelsOpen > 0;

async function ask(options: OpenDialogOptions): Promise<string[]> {
  // Left to itself, Electron starts in Downloads every time.
  const defaultPath = options.defaultPath ?? readPreferences().lastFolder;
  panelsOpen++;
  const { filePaths } = await dialog
    .showOpenDialog(currentWindow()!, { ...options, defaultPath })
    .finally(() => panelsOpen--);
  if (filePaths[0]) savePreferences({ lastFolder: dirname(filePaths[0]) });
  return filePaths;
}

/** For what the page did not ask for, and so cannot report. */
export function showFailure(error: unknown): void {
  dialog.showErrorBox('Artkiln', messageOf(error));
}

export async function askAboutOverwriting(names: string[]): Promise<'keep-both' | 'replace' | 'cancel'> {
  // Files that are named at launch arrive before any dialog can be shown.
  await app.whenReady();
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: `The project already has ${names.length === 1 ? 'a file' : 'files'} by that name.`,
    detail: someNames(names),
    buttons: ['Keep Both', 'Replace', 'Cancel'],
    cancelId: 2,
  });
  return (['keep-both', 'replace', 'cancel'] as const)[response]!;
}

export function askForImages(title: string, { several }: { several: boolean }): Promise<string[]> {
  // GTK matches extensions by case.
  const extensions = readableExtensions.flatMap((extension) => [extension, extension.toUpperCase()]);
  const filters = [
    { name: 'Images', extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  return ask({ title, filters, properties: several ? ['openFile', 'multiSelections'] : ['openFile'] });
}

export async function askForLibraryFile(): Promise<string | undefined> {
  const filters = [
    { name: 'Artkiln libraries', extensions: ['db'] },
    { name: 'All files', extensions: ['*'] },
  ];
  return (await ask({ title: 'Choose a portable library', filters, properties: ['openFile'] }))[0];
}

/** macOS shows `message` where the others show `title`. */
export async function askForFolder(
  title: string,
  buttonLabel: string,
  defaultPath?: string,
): Promise<string | undefined> {
  return (
    await ask({ title, message: title, buttonLabel, defaultPath, properties: ['openDirectory', 'createDirectory'] })
  )[0];
}

export function showContextMenu(...[items]: ArgsOf<'contextMenu'>): Promise<number | null> {
  return new Promise((resolve) => {
    const template = items.map((item, index) =>
      item
        ? // An ampersand would mark a mnemonic.
          {
            ...item,
            label: item.label.replaceAll('&', '&&'),
            type: item.checked === undefined ? ('normal' as const) : ('checkbox' as const),
            click: () => resolve(index),
          }
        : { type: 'separator' as const },
    );
    // Some systems report the closing before the click.
    Menu.buildFromTemplate(template).popup({
      window: currentWindow(),
      callback: () => setTimeout(() => resolve(null), 200),
    });
  });
}
