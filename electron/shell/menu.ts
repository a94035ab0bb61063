import { app, Menu, shell, type MenuItemConstructorOptions as Item } from 'electron';
import { commands, type CommandId } from '../../shared/commands.ts';
import { MAX_WORKERS } from '../../shared/limits.ts';
import { defaultWorkerCount } from '../library/library.ts';
import { isPanelOpen, showFailure } from './dialogs.ts';
import type { Host } from './host.ts';
import { tellWindow } from './ipc.ts';
import { logPath } from './log.ts';
import { showWindow } from './window.ts';

const isMac = process.platform === 'darwin';
const nativeActions: Partial<Record<CommandId, string>> = { selectAll: 'selectAll:', undo: 'undo:', redo: 'redo:' };
const separator: Item = { type: 'separator' };

function item(command: CommandId, enabled = true): Item {
  const { label, keys }: { label: string; keys?: string } = commands[command];
  const click = (): void => {
    // A file panel's own text field gets these only as native actions.
    const action = process.platform === 'darwin' && isPanelOpen() && nativeActions[command];
    if (action) return Menu.sendActionToFirstResponder(action);
    // On macOS the menu is there while the window is closed.
    showWindow();
    tellWindow({ type: 'command', command });
  };
  return { id: command, label, accelerator: keys, enabled, click };
}

function recentLibraries(host: Host): Item[] {
  const { recent, folder: current } = host.state();
  return recent.map((folder) => ({
    label: folder.replaceAll('&', '&&'),
    enabled: folder !== current,
    click: () => void host.choose({ folder, mustExist: true }).catch(showFailure),
  }));
}

function workerCounts(host: Host): Item[] {
  const usual = defaultWorkerCount();
  const counts = new Set([1, 2, 4, Math.ceil(usual / 2), usual, Math.min(MAX_WORKERS, usual * 2), host.workers]);
  return [...counts]
    .sort((a, b) => a - b)
    .map((count) => ({
      label: count === usual ? `${count} (default)` : String(count),
      type: 'radio',
      checked: count === host.workers,
      click: () => host.setWorkers(count),
    }));
}

function template(host: Host): Item[] {
  const state = host.state();
  const isProject = state.open && state.isProject;
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('importFiles'),
        item('importFolder'),
        item('watchFolder', !isProject),
        separator,
        item('export'),
        separator,
        item('newProject'),
        item('openProject'),
        item('closeProject', isProject),
        separator,
        item('newLibrary'),
        item('openLibrary'),
        item('openLibraryFile'),
        { label: 'Switch Library', submenu: recentLibraries(host) },
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    {
      label: '&Edit',
      submenu: [
        item('undo'),
        item('redo'),
        separator,
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        item('selectAll'),
        separator,
        item('find'),
      ],
    },
    {
      label: '&View',
      submenu: [
        item('showAssets'),
        item('showCovers'),
        ...(isProject ? [item('showBudget')] : []),
        item('notices'),
        item('switchTheme'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        ...(app.isPackaged ? [] : [{ role: 'toggleDevTools', accelerator: 'F12' } as const]),
      ],
    },
    {
      label: '&Library',
      submenu: [
        item('togglePause'),
        item('retryAll'),
        { label: 'Workers', submenu: workerCounts(host) },
        separator,
        item('recipes', !isProject),
        item('storage'),
        item('team'),
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    {
      role: 'help',
      submenu: [
        item('shortcuts'),
        { id: 'showLog', label: 'Show Log File', click: () => shell.showItemInFolder(logPath()) },
        ...(isMac ? [] : [{ role: 'about' } as const]),
      ],
    },
  ];
}

export function installMenu(host: Host): void {
  const install = (): void => Menu.setApplicationMenu(Menu.buildFromTemplate(template(host)));
  app.setAboutPanelOptions({ applicationName: 'Artkiln', applicationVersion: app.getVersion() });
  // Windows shows notifications only for the id that the installer registered.
  if (process.platform === 'win32') app.setAppUserModelId('app.artkiln');
  install();
  host.on('switched', install);
}
