import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { MAX_WORKERS } from '../../shared/limits.ts';
import { clamp } from '../../shared/numbers.ts';

/** All paths are absolute, because a second launch hands them to a first that has another working folder. */
export type Launch = { library?: string; workers?: number; team?: string; paths: string[] };

export function parseLaunch(): Launch {
  // Not strict: Chromium's own switches are among the arguments.
  const { values, positionals } = parseArgs({
    args: process.argv.slice(1),
    options: {
      library: { type: 'string' },
      project: { type: 'string' },
      workers: { type: 'string' },
      team: { type: 'string' },
    },
    strict: false,
    allowPositionals: true,
  });
  const library = [values.project, values.library, process.env.ARTKILN_LIBRARY].find(
    (each) => typeof each === 'string',
  );
  const workers = parseInt(String(values.workers));
  return {
    library: library ? resolve(library) : undefined,
    workers: workers ? clamp(workers, 1, MAX_WORKERS) : undefined,
    team: typeof values.team === 'string' ? values.team : process.env.ARTKILN_TEAM,
    // Run from a checkout, the first is the app itself.
    paths: positionals.slice(process.defaultApp ? 1 : 0).map((path) => resolve(path)),
  };
}
