import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadProjects } from '../../electron/library/library.ts';
import { save } from './images.ts';
import { openLibrary, startCli, temporaryFolder } from './library.ts';
import { builtWorker } from './paths.ts';

export const oneTarget = (target = {}, rest = {}) => ({
  source: 'art',
  targets: { pc: { out: 'out', ...target } },
  ...rest,
});

/** A project on disk. `files` are relative to its source folder, `art`. */
export async function makeProject(config, files = {}, folder = join(temporaryFolder(), 'game')) {
  const home = temporaryFolder();
  const project = {
    folder,
    at: (...path) => join(project.folder, ...path),
    configure: (next) =>
      save(project.at('artkiln.json'), typeof next === 'string' ? next : JSON.stringify(next, null, 2)),
    put: async (name, bytes) => save(project.at('art', name), await bytes),
    read: (...path) => readFileSync(project.at(...path)),
    manifest: (out = 'out') => JSON.parse(project.read(out, 'artkiln-manifest.json')).files,
    start: (...args) => startCli(args, { cwd: project.folder, env: { ...process.env, ARTKILN_HOME: home } }),
    run: (...args) => project.start(...args).ended,
    async build(...args) {
      const { stdout, ...ended } = await project.run('build', '--json', ...args);
      return { ...ended, ...(stdout && JSON.parse(stdout)) };
    },
    /** In this process, which is quicker. */
    async open({ workers = 2, retryDelays, workerScript = builtWorker, ...options } = {}) {
      const place = { folder: project.folder, library: project.at('.artkiln'), ...options };
      (await loadProjects()).prepareOwnLibrary(project.folder);
      const library = await openLibrary({ folder: place.library, workers, retryDelays, workerScript });
      await library.openProject(place);
      return library;
    },
  };
  project.configure(config);
  for (const [name, bytes] of Object.entries(files)) await project.put(name, bytes);
  return project;
}
