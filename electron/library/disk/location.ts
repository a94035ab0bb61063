import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface Location {
  /** A library's folder, or a portable library's file. */
  folder: string;
  /** A library that was opened before must still be there: an unplugged drive never turns into an empty library. */
  mustExist: boolean;
}

// macOS has no variable of its own that moves this folder.
export const dataFolder = (): string => process.env.ARTKILN_HOME || envPaths('Artkiln', { suffix: '' }).data;
const choiceFile = (): string => join(dataFolder(), 'current-library');

/** The same answer for the window and the command: the option, the environment, the last one chosen, the usual one. */
export function locateLibrary(option: string | undefined): Location {
  const named = option ?? process.env.ARTKILN_LIBRARY;
  if (named) return { folder: resolve(named), mustExist: false };
  if (existsSync(choiceFile())) return { folder: readFileSync(choiceFile(), 'utf8'), mustExist: true };
  return { folder: join(dataFolder(), 'library'), mustExist: false };
}

export function rememberLibrary(folder: string): void {
  mkdirSync(dataFolder(), { recursive: true });
  const draft = `${choiceFile()}.new`;
  writeFileSync(draft, folder, { flush: true });
  renameSync(draft, choiceFile());
}
