import { join } from 'node:path';
import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { log } from './log.ts';
import { pageUrl } from './page.ts';
import { readPreferences, savePreferences } from './preferences.ts';

export function currentWindow(): BrowserWindow | undefined {
  return BrowserWindow.getAllWindows()[0];
}

/** The screen that it was last on may have been unplugged. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  return (
    bounds.x < area.x + area.width &&
    bounds.x + bounds.width > area.x &&
    bounds.y >= area.y - 16 &&
    bounds.y < area.y + area.height
  );
}

function createWindow(): void {
  const { bounds, maximized, theme = 'system' } = readPreferences();
  nativeTheme.themeSource = theme;
  const { workAreaSize } = screen.getPrimaryDisplay();
  const usualSize = { width: Math.min(1440, workAreaSize.width), height: Math.min(900, workAreaSize.height) };
  const window = new BrowserWindow({
    ...(bounds && isOnScreen(bounds) ? bounds : usualSize),
    minWidth: 1024,
    minHeight: 640,
    title: 'Artkiln',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1b1b' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => savePreferences({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    log.error(`The window's process ended: ${reason}`);
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  void window.loadURL(pageUrl);
}

export function showWindow(): void {
  const window = currentWindow();
  if (!window) return createWindow();
  if (window.isMinimized()) window.restore();
  window.focus();
}
