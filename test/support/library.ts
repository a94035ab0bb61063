import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Library } from '../../electron/library/library.ts';
import { builtCli, builtWorker } from './paths.ts';

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'artkiln-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A real library with real workers, closed when the test ends. */
export async function openLibrary(options = {}) {
  const library = await Library.open({
    folder: options.folder ?? temporaryFolder(),
    workerScript: builtWorker,
    ...options,
  });
  onTestFinished(() => library.close());
  return library;
}

export const assetsIn = (library) => library.catalogue.withVariants(library.catalogue.ids({}));

/** Imports, works until all is settled, and returns the imported assets. */
export async function importAll(library, paths, options = {}) {
  const { ids } = await library.importer.run(paths, options);
  await library.workThrough(ids);
  return library.catalogue.withVariants(ids);
}

/** Starts the built command. `ended` gives its exit status and output. */
export function startCli(args, options = {}) {
  const child = spawn(process.execPath, [builtCli, ...args], options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = new Promise((resolve) =>
    child.on('close', (status) => resolve({ status, ...output, json: () => JSON.parse(output.stdout) })),
  );
  return { child, output, ended };
}

export const cli = (...args) => startCli(args).ended;

export { contentsOf } from './contents.ts';
