import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../..');
export const builtCli = join(root, 'dist/node/artkiln.js');
export const builtWorker = join(root, 'dist/node/worker.js');

/** Real art that is no part of the project. Suites that read it skip themselves where it is absent. */
export const sampleArt = join(root, '../shared/samples/art');
export const hasSampleArt = existsSync(sampleArt);
