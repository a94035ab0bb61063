import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listPackage } from '@electron/asar';
import { chromium } from '@playwright/test';
import sharp from 'sharp';
import { controlsOf, launchPlan } from '../support/app.ts';
import { psd, tga } from '../support/format-writers.ts';
import { paint, picture, save } from '../support/images.ts';
import { root } from '../support/paths.ts';
import { skipsPostgres, startPostgres } from '../support/postgres.ts';
import { expect, expectDecoded, test } from './fixtures.ts';

async function threeFormats(home) {
  const ramp = (width) => paint(width, 40, (x, y) => [x, y * 6, 90, 255]);
  return [
    save(join(home, 'a.png'), await picture(900, 700)),
    save(join(home, 'b.tga'), tga(ramp(120))),
    save(join(home, 'c.psd'), psd(ramp(130))),
  ];
}

/** Projects, atlases and the report are loaded on demand. */
async function expectProjectToBuild(game, run, ...options) {
  const targets = { web: { out: 'out', format: 'ktx2' } };
  save(
    join(game, 'artkiln.json'),
    JSON.stringify({ source: 'art', targets, rules: [{ match: 'ui/**', atlas: 'ui' }] }),
  );
  for (const name of ['wall.png', 'ui/a.png']) save(join(game, 'art', name), await picture(64, 64));
  for (const command of ['build', 'report']) expect(run(command, '--project', game, ...options).status).toBe(0);
  expect(readdirSync(join(game, 'out'))).toEqual(['artkiln-manifest.json', 'ui-0.ktx2', 'ui.json', 'wall.ktx2']);
  for (const name of ['ui-0.ktx2', 'wall.ktx2'])
    expect(readFileSync(join(game, 'out', name), 'latin1')).toMatch(/^.KTX 20/);
}

/** So is the team's code. With no workers of its own, the build ends only if `worker` does the encoding. */
async function expectWorkerToBuild(game, run, start) {
  if (skipsPostgres) return;
  const server = await startPostgres();
  const team = await server.newDatabase();
  const worker = start('worker', '--team', team);
  let said = '';
  for (const stream of [worker.stdout, worker.stderr]) stream.on('data', (text) => (said += text));
  try {
    await expect.poll(() => said).toContain('Building for');
    await expectProjectToBuild(game, run, '--team', team, '--workers', '0');
    await expect.poll(() => said).toMatch(/Built \w+ 64×64/);
  } finally {
    worker.kill();
    await server.remove();
  }
}

