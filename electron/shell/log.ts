import { join } from 'node:path';
import { app } from 'electron';
import log from 'electron-log/node';
import { MiB } from '../../shared/numbers.ts';

export { log };

export const logPath = (): string => join(app.getPath('logs'), 'artkiln.log');

/** At its size limit the file becomes artkiln.old.log, and a new one begins. */
export function startLog(): void {
  log.transports.file.resolvePathFn = logPath;
  log.transports.file.maxSize = 2 * MiB;
  log.transports.console.level = 'error';
  process.on('unhandledRejection', (error) => log.error(error));
  process.on('uncaughtExceptionMonitor', (error) => log.error(error));
  log.info(`Artkiln ${app.getVersion()} on Electron ${process.versions.electron}, ${process.platform} ${process.arch}`);
}
