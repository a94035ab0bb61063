// The window hot-reloads from a Vite server. A change to any other code rebuilds and restarts the app.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import watcher from '@parcel/watcher';
import electron from 'electron';
import { createServer } from 'vite';

const root = join(import.meta.dirname, '..');
const args = [root, ...process.env.ARTKILN_ELECTRON_FLAGS.split(' ').filter(Boolean), ...process.argv.slice(2)];
const cwd = process.cwd();
process.chdir(root);

const server = await (await createServer({ server: { host: '127.0.0.1' } })).listen();
const env = { ...process.env, ARTKILN_DEV_SERVER: server.resolvedUrls.local[0] };
const launch = () =>
  spawn(electron, args, { cwd, env, stdio: 'inherit' }).on('exit', (status) => process.exit(status ?? 0));
let app = launch();

async function restart() {
  if (
    spawnSync('node', ['node_modules/vite/bin/vite.js', 'build', '--logLevel', 'warn'], { stdio: 'inherit' }).status !==
    0
  )
    return;
  app.removeAllListeners('exit').kill();
  await once(app, 'exit');
  app = launch();
}

let timer;
let restarted = Promise.resolve();
function restartSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => (restarted = restarted.then(restart)), 200);
}
for (const folder of ['electron', 'shared']) await watcher.subscribe(folder, restartSoon);
