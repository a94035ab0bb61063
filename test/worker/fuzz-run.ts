import { fork } from 'node:child_process';
import { once } from 'node:events';

const PATIENCE_MS = 10_000;

/** Decodes the mutations numbered from `first`, and gives a count of each outcome and a line for each fault. */
export async function fuzz(first, count, paths = []) {
  const [outcomes, faults] = [{}, []];
  for (let next = first; next < first + count;) {
    const child = fork(new URL('fuzz-child.ts', import.meta.url), [next, first + count, ...paths], { execArgv: [] });
    const watchdog = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
    let input;
    child.on('message', ({ number, name, outcome, fault }) => {
      watchdog.refresh();
      if (name) [input, next] = [`${number} (${name})`, number + 1];
      else if (fault) faults.push(`${input}: ${fault}`);
      else outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    });
    const [code, signal] = await once(child, 'close');
    clearTimeout(watchdog);
    if (!input) throw new Error('The fuzzer did not start.');
    if (code !== 0) faults.push(`${input}: ${child.killed ? 'it hung' : `it crashed with ${signal ?? code}`}`);
  }
  return { outcomes, faults };
}
