import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { cli, startCli, temporaryFolder } from '../support/library.ts';
import { skipsPostgres, startPostgres } from '../support/postgres.ts';
import { checkout, statusOf, teams } from '../support/team.ts';

test.for([
  ['postgres://db.example/art', { rejectUnauthorized: true }],
  ['postgres://127.0.0.1.example/art', { rejectUnauthorized: true }],
  ['postgres://db.example/art?sslmode=require', { rejectUnauthorized: true }],
  ['postgres://db.example/art?sslmode=no-verify', { rejectUnauthorized: false }],
  ['postgres://db.example/art?sslmode=disable', false],
  ['postgresql://localhost/art', false],
])('%s is read as asking for TLS of %o', ([url, ssl]) => {
  expect(teams.parseAddress(url).config.ssl).toEqual(ssl);
});

test('a password is kept out of the address that is shown, and out of complaints', async () => {
  for (const url of ['postgres://ann:a%2Fb@localhost/art', 'postgres://ann@localhost/art?password=a/b'])
    expect(teams.parseAddress(url)).toMatchObject({ label: 'postgres://ann@localhost/art', password: 'a/b' });
  for (const args of [
    ['--team', 'postgres://ann:12/hunter2@localhost/art'],
    ['--team', 'mysql://ann:hunter2@localhost/art'],
    ['--team', 'postgres://ann@localhost/art?password=12&hunter2'],
    ['--team', 'postgres://ann@localhost/art?password=12#hunter2'],
    ['--team', 'postgres://ann@localhost/art?sslpassword=hunter2'],
    ['--taem=postgres://ann:hunter2@localhost/art'],
  ]) {
    const { status, stderr } = await cli('team', 'status', ...args);
    expect([status, stderr.includes('hunter2')]).toEqual([2, false]);
  }
});

test('with no team, a build opens no socket, and --workers 0 is refused', async () => {
  const project = await checkout(1);
  const hook = join(temporaryFolder(), 'no-network.mjs');
  writeFileSync(hook, `import { Socket } from 'node:net'; Socket.prototype.connect = () => process.exit(99);`);
  const env = { ...process.env, NODE_OPTIONS: `--import ${pathToFileURL(hook)}`, ARTKILN_HOME: temporaryFolder() };
  const run = async (...args) => (await startCli(args, { cwd: project.folder, env }).ended).status;
  expect(await run('build')).toBe(0);
  expect(await run('build', '--team', 'postgres://localhost/art')).toBe(99);
  expect(await run('build', '--workers', '0')).toBe(2);
});

const lacksOpenssl = !!spawnSync('openssl', ['version']).error && !process.env.CI;

test.skipIf(skipsPostgres || lacksOpenssl)("TLS verifies the server's certificate unless told not to", async () => {
  const [key, certificate] = ['server.key', 'server.crt'].map((name) => join(temporaryFolder(), name));
  const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  const files = { 'server.key': readFileSync(key), 'server.crt': readFileSync(certificate) };
  const server = await startPostgres({ settings: { ssl: 'on' }, files });
  onTestFinished(server.remove);
  const url = await server.newDatabase();
  const trusting = `?sslrootcert=${encodeURIComponent(certificate)}`;
  await expect(statusOf(`${url}?sslmode=require`)).rejects.toThrow('cannot be verified');
  // The certificate is trusted, but is for another name.
  await expect(statusOf(url + trusting)).rejects.toThrow('cannot be verified');
  expect(await statusOf(url.replace('127.0.0.1', 'localhost') + trusting)).toMatchObject({ canWrite: true });
  expect(await statusOf(`${url}?sslmode=no-verify`)).toMatchObject({ canWrite: true });
});
