import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** `<app> --cli …` is the artkiln command. An AppImage needs this: it is one file, with no scripts beside it. */
export function runCli(): never {
  const args = process.argv.slice(process.argv.indexOf('--cli') + 1);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'artkiln.js'), ...args], {
    env,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