/** The list has at least these packages, and every package in it has its text. */
function expectLicensesOf(packages, list) {
  const sections = list.split(/^## /m).filter((section) => /^\S+ - \d/.test(section));
  expect(sections.map((section) => section.split(' ')[0])).toEqual(expect.arrayContaining(packages));
  for (const section of sections) expect(section).toMatch(/copyright/i);
}

/** One package each of the app, the command, a worker and a team, and what is compiled. */
function expectNodeLicenses(list) {
  expectLicensesOf(['electron-log', 'commander', 'ag-psd', 'pgpass'], list);
  for (const notice of [/Binomial LLC/, /Syoyo Fujita/, /\| libvips +\| LGPLv3/, /GNU LESSER GENERAL/, /GNU GENERAL/])
    expect(list).toMatch(notice);
}

test('the Linux package works outside the checkout, with no Node', async ({ home }) => {
  const app = join(home, 'Art kiln');
  cpSync(join(root, 'dist/packages/linux-unpacked'), app, { recursive: true });
  const packed = listPackage(join(app, 'resources/app.asar'), { isPack: false });
  expect(new Set(packed.map((path) => path.split('/')[1]))).toEqual(new Set(['dist', 'node_modules', 'package.json']));
  const native = join(app, 'resources/app.asar.unpacked/node_modules');
  expect(readdirSync(join(native, '@img'))).toEqual([
    `sharp-libvips-linux-${process.arch}`,
    `sharp-linux-${process.arch}`,
  ]);
  expect(readdirSync(join(native, 'better-sqlite3/prebuilds'))).toEqual([`linux-${process.arch}.node`]);

  expectNodeLicenses(readFileSync(join(app, 'resources/licenses/app.md'), 'utf8'));
  expectLicensesOf(['react', 'lucide-react'], readFileSync(join(app, 'resources/licenses/window.md'), 'utf8'));
  expect(readdirSync(app)).toEqual(expect.arrayContaining(['LICENSE.electron.txt', 'LICENSES.chromium.html']));
  const modules = packed.flatMap((path) => /^(\/node_modules\/.+)\/package\.json$/.exec(path)?.[1] ?? []);
  const unlicensed = modules.filter((folder) => !packed.some((path) => path.startsWith(`${folder}/LICENSE`)));
  expect(unlicensed).toEqual([`/node_modules/@img/sharp-libvips-linux-${process.arch}`]);

  // The package's fuses shut out Playwright's own launcher, so it is driven as a browser.
  const files = await threeFormats(home);
  const { executablePath, args, env } = launchPlan(home, {
    executable: join(app, 'artkiln'),
    args: ['--remote-debugging-port=0'],
  });
  const child = spawn(executablePath, args, { env, cwd: home, stdio: 'ignore' });
  try {
    const portFile = join(home, 'user-data/DevToolsActivePort');
    await expect.poll(() => existsSync(portFile)).toBe(true);
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${parseInt(readFileSync(portFile, 'utf8'))}`);
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    const { drop, count, asset } = controlsOf(page);
    await drop(files);
    await expect(count('Done')).toHaveText('3');
    for (const [name, width] of [
      ['a.png', 900],
      ['b.tga', 120],
      ['c.psd', 130],
    ]) {
      await asset(name).click();
      await expectDecoded(page.getByAltText('Original'), width);
    }
  } finally {
    child.kill();
    await once(child, 'exit');
  }

  const bin = join(home, 'bin');
  mkdirSync(bin);
  symlinkSync(join(app, 'resources/bin/artkiln'), join(bin, 'artkiln'));
  for (const tool of ['dirname', 'readlink']) symlinkSync(`/usr/bin/${tool}`, join(bin, tool));
  const artkiln = (...words) => spawnSync('artkiln', words, { env: { PATH: bin }, cwd: home, encoding: 'utf8' });
  const start = (...words) => spawn('artkiln', words, { env: { PATH: bin }, cwd: home });
  expect(JSON.parse(artkiln('status', '--json', '--library', 'library').stdout).done).toBe(3);
  // Large enough for a second thread, whose script and WebAssembly must be found inside the archive.
  const texture = save(join(home, 'wall.png'), await picture(2048, 2048));
  artkiln('recipe', 'color', '--format', 'ktx2', '--widths', 'original', '--library', 'textures');
  const encoded = artkiln('import', texture, '--library', 'textures');
  expect([encoded.status, encoded.stderr]).toEqual([0, expect.not.stringContaining('Error')]);
  const watching = start('watch', bin, '--library', 'watched');
  let said = '';
  watching.stderr.on('data', (text) => (said += text));
  await expect.poll(() => said).toContain('Watching');
  watching.kill();
  expect(said).not.toContain('cannot be watched');
  await expectProjectToBuild(join(home, 'game'), artkiln);
  await expectWorkerToBuild(join(home, 'team-game'), artkiln, start);
  expect(artkiln('verify', '--library', 'library')).toMatchObject({ status: 0, stderr: '' });
  expect(artkiln('covers', 'a.png', '--store', 'itch', '--out', 'covers')).toMatchObject({ status: 0, stderr: '' });
  expect(await sharp(join(home, 'covers/itch-cover.jpg')).metadata()).toMatchObject({ width: 630, height: 500 });
});

const npm = (cwd, ...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' });
const sources = {
  'the packed tarball': (home) =>
    join(home, JSON.parse(npm(root, 'pack', '--json', '--ignore-scripts', '--pack-destination', home))[0].filename),
  'a git URL': () => `git+${pathToFileURL(root)}`,
};

for (const [name, source] of Object.entries(sources)) {
  test(`npm install of ${name} gives a working command, without Electron`, async ({ home }) => {
    writeFileSync(join(home, 'package.json'), '{}');
    npm(home, 'install', source(home));
    expect(existsSync(join(home, 'node_modules/electron'))).toBe(false);
    const command = join(home, 'node_modules/.bin/artkiln');
    const output = execFileSync(command, [
      'import',
      ...(await threeFormats(home)),
      '--library',
      join(home, 'library'),
      '--json',
    ]);
    expect(JSON.parse(output)).toMatchObject({ done: 3 });

    const run = (...words) => spawnSync(command, words);
    await expectProjectToBuild(join(home, 'game'), run);
    await expectWorkerToBuild(join(home, 'team-game'), run, (...words) => spawn(command, words));
    expectNodeLicenses(readFileSync(join(home, 'node_modules/artkiln/dist/node/THIRD-PARTY-LICENSES.md'), 'utf8'));

    const asNode20 = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.20.0'})`;
    expect(spawnSync(process.execPath, ['--import', asNode20, command, 'status'], { encoding: 'utf8' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs Node 22'),
    });
  });
}
