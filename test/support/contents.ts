import { hash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

/** The hash of every file below a folder, and each folder, by name. The mirror's own record names its library, and is left out. */
export function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name !== '.artkiln-export.json');
  const describe = (path) => (statSync(path).isDirectory() ? 'folder' : hash('sha256', readFileSync(path)));
  return Object.fromEntries(names.sort().map((name) => [name.replaceAll(sep, '/'), describe(join(folder, name))]));
}
