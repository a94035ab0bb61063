import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MiB } from '../../../shared/numbers.ts';
import type { ConfigEdit } from '../../../shared/project/config-edit.ts';
import { editConfig } from '../../../shared/project/edit-config.ts';
import { PROJECT_FILE } from '../../../shared/project/model.ts';
import { ConfigError } from '../../../shared/project/read-config.ts';
import { explainFileFault } from '../disk/faults.ts';
import { realPath, replaceFile } from '../disk/files.ts';

const LARGEST_FILE = 4 * MiB;

export const projectFileIn = (folder: string): string => join(folder, PROJECT_FILE);

/** The real path of a project that is named by its folder or its file. With `climbs`, of the nearest from there up. */
export function findProject(start: string, { climbs = false } = {}): string | null {
  for (let folder = resolve(start, basename(start) === PROJECT_FILE ? '..' : ''); ; folder = dirname(folder)) {
    if (existsSync(projectFileIn(folder))) return realPath(folder);
    if (!climbs || dirname(folder) === folder) return null;
  }
}

export function readProjectText(folder: string): string {
  try {
    const stats = statSync(projectFileIn(folder));
    if (!stats.isFile() || stats.size > LARGEST_FILE) throw new Error('Expected a text file of at most 4 MiB.');
    return legacyHookDecode(readFileSync(projectFileIn(folder)), 'utf-8');
  } catch (error) {
    throw new ConfigError(`${PROJECT_FILE}: ${explainFileFault(error)}`);
  }
}

/** Only while the file still holds `before`, so that nobody's edit is lost. */
export async function replaceProjectText(folder: string, before: string, after: string): Promise<void> {
  const hasMark = readFileSync(projectFileIn(folder))[0]! >= 0xef;
  await replaceFile(projectFileIn(folder), (hasMark ? '\uFEFF' : '') + after, () => {
    if (readProjectText(folder) !== before)
      throw new ConfigError(`${PROJECT_FILE} has been changed since, so it is left as it is.`);
  });
}

export async function editProjectFile(
  folder: string,
  edits: ConfigEdit[],
  check: (text: string) => void,
): Promise<{ before: string; after: string }> {
  const before = readProjectText(folder);
  const after = edits.reduce(editConfig, before);
  check(after);
  if (after !== before) await replaceProjectText(folder, before, after);
  return { before, after };
}
