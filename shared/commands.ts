/** What the native menu can ask the window to do. */
export const commands = {
  importFiles: { label: 'Import Files…', keys: 'CmdOrCtrl+I' },
  importFolder: { label: 'Import Folder…', keys: 'CmdOrCtrl+Shift+I' },
  watchFolder: { label: 'Watch Folder…' },
  export: { label: 'Export…', keys: 'CmdOrCtrl+E' },
  newProject: { label: 'New Project…' },
  openProject: { label: 'Open Project…', keys: 'CmdOrCtrl+Shift+O' },
  closeProject: { label: 'Close Project' },
  newLibrary: { label: 'New Library…' },
  openLibrary: { label: 'Open Library…', keys: 'CmdOrCtrl+O' },
  openLibraryFile: { label: 'Open Portable Library…' },
  undo: { label: 'Undo', keys: 'CmdOrCtrl+Z' },
  redo: { label: 'Redo', keys: 'CmdOrCtrl+Shift+Z' },
  selectAll: { label: 'Select All', keys: 'CmdOrCtrl+A' },
  find: { label: 'Find', keys: 'CmdOrCtrl+F' },
  showAssets: { label: 'Assets', keys: 'CmdOrCtrl+1' },
  showCovers: { label: 'Covers', keys: 'CmdOrCtrl+2' },
  showBudget: { label: 'Budget' },
  switchTheme: { label: 'Switch Between Dark and Light' },
  notices: { label: 'Notices…' },
  togglePause: { label: 'Pause or Resume', keys: 'CmdOrCtrl+P' },
  retryAll: { label: 'Retry All Errors', keys: 'CmdOrCtrl+R' },
  recipes: { label: 'Recipes…', keys: 'CmdOrCtrl+,' },
  storage: { label: 'Storage, Verify and Back Up…' },
  shortcuts: { label: 'Keyboard Shortcuts', keys: 'CmdOrCtrl+/' },
} as const satisfies Record<string, { label: string; keys?: string }>;

export type CommandId = keyof typeof commands;
