import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtCli } from '../support/paths.ts';

const scratch = mkdtempSync(join(tmpdir(), 'artkiln-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
export const freshFolder = () => mkdtempSync(join(scratch, 'run-'));

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => quantile(values, 0.5);

export function run(program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}
export const artkiln = (library, ...args) => run(process.execPath, builtCli, ...args, '--library', library);
export const peer = (name, ...args) =>
  run(process.execPath, join(import.meta.dirname, 'peers', `${name}.mjs`), ...args);

export async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Leaves no earlier run's writes for the next to wait on. */
const settleDisk = () => spawnSync('sync');

/** Runs the contenders in turn, round after round. Each returns its seconds; this returns their medians. */
export async function race(runs, contenders) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < runs; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      settleDisk();
      times[name].push(await contender());
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, seconds]) => [name, median(seconds)]));
}

export const duration = (seconds) =>
  seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(2)} s`;
export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;
export const report = (label, ...values) => console.log(`  ${label.padEnd(48)} ${values.join(', ')}`);

/** A process and all below it, with resident megabytes and CPU seconds. Linux only. */
export function processTree(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
    const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    const isWorker = readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('worker.js');
    return [
      { pid, isWorker, peak, megabytes: fields[21] / 256, cpu: (fields[11] + fields[12]) / 100 },
      ...children.flatMap(processTree),
    ];
  } catch {
    return [];
  }
}

/** Milliseconds between frames, while `step` runs in the page once a frame. */
export async function frameTimes(page, frames, step) {
  const gaps = await page.evaluate(`(async () => {
    const gaps = [];
    for (let frame = 0, last = performance.now(); frame < ${frames}; frame++) {
      (${step})(frame);
      await new Promise(requestAnimationFrame);
      gaps.push(-last + (last = performance.now()));
    }
    return gaps;
  })()`);
  return `median ${median(gaps).toFixed(0)} ms a frame, 95th percentile ${quantile(gaps, 0.95).toFixed(0)} ms`;
}

/** A command's seconds, and its peak megabytes: its own, and with those of its workers. */
export async function measured(...args) {
  const child = spawn(process.execPath, [builtCli, ...args], { stdio: 'ignore' });
  const peaks = new Map();
  const timer = setInterval(() => processTree(child.pid).forEach(({ pid, peak }) => peaks.set(pid, peak)), 20);
  const seconds = await timed(() => once(child, 'exit'));
  clearInterval(timer);
  if (child.exitCode !== 0) throw new Error(`artkiln ${args.join(' ')} failed.`);
  return { seconds, own: peaks.get(child.pid), all: [...peaks.values()].reduce((a, b) => a + b, 0) };
}
