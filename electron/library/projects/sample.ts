import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OWN_LIBRARY } from '../../../shared/project/model.ts';
import { createProject } from './create.ts';
import { projectFileIn } from './project-file.ts';

const SETTINGS = `{
  "$schema": "./${OWN_LIBRARY}/artkiln.schema.json",
  "source": "art",
  "targets": {
    "pc": { "out": "build/pc", "format": "dds", "budget": "11 MiB" },
    "web": { "out": "build/web", "format": "webp", "maxSize": 1024 }
  },
  "rules": [
    // Sprites and covers are shown flat, so they need no GPU format.
    { "match": ["sprites/**", "covers/**"], "target": "pc", "format": "png", "maxSize": 1024 },
    { "match": "textures/**", "target": "web", "maxSize": 512 },
    { "match": "models/**", "format": "copy" }
  ],
  "dismiss": { "uncompressed": ["sprites/**", "covers/**"] }
}
`;

/** One that is there already is left as the user has made it. */
export async function createSampleProject(folder: string, drawInto: (art: string) => Promise<void>): Promise<void> {
  if (existsSync(projectFileIn(folder))) return;
  await drawInto(join(folder, 'art'));
  await createProject(folder, {}, () => SETTINGS);
}
