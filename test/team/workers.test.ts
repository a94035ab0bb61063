import { hash } from 'node:crypto';
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { keyOf } from '../../electron/library/store/builds.ts';
import { analysisSpec } from '../../shared/plan/specs.ts';
import { until } from '../support/faults/processes.ts';
import { faultyWorkers } from '../support/faults/rig.ts';
import { picture } from '../support/images.ts';
import { temporaryFolder } from '../support/library.ts';
import { skipsPostgres, sql } from '../support/postgres.ts';
import { ask, checkout, member, outputOf, SLOW, statusOf, serverForFile, workerFor } from '../support/team.ts';

const server = serverForFile();

describe.skipIf(skipsPostgres)("the team's workers", () => {
  test('are waited for, in so many words, by someone who builds nothing', async () => {
    const [url, project, alone] = [await server.newDatabase(), await checkout(2), await checkout(2)];
    const { library, build } = await member(project, url, { workers: 0 });
    const building = build();
    await until(() => library.waitingFor?.includes('no worker'));
    await sql(url, `INSERT INTO artkiln.workers VALUES (gen_random_uuid(), 'old', 'builds/0', 4, 0, now() + '1 hour')`);
    await until(() => library.waitingFor?.includes('this version'));
    await workerFor(url);
    expect(await building).toMatchObject({ encoded: 0, fromTeam: 2, errors: [] });
    await (await alone.open()).project.build();
    expect(outputOf(project)).toEqual(outputOf(alone));
    expect(JSON.stringify(await sql(url, 'SELECT data FROM artkiln_jobs.job'))).not.toMatch(/art_|\//);
  });

  test('take slow work while the sender is busy, and are sent no art for quick work', async () => {
    const [url, project, own] = [await server.newDatabase(), await checkout(3, SLOW, 256), faultyWorkers()];
    const { ended } = await workerFor(url);
    await (await member(await checkout(3, { format: 'png', maxSize: 64 }, 256), url)).build();
    expect(
      await sql(url, `SELECT 1 FROM artkiln.blobs WHERE sha256 NOT IN (SELECT unnest(blobs) FROM artkiln.results)`),
    ).toEqual([]);

    // The analyses are in the cache now, so whatever the sender starts is an encode.
    own.obey({ 'art_0.png': 'hold', 'art_1.png': 'hold', 'art_2.png': 'hold' });

    const building = (await member(project, url, { workers: 1, workerScript: own.script })).build();
    await until(() => ended.length > 0 && own.starts().length > 0);
    own.obey({});
    const { encoded, fromTeam } = await building;
    expect(encoded + fromTeam).toBe(3);
    expect(fromTeam).toBe(ended.length);
  });

  test('two people who want the same builds at once encode each once', async () => {
    const [url, workers] = [await server.newDatabase(), faultyWorkers()];
    const projects = [await checkout(6, SLOW, 256), await checkout(6, SLOW, 256)];
    await statusOf(url);
    const people = await Promise.all(
      projects.map((each) => member(each, url, { workers: 1, workerScript: workers.script })),
    );
    const reports = await Promise.all(people.map(({ build }) => build()));
    expect(reports.map(({ encoded, fromTeam }) => encoded + fromTeam)).toEqual([6, 6]);
    expect(workers.ends().flatMap(({ made }) => made ?? [])).toHaveLength(6);
    expect(outputOf(projects[0])).toEqual(outputOf(projects[1]));
    expect((await statusOf(url)).queue).toEqual({ waiting: 0, running: 0 });
  });

  test("a poison file ends as its sender's error after three tries, and costs only itself", async () => {
    const [url, project] = [await server.newDatabase(), await checkout(2)];
    await project.put('cut.png', project.read('art/art_0.png').subarray(0, 300));
    const poison = hash('sha256', project.read('art/art_1.png'));
    const workers = faultyWorkers({ [poison]: 'crash' });
    await workerFor(url, { workerScript: workers.script });
    const report = await (await member(project, url, { workers: 0, retryDelays: [0, 0] })).build();
    expect(report).toMatchObject({
      fromTeam: 1,
      errors: [
        { source: 'art/art_1.png', code: 'worker-crashed' },
        { source: 'art/cut.png', code: 'incomplete' },
      ],
    });
    expect(workers.starts(poison)).toHaveLength(3);
  });

  test("build an atlas's pages, which a new clone then takes", async () => {
    const url = await server.newDatabase();
    const [alone, sender, clone] = await Promise.all(
      [0, 1, 2].map(() => checkout(3, { format: 'png', atlas: 'sheet' }, 24)),
    );
    const { ended } = await workerFor(url);
    expect(await (await alone.open()).project.build()).toMatchObject({ encoded: 1 });
    for (const [project, workers] of [
      [sender, 0],
      [clone, 1],
    ]) {
      expect(await (await member(project, url, { workers })).build()).toMatchObject({
        encoded: 0,
        fromTeam: 1,
        errors: [],
      });
      expect(outputOf(project)).toEqual(outputOf(alone));
    }
    expect(ended.map(({ spec }) => spec.kind)).toEqual(['analysis', 'analysis', 'analysis', 'page']);

    await clone.put('art_0.png', picture(24, 24, 9));
    expect(await (await member(clone, url)).build()).toMatchObject({ encoded: 1 });
    await alone.put('art_0.png', picture(24, 24, 9));
    expect(await (await member(alone, url)).build()).toMatchObject({ encoded: 0, fromTeam: 1 });
  });

  test('refuse a job that holds a path, or whose key is not its own', async () => {
    const [url, workers] = [await server.newDatabase(), faultyWorkers()];
    await workerFor(url, { workerScript: workers.script });
    const [spec, sha256] = [analysisSpec('a.png', '.png', null), hash('sha256', '')];
    const input = { sha256, size: 0, extension: '.png' };
    const jobs = [
      { key: keyOf(spec, [sha256]), spec, inputs: [{ ...input, path: 'art/a.png' }] },
      { key: sha256, spec, inputs: [input] },
    ];
    await ask(url, async (connection) => {
      const queue = await connection.queue();
      for (const job of jobs) await queue.send(job);
      const states = async () => [...(await queue.statesOf(jobs.map(({ key }) => key))).values()];
      await until(async () => (await states()).every(({ phase }) => phase === 'ended'));
      expect((await states()).map(({ failure }) => failure.code)).toEqual(['internal', 'internal']);
    });
    expect(workers.starts()).toEqual([]);
  });

  test('remove the folders that a killed one left, and not those of one at work', async () => {
    const [url, folder] = [await server.newDatabase(), temporaryFolder()];
    const [abandoned, other, inUse] = ['artkiln-job-1', 'other', 'artkiln-job-2'].map((name) => join(folder, name));
    for (const path of [abandoned, other, inUse]) mkdirSync(path);
    for (const path of [abandoned, other]) utimesSync(path, 1, 1);
    for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    await workerFor(url);
    await until(() => !existsSync(abandoned));
    expect([other, inUse].map(existsSync)).toEqual([true, true]);
  });

  test('hand their jobs back when they are stopped', async () => {
    const [url, project] = [await server.newDatabase(), await checkout(1)];
    const held = faultyWorkers({ [hash('sha256', project.read('art/art_0.png'))]: 'hold' });
    const { worker } = await workerFor(url, { workerScript: held.script });
    const building = (await member(project, url, { workers: 0 })).build();
    await held.started();
    await worker.stop();
    await until(async () => (await statusOf(url)).queue.waiting === 1);
    const [{ output }] = await sql(url, 'SELECT output::text FROM artkiln_jobs.job');
    expect(output).not.toContain('heartbeat');
    await workerFor(url);
    expect(await building).toMatchObject({ fromTeam: 1 });
  });
});
