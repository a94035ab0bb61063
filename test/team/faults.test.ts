import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { until } from '../support/faults/processes.ts';
import { faultyWorkers } from '../support/faults/rig.ts';
import { PASSWORD, skipsPostgres, sql } from '../support/postgres.ts';
import {
  cableTo,
  checkout,
  member,
  outputOf,
  statusOf,
  serverForFile,
  workerCommand,
  workerFor,
} from '../support/team.ts';

const server = serverForFile();
const hashesIn = (project, count) =>
  Array.from({ length: count }, (_, n) => hash('sha256', project.read(`art/art_${n}.png`)));
const holding = (names) => Object.fromEntries(names.map((name) => [name, 'hold']));

async function builtAlone(...args) {
  const project = await checkout(...args);
  await (await project.open()).project.build();
  return outputOf(project);
}

describe.skipIf(skipsPostgres)('a team at fault', () => {
  test('two workers build a project byte for byte while one is killed and the server restarts', async () => {
    const textures = [4, { format: 'ktx2', codec: 'uastc' }, 32];
    const [url, project] = [await server.newDatabase(), await checkout(...textures)];
    const [doomed, survivor] = [0, 1].map(() => faultyWorkers(holding(hashesIn(project, 4))));
    const [victim] = await Promise.all([workerCommand(url, doomed.env), workerCommand(url, survivor.env)]);
    const building = project.build('--team', url, '--workers', '0');
    const [, { pid }] = await Promise.all([doomed.started(), survivor.started()]);
    if (process.platform === 'linux')
      for (const part of ['environ', 'cmdline'])
        expect(readFileSync(`/proc/${pid}/${part}`, 'utf8')).not.toContain(PASSWORD);

    victim.child.kill('SIGKILL');
    await server.stop();
    survivor.obey({});
    await until(() => survivor.ends().length > 0);
    await server.start();

    const expected = await builtAlone(...textures);
    const report = await building;
    expect(report).toMatchObject({ status: 0, encoded: 0, fromTeam: 4, errors: [] });
    expect(report.stderr.match(/cannot be reached/g)).toHaveLength(1);
    expect(outputOf(project)).toEqual(expected);
    // Four analyses and four encodes: the one that outlasted the server was not done again.
    expect(survivor.starts()).toHaveLength(8);
  });

  test('a build ends right when the database is dropped under it, and fills the next one', async () => {
    const [url, project] = [await server.newDatabase(), await checkout(4, undefined, 256)];
    const database = new URL(url).pathname.slice(1);
    // With the analyses in the cache, whatever is held below is an encode.
    await (await checkout(4, { format: 'png', maxSize: 16 }, 256)).build('--team', url);
    const names = [0, 1, 2, 3].map((n) => `art_${n}.png`);
    const [theirs, own] = [faultyWorkers(holding(hashesIn(project, 4))), faultyWorkers(holding(names))];
    await workerFor(url, { workerScript: theirs.script });
    const { library, team, problems, build } = await member(project, url, { workers: 1, workerScript: own.script });
    const building = build();
    await theirs.started();
    await server.admin(`DROP DATABASE ${database} WITH (FORCE)`);
    own.obey({});
    expect(await building).toMatchObject({ encoded: 4, errors: [] });
    expect(outputOf(project)).toEqual(await builtAlone(4, undefined, 256));
    expect(problems).toHaveLength(1);

    await server.admin(`CREATE DATABASE ${database}`);
    await until(() => team.connection);
    await library.team.finish();
    theirs.obey({});
    expect((await statusOf(url)).cache.results).toBe(8);
  });

  test('a server that falls silent costs one message, and is rejoined', async () => {
    const url = await server.newDatabase();
    const cable = await cableTo(url);
    const { team, problems, build } = await member(await checkout(2), cable.url);
    await until(() => team.connection);
    cable.isCut = true;
    team.once('problem', () => (cable.isCut = false));
    expect(await build()).toMatchObject({ encoded: 2, errors: [] });
    expect(problems).toEqual(["The team's server is too slow to answer."]);
    await until(async () => (await statusOf(url)).cache.results === 4);
  });

  test('a full server costs one message, and its cache is still read', async () => {
    const url = await server.newDatabase();
    await (await member(await checkout(1), url)).build();
    await sql(
      url,
      `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
       CREATE TRIGGER no_room BEFORE INSERT ON artkiln.chunks EXECUTE FUNCTION no_room()`,
    );
    const project = await checkout(2);
    const art = project.read('art/art_0.png');
    await project.put('art_0.png', project.read('art/art_1.png'));
    const { team, problems, build } = await member(project, url);
    expect(await build()).toMatchObject({ encoded: 2, errors: [] });
    await until(() => team.connection?.canWrite === false);
    await project.put('art_0.png', art);
    expect(await build()).toMatchObject({ encoded: 0, fromTeam: 1 });
    expect(problems).toEqual(["The team's server is out of disk space."]);
  });

  test('a wrong password costs one message, which does not hold it', async () => {
    const url = (await server.newDatabase()).replace(PASSWORD, 'mistyped');
    expect(await (await checkout(1)).build('--team', url)).toMatchObject({
      status: 0,
      encoded: 1,
      stderr: "The team's server refused the user name or password. Work goes on here meanwhile.\n",
    });
  });
});
