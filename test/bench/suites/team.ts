import { execFile, spawn } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { loadTeams } from '../../../electron/library/library.ts';
import { MiB, sum } from '../../../shared/numbers.ts';
import { save } from '../../support/images.ts';
import { builtCli } from '../../support/paths.ts';
import { skipsPostgres, startPostgres } from '../../support/postgres.ts';
import { sample } from '../inputs.ts';
import { duration, freshFolder, race, ratio, report, timed } from '../measure.ts';

const TEXTURES = 8;
const SIDE = 2048;
const SIMULATED_WORKERS = 8;
const SECONDS_OF_LOAD = 5;

async function checkouts() {
  const albedo = await sample('albedo.png');
  const textures = await Promise.all(
    Array.from({ length: TEXTURES }, (_, n) =>
      sharp(albedo)
        .resize(SIDE, SIDE)
        .modulate({ hue: 25 * n })
        .png()
        .toBuffer(),
    ),
  );
  const config = { source: 'art', targets: { web: { out: 'out', format: 'ktx2', codec: 'uastc' } } };
  return () => {
    const folder = freshFolder();
    save(join(folder, 'artkiln.json'), JSON.stringify(config));
    textures.forEach((bytes, n) => save(join(folder, `art/albedo_${n}.png`), bytes));
    return folder;
  };
}

async function builds(server, runs) {
  const checkout = await checkouts();
  function build(source, ...args) {
    const command = [builtCli, 'build', '--json', '--project', checkout(), ...args];
    return timed(async () => {
      const counts = JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
      if (counts[source] !== TEXTURES) throw new Error(`Not every texture was counted as ${source}.`);
    });
  }
  let url;
  const seconds = await race(runs, {
    cold: () => build('encoded', '--workers', '2'),
    async onWorkers() {
      url = await server.newDatabase();
      const command = [builtCli, 'worker', '--workers', '1', '--team', url];
      const workers = [0, 1].map(() => spawn(process.execPath, command, { stdio: ['ignore', 'ignore', 'pipe'] }));
      await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')));
      return build('fromTeam', '--team', url, '--workers', '0').finally(() =>
        Promise.all(workers.map((worker) => (worker.kill(), once(worker, 'exit')))),
      );
    },
    warm: () => build('fromTeam', '--team', url),
  });
  report(`${TEXTURES} UASTC textures of ${SIDE}², two local cores`, duration(seconds.cold));
  report('on two one-core workers', duration(seconds.onWorkers), `${ratio(seconds.onWorkers, seconds.cold)} the time`);
  report('a new clone with a warm cache', duration(seconds.warm), `${ratio(seconds.cold, seconds.warm)} as fast`);
}

/** Of the server and its children, living and ended. Linux only. */
function cpuSecondsOf({ pid }) {
  const ticks = readdirSync('/proc').map((name) => {
    try {
      const fields = readFileSync(`/proc/${name}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
      return [Number(name), fields[1]].includes(pid()) ? sum(fields.slice(11, 15)) : 0;
    } catch {
      return 0;
    }
  });
  return sum(ticks) / 100;
}

/** The real protocol with no encoding: send an input, lease its job, fetch the input, publish a result, take that. */
async function sustained(server, size) {
  const { askTeam, parseAddress } = await loadTeams();
  const address = parseAddress(await server.newDatabase());
  const noise = randomBytes(size);
  const newBlob = () => {
    const bytes = Buffer.concat([randomBytes(16), noise], size);
    return [{ sha256: hash('sha256', bytes), size }, () => [bytes]];
  };
  const published = new Map();
  const results = [];

  async function worker({ blobs, cache }, queue) {
    await queue.work(
      async ({
        data: {
          key,
          inputs: [input],
        },
      }) => {
        await cache.holds([key]);
        await blobs.download(input);
        const [result, read] = newBlob();
        await cache.publish([{ key, entry: { artifacts: [result] } }], read);
        published.get(key)();
        return {};
      },
    );
  }
  async function sendOne({ blobs, cache }, queue) {
    const [input, read] = newBlob();
    const key = input.sha256;
    const arrived = new Promise((resolve) => published.set(key, resolve));
    await cache.holds([key]);
    await blobs.upload(input, read);
    await queue.send({ key, inputs: [input] });
    await arrived;
    await queue.statesOf([key]);
    const [{ entry }] = await cache.lookUp([key]);
    await blobs.download(entry.artifacts[0]);
    await cache.noteUsed([key]);
    results.push(entry.artifacts[0]);
  }
  const connected = (count, body, others = []) =>
    count === 0 ? body(others) : askTeam(address, (connection) => connected(count - 1, body, [...others, connection]));

  await connected(SIMULATED_WORKERS, async (connections) => {
    for (const connection of connections) await worker(connection, await connection.startQueue({ isForWorker: true }));
    async function rateOf(step) {
      const [cpuBefore, ending] = [cpuSecondsOf(server), setTimeout(SECONDS_OF_LOAD * 1000)];
      let [steps, isOver] = [0, false];
      void ending.then(() => (isOver = true));
      const seconds = await timed(() =>
        Promise.all(
          [...connections, ...connections].map(async (connection) => {
            for (; !isOver; steps++) await step(connection, await connection.queue(), steps);
          }),
        ),
      );
      return [steps / seconds, `${duration((cpuSecondsOf(server) - cpuBefore) / steps)} of the server's CPU each`];
    }
    const label = size < MiB ? `${size / 1024} KiB` : `${size / MiB} MiB`;
    const [jobs, jobCost] = await rateOf(sendOne);
    report(
      `jobs of ${label} in and out`,
      `${jobs.toFixed(0)} a second`,
      `${((4 * jobs * size) / MiB).toFixed(0)} MiB/s moved`,
      jobCost,
    );
    if (size < MiB) return;
    const [hits, hitCost] = await rateOf(({ blobs }, _queue, step) => blobs.download(results[step % results.length]));
    report(
      `cache hits of ${label}`,
      `${hits.toFixed(0)} a second`,
      `${((hits * size) / MiB).toFixed(0)} MiB/s`,
      hitCost,
    );
  });
}

export async function team({ runs }) {
  if (skipsPostgres) return report('skipped', 'PostgreSQL is not installed');
  const server = await startPostgres({ settings: { fsync: 'on' } });
  try {
    await builds(server, runs);
    for (const size of [1024, 4 * MiB]) await sustained(server, size);
  } finally {
    await server.remove();
  }
}
