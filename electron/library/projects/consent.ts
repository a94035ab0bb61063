import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataFolder } from '../disk/location.ts';

// With the user's own data, where no repository can put one. A file each, so that two programs never lose one.
const fileFor = (project: string, out: string): string =>
  join(dataFolder(), 'consents', hash('sha256', `${project}\0${out}`));

/** Whether this user has let this project write to this folder outside it. Both are real paths. */
export const hasConsent = (project: string, out: string): boolean => existsSync(fileFor(project, out));

export function giveConsent(project: string, out: string): void {
  mkdirSync(dirname(fileFor(project, out)), { recursive: true });
  writeFileSync(fileFor(project, out), `${project} may write to ${out}\n`);
}
