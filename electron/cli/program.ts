import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { MAX_WORKERS } from '../../shared/limits.ts';
import { driveProblemOf, explainStorageFault } from '../library/library.ts';
import { UsageError, wholeNumber, type GlobalOptions } from './context.ts';
import { addExportCommands } from './export-commands.ts';
import { EXIT, say } from './output.ts';
import { addProjectCommands } from './project-commands.ts';
import { addQueryCommands } from './query-commands.ts';
import { addRecipeCommand } from './recipe-command.ts';
import { addTeamCommands } from './team-commands.ts';
import { addUpkeepCommands } from './upkeep-commands.ts';
import { addWorkCommands } from './work-commands.ts';

export async function runProgram(): Promise<void> {
  const program: Command = new Command('artkiln')
    .description("Turns a game team's source art into what the game loads, and into launcher covers.")
    .version(version)
    .option(
      '--library <folder>',
      "the library, or a portable one's file (default: $ARTKILN_LIBRARY, else the one that the app opens)",
    )
    .option(
      '--workers <n>',
      'worker processes (default: one a core, at least two; 0 leaves encoding to the team)',
      (text) => (text === '0' ? 0 : wholeNumber(text, MAX_WORKERS)),
    )
    .addOption(
      new Option('--team <url>', 'share work and results, and so source art, through this PostgreSQL database').env(
        'ARTKILN_TEAM',
      ),
    )
    .option('--project <folder>', 'the project (default: the nearest artkiln.json); other commands use its library')
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    // A mistyped option is quoted back, with its value.
    .configureOutput({ outputError: (text, write) => write(text.replace(/(:\/\/[^:\s]*:)\S*@/g, '$1…@')) })
    .exitOverride()
    .hook('preAction', () => {
      const { workers, team } = program.opts<GlobalOptions>();
      // On Linux and macOS this replaces the arguments, whose password any user could read in the list of processes.
      if (program.getOptionValueSource('team') === 'cli') process.title = 'artkiln';
      if (workers === 0 && !team) throw new UsageError('--workers 0 leaves all encoding to a team, and none is set.');
    });
  for (const add of [
    addWorkCommands,
    addProjectCommands,
    addQueryCommands,
    addExportCommands,
    addRecipeCommand,
    addUpkeepCommands,
    addTeamCommands,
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
