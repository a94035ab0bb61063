import type { Command } from 'commander';
import prettyMs from 'pretty-ms';
import { BYTE_SIZE, bytesOf } from '../../shared/project/schema.ts';
import { formatMemory } from '../../shared/report/words.ts';
import type { TeamJob } from '../../shared/team/messages.ts';
import { describeCache, describeQueue, describeWorker } from '../../shared/team/words.ts';
import { counted, formatSize } from '../../shared/words.ts';
import { explainStorageFault, loadTeams, type Team, type TeamAddress } from '../library/library.ts';
import { conclude, UsageError, type GlobalOptions } from './context.ts';
import { keepMemoryFlat, untilSignalled } from './long-runs.ts';
import { print, say } from './output.ts';

async function addressFor(command: Command): Promise<TeamAddress> {
  const { team } = command.optsWithGlobals<GlobalOptions>();
  if (!team) throw new UsageError('Name the team with --team <postgres URL>, or in ARTKILN_TEAM.');
  try {
    return (await loadTeams()).parseAddress(team);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

/** `meanwhile` says what happens while the server is away. */
export async function joinTeam(command: Command, meanwhile: string): Promise<Team> {
  return new (await loadTeams()).Team(await addressFor(command))
    .on('problem', (text) => say(`${text} ${meanwhile}`))
    .on('back', () => say("The team's server is back."));
}

const describeJob = ({ spec, key }: TeamJob): string =>
  `${key.slice(0, 8)} ${spec.kind === 'analysis' ? 'analysis' : `${formatSize(spec)} ${spec.codec ?? spec.format}`}`;

export async function work(command: Command): Promise<void> {
  const { workers, json = false } = command.optsWithGlobals<GlobalOptions>();
  if (workers === 0) throw new UsageError('A worker needs --workers of 1 or more.');
  keepMemoryFlat();
  const team = await joinTeam(command, 'Trying again until it answers.');
  const worker = new (await loadTeams()).TeamWorker(team, { workers });
  worker.once('ready', () =>
    say(`Building for ${team.address.label}, ${counted(worker.slots, 'job')} at a time. Press Ctrl-C to stop.`),
  );
  worker.on('ended', (job, { failure }, ms) => {
    const line = failure
      ? `Failed ${describeJob(job)}: ${failure.message}`
      : `Built ${describeJob(job)} in ${prettyMs(ms)}`;
    print({ json: { key: job.key, kind: job.spec.kind, ms: Math.round(ms), failure }, lines: [line] }, json);
  });
  // A machine that cannot build would otherwise use up the tries of every job in the queue.
  const unfit = new Promise<never>((_resolve, reject) => {
    worker.on('fault', (error) => reject(new Error(`This machine cannot build. ${explainStorageFault(error)}`)));
    team.on('change', () => {
      if (team.connection?.canWrite === false && !team.problem)
        reject(new UsageError("This user may only read the team's cache, and a worker must write to it."));
    });
  });
  try {
    await Promise.race([untilSignalled(), unfit]);
  } finally {
    await worker.stop();
    team.close();
  }
}

export async function status(command: Command): Promise<void> {
  const { askTeam } = await loadTeams();
  const found = await askTeam(await addressFor(command), (connection) => connection.status());
  conclude(command, {
    json: found,
    lines: [
      `Team     ${found.address}${found.canWrite ? '' : ' (read-only)'}`,
      `Cache    ${describeCache(found)}`,
      `Queue    ${describeQueue(found)}`,
      `Workers  ${found.workers.length || 'none'}`,
      ...found.workers.map((worker) => `  ${worker.name}: ${describeWorker(worker)}`),
    ],
  });
}

export async function prune(command: Command): Promise<void> {
  const { cap } = command.opts<{ cap?: string }>();
  // A bare "50" would be 50 bytes, and empty the whole team's cache.
  if (cap !== undefined && !(BYTE_SIZE.test(cap) && /\D$/.test(cap) && Number.isSafeInteger(bytesOf(cap))))
    throw new UsageError('--cap takes a size with its unit, such as "50 GiB".');
  const { askTeam } = await loadTeams();
  const [freedBytes, found] = await askTeam(
    await addressFor(command),
    async (connection) => [await connection.prune(cap ? bytesOf(cap) : undefined), await connection.status()] as const,
  );
  conclude(command, {
    json: { freedBytes, cache: found.cache },
    lines: [`Freed ${formatMemory(freedBytes)}. The cache has ${describeCache(found)}.`],
  });
}
