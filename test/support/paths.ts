import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../..');
export const builtCli = join(root, 'dist/node/artkiln.js');
export const builtWorker = join(root, 'dist/node/worker.js');

/** Real art and format files, which are no part of the project. Suites that read them skip themselves without. */
export const samplesFolder = join(root, '../shared/samples');
export const hasSamples = existsSync(samplesFolder);
