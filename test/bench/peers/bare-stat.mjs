// One look at every file below some folders.
import { readdirSync, statSync } from 'node:fs';

for (const folder of process.argv.slice(2))
  for (const name of readdirSync(folder, { recursive: true })) statSync(`${folder}/${name}`);
