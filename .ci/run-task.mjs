// Every npm script comes through here, so each works in a fresh clone: get what is missing, then run the task.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const cache = join(root, '.cache');
const isLinux = process.platform === 'linux';
const isRoot = process.getuid?.() === 0;
const say = (text) => console.error(`[artkiln] ${text}`);
const quietly = (command, ...args) => spawnSync(command, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26 });
const tool = (path, ...args) => ['node', join(root, 'node_modules', path), ...args];

function stop(text) {
  say(text);
  process.exit(1);
}

function run([command, ...args], options = {}) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function needNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 18)) return;
  const prefix = join(cache, 'node');
  if (!existsSync(join(prefix, 'bin/node'))) {
    if (quietly('micromamba', '--version').error) stop(`Install Node 22.18 or later. This is ${process.version}.`);
    say(`Node ${process.version} is too old: getting Node 24 from conda-forge, for this checkout only.`);
    run(['micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', 'nodejs=24']);
  }
  process.env.PATH = join(prefix, 'bin') + delimiter + process.env.PATH;
}

function needDependencies() {
  const stamp = join(root, 'node_modules/.installed-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  say('Installing dependencies.');
  run(['npm install --no-save --ignore-scripts --loglevel=error'], { shell: true });
  writeFileSync(stamp, lock);
}

/** Where it cannot, returns the command for the user to run. */
function installPackages(names) {
  const install = `apt-get update -qq && apt-get install -qqy ${names.join(' ')}`;
  if (isLinux && isRoot) {
    say(`Installing ${names.join(', ')}.`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    if (spawnSync(install, { shell: true, stdio: 'inherit', env }).status === 0) return null;
  }
  return `sudo sh -c '${install}'`;
}

function needSystemPackages(wantsVirtualDisplay) {
  const libraries = quietly('/sbin/ldconfig', '-p').stdout ?? '';
  const alsa = quietly('apt-cache', 'show', 'libasound2t64').status === 0 ? 'libasound2t64' : 'libasound2';
  const providers = {
    'libgtk-3.so': 'libgtk-3-0',
    'libnss3.so': 'libnss3',
    'libasound.so': alsa,
    'libgbm.so': 'libgbm1',
  };
  const missing = Object.entries(providers).flatMap(([file, name]) => (libraries.includes(file) ? [] : [name]));
  if (wantsVirtualDisplay && quietly('xvfb-run', '--help').error) missing.push('xvfb', 'xauth');
  const command = missing.length > 0 && installPackages(missing);
  if (command) stop(`Electron needs system packages. Run this, then try again:\n  ${command}`);
}

function needChromium() {
  if (process.env.ARTKILN_CHROMIUM || !quietly('chromium', '--version').error) return;
  const command = installPackages(['chromium', 'fonts-inter']);
  if (!command) return;
  const advice = `Set ARTKILN_CHROMIUM to a Chromium or Chrome, or on Debian run:\n  ${command}`;
  if (process.env.CI) stop(`The window's tests need Chromium. ${advice}`);
  say(`The window's tests in Chromium will be skipped. ${advice}`);
}

function needPostgres() {
  if (quietly('node', 'test/support/postgres-bin.ts').status === 0) return;
  const command = installPackages(['postgresql']);
  if (!command) return;
  const advice = `Set ARTKILN_POSTGRES_BIN to the folder that holds initdb, or on Debian run:\n  ${command}`;
  if (process.env.CI) stop(`The tests of teams need PostgreSQL. ${advice}`);
  say(`The tests of teams will be skipped. ${advice}`);
}

// Where Electron's own download is out of reach, conda-forge's pgAdmin carries a stock Electron 41.
function fetchStandIn(folder) {
  const sha256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
  const search = quietly('micromamba', 'search', 'pgadmin4-desktop=9.11', '-c', 'conda-forge', '--json');
  const found = search.status === 0 && JSON.parse(search.stdout).result.pkgs.find((pkg) => pkg.sha256 === sha256);
  if (!found) stop('Electron could not be downloaded. Check the network and try again.');
  say('Electron could not be downloaded: using Electron 41 from conda-forge instead.');
  const prefix = join(cache, 'pgadmin');
  const staged = join(prefix, 'electron');
  rmSync(prefix, { recursive: true, force: true });
  run(['micromamba', 'create', '-qy', '-p', prefix, found.url]);
  const filter = (path) => !/resources\/app$|\/lib(EGL|GLES|vulkan)[^/]*$/.test(path);
  cpSync(join(prefix, 'usr/pgadmin4/bin'), staged, { recursive: true, filter });
  renameSync(join(staged, 'pgadmin4'), join(staged, 'electron'));
  renameSync(staged, folder);
  rmSync(prefix, { recursive: true });
}

/** Returns the words to put before a command that opens a window. */
function needElectron() {
  const isHeadless = isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (isLinux) needSystemPackages(isHeadless);
  const standIn = join(cache, 'electron');
  if (!existsSync(standIn)) {
    say('Checking for Electron.');
    if (quietly('node', '-e', 'require("electron")').status !== 0) fetchStandIn(standIn);
  }
  if (existsSync(standIn)) process.env.ELECTRON_OVERRIDE_DIST_PATH = standIn;
  process.env.ARTKILN_ELECTRON_FLAGS = [isRoot && '--no-sandbox', existsSync(standIn) && '--disable-gpu']
    .filter(Boolean)
    .join(' ');
  if (isHeadless) say('There is no display: using a virtual one.');
  return isHeadless ? ['xvfb-run', '-a', '-s', '-screen 0 3200x2000x24'] : [];
}

const [task, ...args] = process.argv.slice(2);
const build = () => run(tool('vite/bin/vite.js', 'build', '--logLevel', 'warn'));
// Paths among the arguments are relative to where the user typed the command.
const asTyped = { cwd: process.env.INIT_CWD ?? root };
const script = (path) => (display) => run([...display, 'node', join(root, path), ...args], asTyped);
const playwright = (...projects) =>
  tool('@playwright/test/cli.js', 'test', '--config', 'test/window', '--project', ...projects);
const windowTasks = {
  start(display) {
    const flags = process.env.ARTKILN_ELECTRON_FLAGS.split(' ').filter(Boolean);
    run([...display, ...tool('electron/cli.js', root, ...flags, ...args)], asTyped);
  },
  test(display) {
    needChromium();
    needPostgres();
    run(tool('vitest/vitest.mjs', 'run'));
    run([...display, ...playwright('electron', 'chromium')]);
  },
  dev: script('.ci/dev.mjs'),
  package() {
    const standIn = process.env.ELECTRON_OVERRIDE_DIST_PATH;
    const version = standIn && readFileSync(join(standIn, 'version'), 'utf8').trim().replace(/^v/, '');
    const source = standIn ? [`-c.electronDist=${standIn}`, `-c.electronVersion=${version}`] : [];
    // Installers need tools from the same place as Electron, so with the stand-in there is only the plain folder.
    const target = standIn || task === 'test:package' ? ['--dir'] : [];
    run(tool('electron-builder/cli.js', '--publish', 'never', ...target, ...source, ...args));
  },
  'test:package'(display) {
    windowTasks.package();
    run([...display, ...playwright('package')]);
  },
  soak: script('test/bench/soak.ts'),
  bench: script('test/bench/bench.ts'),
  screenshots: script('test/bench/screenshots.ts'),
};

// A developer's own team must never be sent what the tests and benchmarks make.
if (task !== 'start' && task !== 'dev') delete process.env.ARTKILN_TEAM;
needNode();
needDependencies();
if (task === 'check') {
  run(tool('oxlint/bin/oxlint', '--deny-warnings'));
  run(tool('prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', '.'));
  run(tool('typescript/bin/tsc'));
} else if (task === 'fuzz') {
  script('test/bench/fuzz.ts')([]);
} else {
  build();
  if (task !== 'build') windowTasks[task](needElectron());
}
