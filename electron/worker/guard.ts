import { Worker } from 'node:worker_threads';
import { MiB } from '../../shared/numbers.ts';
import { OVER_ALLOWANCE } from '../../shared/tasks.ts';

const BASE_MIB = 1024;
const MARGIN = 2;

const watchLoop = `
  const { workerData: { parent, allowed } } = require('node:worker_threads');
  let peak = 0;
  for (;;) {
    Atomics.wait(allowed, 1, 0, 250);
    // Memory is given back lazily, so the limit never falls. The pool retires workers after large jobs.
    peak = Math.max(peak, Atomics.load(allowed, 0));
    const isOver = process.memoryUsage.rss() / ${MiB} > ${BASE_MIB} + ${MARGIN} * peak;
    if (isOver) require('node:fs').writeSync(2, '${OVER_ALLOWANCE}');
    if (isOver || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  }`;

/** Ends this process if its parent is gone or its memory runs away. A thread, since a decoder may block the main one. */
export function startGuard(parent: number): { allow(bytes: number): void } {
  const allowed = new Int32Array(new SharedArrayBuffer(8));
  new Worker(watchLoop, { eval: true, execArgv: [], workerData: { parent, allowed } }).unref();
  return { allow: (bytes) => void Atomics.add(allowed, 0, Math.trunc(bytes / MiB)) };
}
