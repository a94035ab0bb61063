import { join } from 'node:path';

/** `<app> --cli …` turns into the artkiln command. For the AppImage, which is one file with no scripts beside it. */
export function runCli(): void {
  const args = process.argv.slice(process.argv.indexOf('--cli') + 1);
  const command = [process.execPath, join(import.meta.dirname, 'artkiln.js'), ...args];
  process.execve!(process.execPath, command, { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_NO_WARNINGS: '1' });
}
