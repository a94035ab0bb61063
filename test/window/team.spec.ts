import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { picture, save } from '../support/images.ts';
import { builtCli } from '../support/paths.ts';
import { PASSWORD, skipsPostgres, startPostgres } from '../support/postgres.ts';
import { expect, expectAccessible, test } from './fixtures.ts';

test.skip(skipsPostgres, 'PostgreSQL is not installed.');

let server;
test.beforeAll(async () => void (server = await startPostgres()));
test.afterAll(() => server?.remove());

async function projectWith(folder, names) {
  save(join(folder, 'artkiln.json'), JSON.stringify({ source: 'art', targets: { pc: { out: 'out' } } }));
  for (const name of names) save(join(folder, 'art', `${name}.png`), await picture(96, 96, name.length));
  return folder;
}

async function build(folder, ...args) {
  const env = { ...process.env, ARTKILN_HOME: join(folder, '../cli-data') };
  const { stdout } = await promisify(execFile)(process.execPath, [builtCli, 'build', '--json', ...args], {
    cwd: folder,
    env,
  });
  return JSON.parse(stdout);
}

test(
  'joins a team, takes from it, lends the machine to it, and leaves',
  { tag: '@electron' },
  async ({ home, launch }) => {
    const url = await server.newDatabase();
    const address = url.replace(`:${PASSWORD}`, '');
    await build(await projectWith(join(home, 'theirs'), ['door']), '--team', url);
    const mine = await projectWith(join(home, 'mine'), []);
    const ui = await launch({ library: mine });
    const { page, button } = ui;
    const dialog = page.getByRole('dialog');
    await page.locator('.workspace').waitFor();
    await ui.clickMenu('team');
    await expect(dialog).toContainText('Your source art will be sent');
    await page.getByLabel('Address').fill(address);
    await page.getByLabel('Password').fill('mistyped');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText('refused the user name or password');
    await expectAccessible(page);
    await page.getByLabel('Password').fill(PASSWORD);
    await button('Test connection').click();
    await expect(dialog).toContainText('It answers, with 2 results');
    await button('Join').click();
    await expect(dialog).toContainText('Connected.');

    await projectWith(mine, ['door']);
    await expect(dialog).toContainText('2 results taken from the team, 1 given');

    const idleFor = (seconds) =>
      ui.app.evaluate(({ powerMonitor }, idle) => {
        powerMonitor.getSystemIdleTime = () => idle;
        powerMonitor.isOnBatteryPower = () => false;
      }, seconds);
    await idleFor(600);
    await page.getByLabel('Lend this machine when idle').click();
    const other = await projectWith(join(home, 'other'), ['barrel']);
    expect(await build(other, '--team', url, '--workers', '0')).toMatchObject({ fromTeam: 1 });
    await expect(dialog).toContainText(hostname());
    await expectAccessible(page);
    await idleFor(0);
    await expect(dialog).not.toContainText(hostname());

    await button('Leave team').click();
    await expect(page.getByLabel('Address')).toHaveValue(address);
    await page.keyboard.press('Escape');
    await ui.asset('door.png').click();
    await expect(page.getByRole('list', { name: 'Outputs' })).toContainText(`Built on ${hostname()}`);
  },
);

test('keeps the password only where the system can seal it', { tag: '@electron' }, async ({ home, launch }) => {
  const url = await server.newDatabase();
  const saved = () => JSON.parse(readFileSync(join(home, 'user-data/preferences.json'), 'utf8')).team;
  // Chromium's own sealing, with a fixed key, stands in for a keyring.
  const { app, page, button, clickMenu, close } = await launch({ args: ['--password-store=basic'] });
  async function joinAs(backend) {
    await app.evaluate(({ safeStorage }, name) => {
      safeStorage.setUsePlainTextEncryption(true);
      safeStorage.getSelectedStorageBackend = () => name;
    }, backend);
    await page.getByLabel('Address').fill(url);
    await button('Join').click();
    await expect(page.getByRole('dialog')).toContainText('Connected.');
  }
  await page.locator('.workspace').waitFor();
  await clickMenu('team');
  if (process.platform === 'linux') {
    await joinAs('basic_text');
    await expect(page.getByRole('dialog')).toContainText('no safe place for the password');
    expect(saved()).toBeUndefined();
    await button('Leave team').click();
  }
  await joinAs('gnome_libsecret');
  const unseal = ({ safeStorage }, sealed) => safeStorage.decryptString(Buffer.from(sealed, 'base64'));
  expect(await app.evaluate(unseal, saved().sealedPassword)).toBe(PASSWORD);
  await close();
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(PASSWORD))).toEqual([]);
});

test('rejoins its team at the next launch', { tag: '@electron' }, async ({ home, launch }) => {
  const url = await server.newDatabase();
  await build(await projectWith(join(home, 'theirs'), ['door']), '--team', url);
  save(join(home, 'user-data/preferences.json'), JSON.stringify({ team: { address: url } }));
  const { page, button } = await launch({ library: await projectWith(join(home, 'mine'), ['door']) });
  await button('Team').click();
  await expect(page.getByRole('dialog')).toContainText('2 results taken from the team');
});
