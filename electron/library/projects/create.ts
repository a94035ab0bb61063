import { existsSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import schemaText from '../../../docs/artkiln.schema.json?raw';
import { inline } from '../../../shared/project/edit-json.ts';
import { MODEL_FILES, starts, type EngineId, type Start } from '../../../shared/project/engines.ts';
import { isModelName } from '../../../shared/project/gltf.ts';
import { OWN_LIBRARY } from '../../../shared/project/model.ts';
import { ConfigError } from '../../../shared/project/read-config.ts';
import type { ProjectConfig } from '../../../shared/project/schema.ts';
import { codeOf, explainFileFault } from '../disk/faults.ts';
import { ensureFolder, makeFolders, realPath } from '../disk/files.ts';
import { routeFrom } from '../sources/root-map.ts';
import { walk } from '../sources/walk.ts';
import { assertHoldsNoLinks, layoutOf, overlap } from './layout.ts';
import { projectFileIn } from './project-file.ts';

const SCHEMA_FILE = 'artkiln.schema.json';

export const ownLibraryOf = (folder: string): string => join(folder, OWN_LIBRARY);

/** Makes the library's folder, which keeps itself out of git and gives editors the schema with no network. */
export function prepareOwnLibrary(folder: string): void {
  const library = ownLibraryOf(folder);
  assertHoldsNoLinks(library);
  try {
    ensureFolder(library);
    if (!existsSync(join(library, '.gitignore'))) writeFileSync(join(library, '.gitignore'), '*\n');
    if (!existsSync(join(library, SCHEMA_FILE))) writeFileSync(join(library, SCHEMA_FILE), schemaText);
  } catch (error) {
    throw new ConfigError(`Cannot keep the project's library in ${library}. ${explainFileFault(error)}`);
  }
}

function startingText(source: string, { name, note, target, compresses }: Start, hasModels: boolean): string {
  const copyRule = inline({ match: MODEL_FILES, format: 'copy' });
  return `{
  "$schema": "./${OWN_LIBRARY}/${SCHEMA_FILE}",
  "source": ${inline(source)},
  "targets": {
    // ${note}
    ${inline(name)}: ${inline(target)}
  },
${compresses ? '  "dismiss": { "uncompressed": "**" },\n' : ''}  "rules": [
    // { "match": "props/**", "maxSize": 512 },
    ${hasModels ? '' : '// '}${copyRule}
  ]
}
`;
}

/** Writes a first `artkiln.json`, never over another, and makes the source folder if there is none. */
export async function createProject(
  given: string,
  { source: typed = 'art', engine }: { source?: string; engine?: EngineId },
  textFor = startingText,
): Promise<ProjectConfig> {
  await makeFolders(given);
  const folder = realPath(given);
  const source = resolve(folder, typed.replaceAll('\\', '/'));
  const start = starts[engine ?? 'none'];
  const out = [start.target.out, `build/${start.name}`, `built-${start.name}`].find(
    (each) => !overlap(join(folder, each), source),
  );
  if (!out) throw new ConfigError('The source folder cannot hold the project. Name a folder inside it, such as "art".');
  const hasModels = (await walk([source], {})).others.some(({ path }) => isModelName(path));
  const text = textFor(routeFrom(folder, source), { ...start, target: { ...start.target, out } }, hasModels);
  const { config } = layoutOf(folder, text, ownLibraryOf(folder));
  await writeFile(projectFileIn(folder), text, { flag: 'wx' }).catch((error: unknown) => {
    const reason = codeOf(error) === 'EEXIST' ? 'It is there already, and is left as it is.' : explainFileFault(error);
    throw new ConfigError(`${projectFileIn(folder)}: ${reason}`);
  });
  // Godot would import the sources as well as what is built from them.
  const hidesSource = engine === 'godot' && !existsSync(source);
  await makeFolders(source);
  if (hidesSource) await writeFile(join(source, '.gdignore'), '');
  prepareOwnLibrary(folder);
  return config;
}
