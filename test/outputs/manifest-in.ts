import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8')).assets;
