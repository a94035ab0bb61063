import { hash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MiB } from '../../shared/numbers.ts';
import { until } from '../support/faults/processes.ts';
import { faultyWorkers } from '../support/faults/rig.ts';
import { startCli, temporaryFolder } from '../support/library.ts';
import { PASSWORD, skipsPostgres, sql } from '../support/postgres.ts';
import { ask, checkout, member, outputOf, statusOf, serverForFile } from '../support/team.ts';

const server = serverForFile();
const QUICK = { format: 'png' };
const refOf = (bytes) => ({ sha256: hash('sha256', bytes), size: bytes.length });

async function warmed(count = 2) {
  const [url, first] = [await server.newDatabase(), await checkout(count, QUICK, 32)];
  await (await member(first, url)).build();
  return { url, first, clone: await checkout(count, QUICK, 32) };
}

describe.skipIf(skipsPostgres)("the team's cache", () => {
  test('gives a new clone the same files without decoding, even those built before joining', async () => {
    const [url, first, clone] = [await server.newDatabase(), await checkout(3), await checkout(3)];
    expect(await first.build()).toMatchObject({ encoded: 3 });
    expect(await first.build('--team', url)).toMatchObject({ status: 0, encoded: 0, stderr: '' });

    const workers = faultyWorkers();
    const env = { ...workers.env, ARTKILN_TEAM: url, ARTKILN_HOME: temporaryFolder() };
    const ended = await startCli(['build', '--json'], { cwd: clone.folder, env }).ended;
    expect(ended.json()).toMatchObject({ encoded: 0, fromTeam: 3, errors: [] });
    expect(workers.entries()).toEqual([]);
    expect(outputOf(clone)).toEqual(outputOf(first));
    expect((await clone.run('team', 'status', '--json', '--team', url)).json()).toMatchObject({
      address: url.replace(`:${PASSWORD}`, ''),
      cache: { results: 6, hits: 6 },
      queue: { waiting: 0, running: 0 },
    });
    expect(await sql(url, 'SELECT DISTINCT built_on FROM artkiln.results')).toEqual([{ built_on: hostname() }]);
  });

  test.for([
    ['altered bytes', `UPDATE artkiln.chunks SET bytes = set_byte(bytes, 60, get_byte(bytes, 60) # 1)`],
    [
      'a format that is a path',
      `UPDATE artkiln.results SET entry = replace(entry::text, '"png"', '"/../x"')::json WHERE blobs <> '{}'`,
    ],
    [
      'analyses of another shape',
      `UPDATE artkiln.results SET entry = '{"artifacts":[],"result":7}' WHERE blobs = '{}'`,
    ],
  ])('builds again where it holds %s, and mends it', async ([, damage]) => {
    const { url, first, clone } = await warmed();
    await sql(url, damage);
    const second = await member(clone, url);
    expect(await second.build()).toMatchObject({ encoded: 2, fromTeam: 0, errors: [] });
    expect(second.problems).toEqual([]);
    expect(outputOf(clone)).toEqual(outputOf(first));
    expect(await (await member(await checkout(2, QUICK, 32), url)).build()).toMatchObject({ fromTeam: 2 });
  });

  test('carries bytes of any size, and resumes an upload that was cut short', async () => {
    const bytes = randomBytes(8 * MiB + 1);
    const url = await server.newDatabase();
    await ask(url, async ({ blobs }) => {
      function* cutShort() {
        yield bytes.subarray(0, 2.5 * MiB);
        throw new Error('cut');
      }
      const file = async () => join(temporaryFolder(), 'blob');
      await expect(blobs.upload(refOf(bytes), cutShort)).rejects.toThrow('cut');
      await expect(blobs.download(refOf(bytes), file)).rejects.toThrow('missing');
      await sql(url, 'ALTER TABLE artkiln.chunks ADD CONSTRAINT not_again CHECK (position >= 2) NOT VALID');
      await blobs.upload(refOf(bytes), () => [bytes]);
      await blobs.upload(refOf(bytes), cutShort);
      expect(readFileSync((await blobs.download(refOf(bytes), file)).path).equals(bytes)).toBe(true);
    });
  });

  test('evicts what was least recently used, and never what a job needs', async () => {
    const url = await server.newDatabase();
    const [input, old, used, recent] = Array.from({ length: 4 }, () => randomBytes(100_000));
    await ask(url, async (connection) => {
      const { blobs, cache } = connection;
      await blobs.upload(refOf(input), () => [input]);
      await (await connection.queue()).send({ key: 'job', inputs: [refOf(input)] });
      for (const [key, bytes] of Object.entries({ used, old, recent }))
        await cache.publish([{ key, entry: { artifacts: [refOf(bytes)] } }], () => [bytes]);
      await cache.noteUsed(['used']);
      await connection.prune(310_000);
      expect(await cache.holds(['used', 'old', 'recent'])).toEqual(new Set(['used', 'recent']));
    });
    const pruned = await startCli(['team', 'prune', '--cap', '1 KiB', '--json', '--team', url]).ended;
    expect(pruned.json().cache).toMatchObject({ results: 0, bytes: 100_000, capBytes: 1024 });
    expect(await sql(url, 'SELECT sha256 FROM artkiln.chunks')).toEqual([{ sha256: refOf(input).sha256 }]);
  });

  test('is pruned in as many steps as it takes, but not to a cap with no unit', async () => {
    const url = await server.newDatabase();
    await statusOf(url);
    await sql(
      url,
      `INSERT INTO artkiln.blobs SELECT n, 1000, now() - n * interval '1 s' FROM generate_series(1, 3000) n;
       INSERT INTO artkiln.results (key, entry, size, blobs, built_on) SELECT 'of ' || sha256, '{}', 0, ARRAY[sha256], '' FROM artkiln.blobs`,
    );
    expect(await startCli(['team', 'prune', '--cap', '50', '--team', url]).ended).toMatchObject({ status: 2 });
    expect(await ask(url, (connection) => connection.prune(2000))).toBe(2_998_000);
    expect(await sql(url, 'SELECT key FROM artkiln.results ORDER BY key')).toEqual([{ key: 'of 1' }, { key: 'of 2' }]);
  });

  test('is kept to its cap by those who add to it', async () => {
    const url = await server.newDatabase();
    await ask(url, (connection) => connection.prune(4000));
    await (await member(await checkout(6, QUICK, 32), url)).build();
    const { cache } = await statusOf(url);
    expect(cache.bytes).toBeLessThanOrEqual(4000);
    expect(cache.results).toBeGreaterThan(0);
  });

  test('serves the roles that the manual describes', async () => {
    const { url, clone } = await warmed();
    const manual = readFileSync(join(import.meta.dirname, '../../docs/teams.md'), 'utf8');
    await sql(url, /```sql\n(CREATE ROLE.*?)```/s.exec(manual)[1].replaceAll('…', PASSWORD));
    const as = (role) => url.replace('owner', role);

    await clone.put('new.png', (await checkout(3, QUICK, 32)).read('art/art_2.png'));
    const reader = await member(clone, as('artkiln_reader'));
    expect(await reader.build()).toMatchObject({ encoded: 1, fromTeam: 2 });
    expect(await statusOf(as('artkiln_reader'))).toMatchObject({ canWrite: false, cache: { results: 4 } });
    const refused = await startCli(['worker', '--team', as('artkiln_reader')]).ended;
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('may only read') });

    const idle = await member(await checkout(1), as('artkiln_reader'), { workers: 0 });
    const waiting = idle.build();
    await until(() => idle.library.waitingFor?.includes('may not send jobs'));
    const writer = await member(await checkout(1), as('artkiln_member'));
    expect(await writer.build()).toMatchObject({ encoded: 1 });
    expect(await waiting).toMatchObject({ encoded: 0, fromTeam: 1 });
    expect((await statusOf(url)).cache.results).toBe(6);
    expect([...reader.problems, ...writer.problems]).toEqual([]);
  });

  test('sets itself up once when several start together, and refuses a newer layout', async () => {
    const url = await server.newDatabase();
    const ids = await Promise.all(Array.from({ length: 5 }, () => ask(url, async ({ teamId }) => teamId)));
    expect(new Set(ids).size).toBe(1);
    await sql(url, 'UPDATE artkiln.team SET version = version + 1');
    await expect(statusOf(url)).rejects.toThrow('newer Artkiln');
  });
});
