import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { postgresBin } from './postgres-bin.ts';

/** In CI, a missing server fails the tests instead. */
export const skipsPostgres = !postgresBin && !process.env.CI;
export const PASSWORD = 'kiln-s3cret';

// PostgreSQL will not run as root.
const NOBODY = 65534;
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** Below the ports that the system hands out, so that it is still free after a restart. */
async function freePort() {
  const probe = createServer().listen(randomInt(15_000, 30_000), '127.0.0.1');
  if (!(await once(probe, 'listening').catch(() => false))) return freePort();
  const { port } = probe.address();
  await promisify(probe.close).call(probe);
  return port;
}

export async function sql(url, text, ...values) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values.length > 0 ? values : undefined).finally(() => client.end())).rows;
}

/** A real server on loopback, in a temporary folder. `files` go beside its settings, and `settings` among them. */
export async function startPostgres({ settings = {}, files = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'artkiln-postgres-'));
  const data = join(folder, 'data');
  const own = (path) => user.uid && chownSync(path, user.uid, user.gid);
  const put = (path, text) => (writeFileSync(path, text, { mode: 0o600 }), own(path));
  const run = (tool, ...args) =>
    promisify(execFile)(join(postgresBin, tool), ['-D', data, ...args], { ...user, cwd: folder });
  const port = await freePort();
  own(folder);
  put(join(folder, 'password'), PASSWORD);
  await run(
    'initdb',
    '-U',
    'owner',
    '--pwfile=password',
    '-A',
    'scram-sha-256',
    '--no-sync',
    '--no-locale',
    '-E',
    'UTF8',
  );
  for (const [name, text] of Object.entries(files)) put(join(data, name), text);
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', fsync: 'off', ...settings };
  for (const [name, value] of Object.entries(all))
    appendFileSync(join(data, 'postgresql.conf'), `${name} = '${value}'\n`);

  let databases = 0;
  const server = {
    port,
    pid: () => parseInt(readFileSync(join(data, 'postmaster.pid'), 'utf8')),
    urlOf: (database, role = 'owner') => `postgres://${role}:${PASSWORD}@127.0.0.1:${port}/${database}`,
    start: () => run('pg_ctl', 'start', '-w', '-l', join(folder, 'log')),
    stop: (mode = 'fast') => run('pg_ctl', 'stop', '-w', '-m', mode),
    admin: (text) => sql(server.urlOf('postgres'), text),
    /** Returns the URL of an empty one. */
    async newDatabase() {
      const name = `team_${++databases}`;
      await server.admin(`CREATE DATABASE ${name}`);
      return server.urlOf(name);
    },
    async remove() {
      await server.stop('immediate').catch(() => {});
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await server.start();
  return server;
}
