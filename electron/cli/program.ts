import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { MAX_WORKERS } from '../../shared/limits.ts';
import { driveProblemOf, explainStorageFault } from '../library/library.ts';
import { UsageError, wholeNumber } from './context.ts';
import { addExportCommands } from './export-commands.ts';
import { EXIT, say } from './output.ts';
import { addProjectCommands } from './project-commands.ts';
import { addQueryCommands } from './query-commands.ts';
import { addRecipeCommand } from './recipe-command.ts';
import { addUpkeepCommands } from './upkeep-commands.ts';
import { addWorkCommands } from './work-commands.ts';

export async function runProgram(): Promise<void> {
  const program = new Command('artkiln')
    .description("Turns a game team's source art into what the game loads, and into launcher covers.")
    .version(version)
    .option(
      '--library <folder>',
      "the library, or a portable one's file (default: $ARTKILN_LIBRARY, else the one that the app opens)",
    )
    .option('--workers <n>', 'worker processes (default: one a core, at least two)', (text) =>
      wholeNumber(text, MAX_WORKERS),
    )
    .option('--project <folder>', 'the project (default: the nearest artkiln.json); other commands use its library')
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const add of [
    addWorkCommands,
    addProjectCommands,
    addQueryCommands,
    addExportCommands,
    addRecipeCommand,
    addUpkeepCommands,
  ])
    add(program);

  // A reader that has gone, as in "artkiln list | head", changes neither the work nor its exit status.
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || (process.exitCode = EXIT.failed));
  try {
    // Said outright, because under the packaged app's runtime commander would expect Electron's own arguments.
    await program.parseAsync(process.argv, { from: 'node' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
      return;
    }
    say(explainStorageFault(error));
    process.exitCode = error instanceof UsageError || driveProblemOf(error) === 'damaged' ? EXIT.usage : EXIT.failed;
  }
}
