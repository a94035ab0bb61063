import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { OWN_LIBRARY } from '../../../shared/project/model.ts';
import { ConfigError, noSuchTarget, placed, readConfig, type ReadConfig } from '../../../shared/project/read-config.ts';
import { isWithin, realPath } from '../disk/files.ts';
import { fold } from '../disk/names.ts';
import { routeFrom } from '../sources/root-map.ts';
import { consentedWriterOf } from './consent.ts';
import { readProjectText } from './project-file.ts';

/** A project's settings, with its folders as real paths that have been found safe to use. */
export interface Layout extends ReadConfig {
  folder: string;
  source: string;
  /** Of every target. */
  outs: Map<string, string>;
  /** Those that are to be built. */
  targets: string[];
}

export class ConsentNeeded extends ConfigError {
  readonly folders: string[];

  constructor(line: number, folders: string[]) {
    super(placed(line, `It asks to write outside the project, to ${folders.join(' and ')}.`));
    this.folders = folders;
  }
}

/** Where a path leads, although its end may not be there yet. Null behind a link that leads nowhere. */
function destinationOf(path: string): string | null {
  if (existsSync(path)) return realPath(path);
  if (dirname(path) === path) return path;
  const parent = destinationOf(dirname(path));
  const isDeadLink =
    parent && existsSync(parent) && lstatSync(parent).isDirectory() && lstatSync(path, { throwIfNoEntry: false });
  return parent && !isDeadLink ? join(parent, basename(path)) : null;
}

// By any letter case, since a teammate's disk may not tell them apart.
export const overlap = (a: string, b: string): boolean => isWithin(fold(a), fold(b)) || isWithin(fold(b), fold(a));

/** A repository can hold links, and one here would have the library write wherever it leads. */
export function assertHoldsNoLinks(library: string, depth = 2): void {
  if (!lstatSync(library, { throwIfNoEntry: false })) return;
  if (destinationOf(library) !== library)
    throw new ConfigError(
      `${library} is a link. Remove it, and name a library elsewhere with --library if you want one.`,
    );
  if (depth === 0 || !lstatSync(library).isDirectory()) return;
  for (const entry of readdirSync(library, { withFileTypes: true }))
    if (!entry.isFile()) assertHoldsNoLinks(join(library, entry.name), depth - 1);
}

function stillWritesTo(project: string, out: string): boolean {
  try {
    const { targets } = readConfig(readProjectText(project)).config;
    return Object.values(targets).some((target) => destinationOf(resolve(project, target.out)) === out);
  } catch {
    return false;
  }
}

/** Throws a ConfigError, of which `ConsentNeeded` is one. */
export function layoutOf(folder: string, text: string, library: string, only: string[] = []): Layout {
  const read = readConfig(text);
  const { config, lineOf } = read;
  const names = Object.keys(config.targets);
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new ConfigError(noSuchTarget(unknown, names));
  const source = destinationOf(resolve(folder, config.source)) ?? resolve(folder, config.source);
  const taken = new Map([
    ['the source folder', source],
    ["the project's library", join(folder, OWN_LIBRARY)],
    ['the library', destinationOf(library) ?? library],
  ]);
  const outs = new Map<string, string>();
  for (const [name, { out: written }] of Object.entries(config.targets)) {
    const refuse = (reason: string): never => {
      throw new ConfigError(placed(lineOf(['targets', name, 'out']), `"out" cannot be "${written}": ${reason}`));
    };
    if (process.platform !== 'win32' && /^[a-z]:\//i.test(written))
      refuse('this system has no such drive. Expected a path from this file.');
    const out = destinationOf(resolve(folder, written)) ?? refuse('a link on the way leads nowhere.');
    for (const [owner, path] of taken)
      if (overlap(out, path)) refuse(`it overlaps ${owner}. Expected a folder of its own.`);
    if (
      relative(folder, out)
        .split(sep)
        .some((part) => /^\.(git|hg|svn)[. ]*$/i.test(part))
    )
      refuse('that belongs to version control.');
    const writer = isWithin(folder, out) ? null : consentedWriterOf(out);
    if (writer && writer !== folder && stillWritesTo(writer, out))
      refuse(`the project in ${writer} builds there, and each would remove the other's files.`);
    taken.set(`the folder of "${name}"`, out);
    outs.set(name, out);
  }
  const targets = only.length > 0 ? names.filter((name) => only.includes(name)) : names;
  const outside = targets.filter(
    (name) => !isWithin(folder, outs.get(name)!) && consentedWriterOf(outs.get(name)!) !== folder,
  );
  if (outside[0])
    throw new ConsentNeeded(
      lineOf(['targets', outside[0], 'out']),
      outside.map((name) => outs.get(name)!),
    );
  return { ...read, folder, source, outs, targets };
}

/** A path under a folder that the settings name, as a path from the project's folder. */
export function inProject({ folder }: Layout, written: string, path = ''): string {
  return routeFrom(folder, resolve(folder, written, path)) || '.';
}
