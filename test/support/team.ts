import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { loadTeams } from '../../electron/library/library.ts';
import { contentsOf } from './contents.ts';
import { until } from './faults/processes.ts';
import { picture } from './images.ts';
import { startCli, temporaryFolder } from './library.ts';
import { builtWorker } from './paths.ts';
import { skipsPostgres, startPostgres } from './postgres.ts';
import { makeProject, oneTarget } from './project.ts';

export const teams = await loadTeams();
// Here, so that compiling it is no part of any test.
await import('../../electron/library/executors/team/queue.ts');

/** One server for a file of tests, each of which takes a database of its own. */
export function serverForFile() {
  const server = {};
  beforeAll(async () => void (skipsPostgres || Object.assign(server, await startPostgres())));
  afterAll(() => server.remove?.());
  return server;
}

/** Counts as slow, and as worth sending, but takes little time. */
export const SLOW = { format: 'webp', effort: 'thorough' };

/** Each call gives another checkout of the same project. */
export async function checkout(count, target = SLOW, side = 160) {
  const files = Array.from({ length: count }, (_, n) => [`art_${n}.png`, picture(side, side, n)]);
  return makeProject(oneTarget(target), Object.fromEntries(files));
}

export const outputOf = (project) => contentsOf(project.at('out'));
export const ask = (url, question) => teams.askTeam(teams.parseAddress(url), question);
export const statusOf = (url) => ask(url, (connection) => connection.status());

export function join(url) {
  const team = new teams.Team(teams.parseAddress(url));
  const problems = [];
  team.on('problem', (text) => problems.push(text));
  onTestFinished(() => team.close());
  return { team, problems };
}

/** Opens a project in this process, as a member of a team. */
export async function member(project, url, options = {}) {
  const library = await project.open({ workers: 1, ...options });
  const { team, problems } = join(url);
  library.setTeam(team);
  async function build() {
    const report = await library.project.build();
    await library.team.finish();
    return report;
  }
  return { library, team, problems, build };
}

/** A worker in this process, whose encoders are real processes. */
export async function workerFor(url, options = {}) {
  const worker = new teams.TeamWorker(join(url).team, { workers: 1, workerScript: builtWorker, ...options });
  const ended = [];
  worker.on('ended', (job, outcome) => ended.push({ ...job, ...outcome }));
  onTestFinished(() => worker.stop());
  await once(worker, 'ready');
  return { worker, ended };
}

export async function workerCommand(url, env = process.env) {
  const worker = startCli(['worker', '--workers', '1'], {
    env: { ...env, ARTKILN_TEAM: url, TMPDIR: temporaryFolder() },
  });
  await until(() => worker.output.stderr.includes('Building for'));
  return worker;
}

/** A way to one of the tests' own servers that can stop passing anything on, as a pulled cable does. */
export async function cableTo(url) {
  const through = new URL(url);
  const port = Number(through.port);
  const sockets = new Set();
  const cable = { isCut: false };
  const relay = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => cable.isCut || to.write(bytes)).on('error', () => {});
      from.on('close', () => cable.isCut || to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  through.port = relay.address().port;
  return Object.assign(cable, { url: through.href });
}
