import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataFolder } from '../disk/location.ts';

// With the user's own data, where no repository can put one. A file each, so that two programs never lose one.
const fileFor = (out: string): string => join(dataFolder(), 'consents', hash('sha256', out));

/** The one project that this user has let write to a folder outside it. Both are real paths. */
export function consentedWriterOf(out: string): string | null {
  return existsSync(fileFor(out)) ? readFileSync(fileFor(out), 'utf8') : null;
}

export function giveConsent(project: string, out: string): void {
  mkdirSync(dirname(fileFor(out)), { recursive: true });
  writeFileSync(fileFor(out), project);
}
