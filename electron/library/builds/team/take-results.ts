import pMap from 'p-map';
import * as v from 'valibot';
import { MiB, sum } from '../../../../shared/numbers.ts';
import type { BuildSpec } from '../../../../shared/plan/specs.ts';
import type { Content } from '../../../../shared/tasks.ts';
import { entrySchemas, type CacheEntry } from '../../../../shared/team/messages.ts';
import { DamagedBlob } from '../../blobs/blob-store.ts';
import { discardFiles } from '../../blobs/vault.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import { CONNECTIONS } from '../../executors/team/database.ts';
import type { TeamParts } from './parts.ts';

const BYTES_A_BATCH = 32 * MiB;

export interface Sought {
  key: string;
  spec: BuildSpec;
  inputs: string[];
}

type Found = Sought & { entry: CacheEntry; builtOn: string };

/** Splits results so that a batch is about the most that should be held in memory, or lost to a fault. */
export function inBatches<Result extends { entry: CacheEntry }>(results: Result[]): Result[][] {
  let bytes = 0;
  const batchOf = ({ entry }: Result): number =>
    Math.floor((bytes += sum(entry.artifacts.map(({ size }) => size))) / BYTES_A_BATCH);
  return [...Map.groupBy(results, batchOf).values()];
}

function enter({ store, planner }: TeamParts, team: string, found: Found[]): Found[] {
  const { builds, holdings, teamBuilds } = store;
  const lacking = found.filter(
    ({ spec, inputs }) =>
      inputs.every((input) => holdings.hasOriginal(input)) && builds.find(spec, inputs)?.status !== 'done',
  );
  const finished = lacking.map(({ spec, inputs, entry, builtOn }) => {
    const id = builds.finish(spec, inputs, entry);
    teamBuilds.markTaken(id, team, builtOn);
    return id;
  });
  planner.replanUsersOf(finished);
  return lacking;
}

async function takeBatch(parts: TeamParts, connection: TeamConnection, batch: Found[]): Promise<number> {
  const { vault, session, onTaken } = parts;
  const contents: Content[] = [];
  const whole: Found[] = [];

  async function download(found: Found): Promise<void> {
    try {
      for (const blob of found.entry.artifacts)
        contents.push(await connection.blobs.download(blob, () => session.scratchFile()));
      whole.push(found);
    } catch (error) {
      if (!(error instanceof DamagedBlob)) throw error;
      if (connection.canWrite) await connection.cache.discard(found.key);
    }
  }

  try {
    await pMap(batch, download, { concurrency: CONNECTIONS - 1 });
    if (whole.length === 0) return 0;
    const taken = await vault.put(contents, () => {
      const entered = enter(parts, connection.teamId, whole);
      onTaken(entered.flatMap(({ entry }) => entry.artifacts.map(({ sha256 }) => sha256)));
      return entered.length;
    });
    if (connection.canWrite) await connection.cache.noteUsed(whole.map(({ key }) => key));
    return taken;
  } finally {
    await discardFiles(contents);
  }
}

/** Finishes those of the builds that the cache holds whole and valid. Returns how many. */
export async function takeResults(parts: TeamParts, connection: TeamConnection, builds: Sought[]): Promise<number> {
  const byKey = new Map(builds.map((build) => [build.key, build]));
  const found: Found[] = [];
  for (const { key, entry, builtOn } of await connection.cache.lookUp([...byKey.keys()])) {
    const build = byKey.get(key);
    const checked = build && v.safeParse(entrySchemas[build.spec.kind], entry);
    if (checked?.success) found.push({ ...build!, entry: checked.output, builtOn });
    else if (connection.canWrite) await connection.cache.discard(key);
  }
  let taken = 0;
  for (const batch of inBatches(found)) taken += await takeBatch(parts, connection, batch);
  return taken;
}
