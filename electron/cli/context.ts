import { join } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { StorageMode } from '../../shared/model.ts';
import { OWN_LIBRARY } from '../../shared/project/model.ts';
import { Library, locateLibrary, type Team } from '../library/library.ts';
import { EXIT, print, say, type Result } from './output.ts';

export interface GlobalOptions {
  library?: string;
  project?: string;
  workers?: number;
  team?: string;
  json?: boolean;
  storage?: StorageMode;
}

export class UsageError extends Error {}

export function wholeNumber(text: string, most = Number.MAX_SAFE_INTEGER): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(
    `Give a whole number from 1${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}.`,
  );
}

export function conclude(command: Command, result: Result): void {
  print(result, !!command.optsWithGlobals<GlobalOptions>().json);
  if (result.failed) process.exitCode = EXIT.failed;
}

/** Opens the library that the options name, runs a command's body in it, and prints the result. */
export async function inLibrary(
  command: Command,
  body: (library: Library) => Promise<Result> | Result,
  {
    mustExist = false,
    onlyToRead = false,
    folder,
  }: { mustExist?: boolean; onlyToRead?: boolean; folder?: string } = {},
): Promise<void> {
  const { library: option, project, workers, storage, team: teamUrl } = command.optsWithGlobals<GlobalOptions>();
  const ofProject = project && !option && !folder ? join(project, OWN_LIBRARY) : undefined;
  const location = locateLibrary(folder ?? option ?? ofProject);
  const library = await Library.open({
    folder: location.folder,
    mustExist: mustExist || location.mustExist || !!ofProject,
    workers,
    storage,
    onlyToRead,
    onWait: () => say('Waiting: another program is keeping the library locked.'),
  }).catch((error: Error) => {
    throw new UsageError(error.message);
  });
  let waitingFor: string | null = null;
  library.on('change', () => {
    if (library.waitingFor && library.waitingFor !== waitingFor) say(`${library.waitingFor} Waiting for it.`);
    waitingFor = library.waitingFor;
  });
  let team: Team | undefined;
  try {
    // Those that need a library to be there only read or tidy it.
    if (teamUrl && !mustExist) {
      const meanwhile = workers === 0 ? 'Waiting for it.' : 'Work goes on here meanwhile.';
      await library.setTeam((team = await (await import('./team-actions.ts')).joinTeam(command, meanwhile)));
    }
    if (library.isNew && !folder) say(`Created a library at ${library.folder}.`);
    else if (storage && storage !== library.storageMode)
      say(`--storage applies to a new library only. This one stays "${library.storageMode}".`);
    conclude(command, await body(library));
    await library.team?.finish();
  } finally {
    await library.close();
    team?.close();
  }
}
