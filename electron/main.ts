import { app } from 'electron';
import { parseLaunch, type Launch } from './shell/arguments.ts';
import { clearCopies } from './shell/copies.ts';
import { showFailure } from './shell/dialogs.ts';
import { createHandlers } from './shell/handlers.ts';
import { Host } from './shell/host.ts';
import { serveRequests } from './shell/ipc.ts';
import { lockDownEarly, lockDownSession } from './shell/lockdown.ts';
import { startLog } from './shell/log.ts';
import { installMenu } from './shell/menu.ts';
import { registerScheme, serveScheme } from './shell/protocol.ts';
import { runCli } from './shell/run-cli.ts';
import { TeamHost } from './shell/team-host.ts';
import { showWindow } from './shell/window.ts';

function runApp(launch: Launch): void {
  startLog();
  lockDownEarly();
  registerScheme();
  const host = new Host(launch.workers);
  const teamHost = new TeamHost(host);
  // The library opens, and its backlog starts, while Chromium is still starting. A team comes first, as it may have the results.
  const opened = teamHost.resume(launch.team).then(() => host.openFirst(launch.library));
  const ready = app.whenReady().then(async () => {
    lockDownSession();
    serveScheme(host);
    serveRequests({ ...createHandlers(host), ...teamHost.handlers }, () => host.opening());
    void clearCopies();
    await opened;
    installMenu(host);
    showWindow();
  });

  async function accept({ library, paths }: Partial<Launch>, after = ready): Promise<void> {
    await after;
    if (library) await host.open({ folder: library, mustExist: false });
    if (paths?.length) await host.importFromOutside(paths);
  }
  const comeForward = (handed: Partial<Launch>): void => void accept(handed, ready.then(showWindow)).catch(showFailure);

  // If the library did not open, the window is already saying why.
  accept({ paths: launch.paths }, opened).catch((error: unknown) => host.state().open && showFailure(error));
  app.on('second-instance', (_event, _argv, _folder, handed) => comeForward(handed as Launch));
  app.on('activate', () => comeForward({}));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    comeForward({ paths: [path] });
  });
  // On macOS an app outlives its window, and keeps working.
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.all([teamHost.close(), host.close()]).finally(() => app.exit());
  });
}

const launch = parseLaunch();
if (process.platform === 'linux' && process.argv.includes('--cli')) runCli();
else if (app.requestSingleInstanceLock(launch)) runApp(launch);
else app.quit();
