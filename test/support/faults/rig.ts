import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { picture, save } from '../images.ts';
import { assetsIn, openLibrary, temporaryFolder } from '../library.ts';
import { builtWorker } from '../paths.ts';
import { jsonLinesIn, until } from './processes.ts';

/**
 * Real workers that can be watched and told to misbehave. Rules map a file's name to `crash`, `hang`, `hog`, `hold` or
 * `hold-reply`. Besides: `failWidth` (an encode of that width throws), `startUp: 'crash'` and `startUpMs`.
 */
export function faultyWorkers(initialRules = {}) {
  const folder = temporaryFolder();
  const [rules, log, hook, script] = ['rules', 'log', 'hook.mjs', 'worker.mjs'].map((name) => join(folder, name));
  const quoted = JSON.stringify;
  const hookUrl = pathToFileURL(hook).href;
  writeFileSync(
    hook,
    `import { misbehave } from ${quoted(pathToFileURL(join(import.meta.dirname, 'inside-worker.ts')))};
     if (process.send) await misbehave(${quoted(rules)}, ${quoted(log)});`,
  );
  writeFileSync(script, `await import(${quoted(hookUrl)}); await import(${quoted(pathToFileURL(builtWorker))});`);
  writeFileSync(log, '');
  const entries = () => jsonLinesIn(log);
  const matching = (wanted) => (name) =>
    entries().filter((entry) => entry.event === wanted && (!name || entry.name === name));
  const workers = {
    script,
    /** Gives the built command the same workers. */
    env: { ...process.env, NODE_OPTIONS: `--import ${hookUrl}` },
    entries,
    starts: matching('start'),
    ends: matching('end'),
    started: (name) => until(() => workers.starts(name)[0]),
    obey(next) {
      writeFileSync(`${rules}.new`, quoted(next));
      renameSync(`${rules}.new`, rules);
    },
  };
  workers.obey(initialRules);
  return workers;
}

/** A library on faulty workers, with a folder for art. Retries do not wait unless the options say so. */
export async function rig({ rules, ...options } = {}) {
  const workers = faultyWorkers(rules);
  const art = temporaryFolder();
  const folder = options.folder ?? join(temporaryFolder(), 'library');
  const open = (more) =>
    openLibrary({ workers: 2, retryDelays: [0, 0], workerScript: workers.script, folder, ...options, ...more });
  let seed = 100;
  const draw = async (name, width = 32, height = 16) => save(join(art, name), await picture(width, height, seed++));
  return { library: await open(), open, workers, art, folder, draw };
}

export const widthsOf = ({ variants }) => variants.map(({ width }) => width);
export const outcomesOf = (library, id) =>
  library.catalogue
    .detail(id)
    .attempts.map(({ outcome }) => outcome)
    .reverse();

/** Each asset's status, or its error's code, by name. */
export const standings = (library) =>
  Object.fromEntries(assetsIn(library).map(({ name, status, error }) => [name, error?.code ?? status]));
