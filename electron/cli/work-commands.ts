import { Option, type Command } from 'commander';
import { causes, type AssetFailure, type ErrorCode } from '../../shared/errors.ts';
import { hasNews, withoutUnchanged } from '../../shared/imports.ts';
import { storageModes, type ImportSummary } from '../../shared/model.ts';
import { roles, type Role } from '../../shared/roles.ts';
import { describeImport, formatCount } from '../../shared/words.ts';
import type { Library } from '../library/library.ts';
import { conclude, inLibrary, UsageError, wholeNumber, type GlobalOptions } from './context.ts';
import { keepMemoryFlat, untilInterrupted } from './long-runs.ts';
import { print, say, sayProblems, type Result } from './output.ts';
import { withProgress } from './progress.ts';

const storageOption = (): Option =>
  new Option('--storage <mode>', 'where a new library keeps bytes (default: fs)').choices(storageModes);

function sayErrors(library: Library, ids: number[]): AssetFailure[] {
  const errors = library.catalogue.errorsAmong(ids);
  sayProblems(errors.map(({ name, message }) => ({ path: name, reason: message })));
  return errors;
}

/** Works until these assets, or all, are done or error. Only errors among what it handled count against it. */
export async function work(library: Library, ids?: number[]): Promise<Result & { json: { errors: AssetFailure[] } }> {
  keepMemoryFlat();
  const handled = ids ?? library.catalogue.ids({ shelf: 'pending' });
  if (!ids) library.on('failed', (id) => handled.push(id));
  await withProgress(library, () => library.workThrough(ids));
  const errors = sayErrors(library, handled);
  const { pending, done, error } = library.counts();
  const lines = [`Library: ${formatCount(done)} done, ${formatCount(error)} error, ${formatCount(pending)} pending`];
  const json = { pending, done, error, errors };
  return { json, lines, failed: errors.length > 0 };
}

function importResult(summary: ImportSummary, errors?: AssetFailure[]): Result & { json: object } {
  const { cancelled: _cancelled, outcomes: _outcomes, ...json } = summary;
  const reasons = [...Map.groupBy(summary.skipped, ({ reason }) => reason)].map(
    ([reason, all]) => `  skipped ${formatCount(all.length)}: ${reason}`,
  );
  return { json, lines: [describeImport(summary, errors), ...reasons], failed: summary.failed.length > 0 };
}

/** Ctrl-C calls an import off, where a kill leaves it to be resumed. */
async function cancellable(library: Library, importing: Promise<ImportSummary>): Promise<ImportSummary> {
  const cancel = (): void => void library.importer.cancel();
  process.once('SIGINT', cancel);
  const summary = await importing.finally(() => process.off('SIGINT', cancel));
  if (summary.cancelled) process.kill(process.pid, 'SIGINT');
  return summary;
}

/** Finishes what a kill or a quit cut short, and then works until nothing is pending. */
async function run(library: Library): Promise<Result> {
  const resumed = await withProgress(library, () => library.importer.resume());
  for (const summary of resumed) say(`Resumed an import: ${describeImport(summary)}`);
  const unstored = resumed.flatMap(({ failed }) => failed);
  sayProblems(unstored);
  const worked = await work(library);
  return { ...worked, failed: worked.failed || unstored.length > 0 };
}

export function addWorkCommands(program: Command): void {
  program
    .command('import')
    .description('store files and folders, then make their variants')
    .argument('<path...>', 'files or folders')
    .option('--no-wait', 'store them as pending and exit')
    .addOption(new Option('--role <role>', 'set the role instead of detecting it').choices(roles))
    .addOption(storageOption())
    .action((paths: string[], { wait, role }: { wait: boolean; role?: Role }, command: Command) =>
      inLibrary(command, async (library) => {
        if (wait) library.start();
        const summary = await cancellable(
          library,
          withProgress(library, () => library.importer.run(paths, { role })),
        );
        sayProblems(summary.failed);
        if (!wait) return importResult(summary);
        const worked = await work(library, summary.ids).catch((error: unknown) => {
          conclude(command, importResult(summary));
          throw error;
        });
        const stored = importResult(summary, worked.json.errors);
        return {
          json: { ...stored.json, ...worked.json },
          lines: [...stored.lines, ...worked.lines],
          failed: stored.failed || worked.failed,
        };
      }),
    );

  program
    .command('run')
    .description('finish any import that was cut short, and work until nothing is pending')
    .action((_options, command: Command) => inLibrary(command, run));

  program
    .command('retry')
    .description('make errored assets pending, then work until nothing is')
    .argument('[id...]', 'as shown by "list" (default: all)', (text, ids: number[] = []) => [...ids, wholeNumber(text)])
    .addOption(new Option('--cause <code>', 'only errors with this code').choices(Object.keys(causes)))
    .action((ids: number[], { cause }: { cause?: ErrorCode }, command: Command) =>
      inLibrary(command, async (library) => {
        const unknown = ids.find((id) => library.catalogue.byIds([id]).length === 0);
        if (unknown) throw new UsageError(`There is no asset ${unknown}.`);
        await library.edits.retry(ids.length > 0 ? library.catalogue.listedAmong({ cause }, ids) : { cause });
        return work(library);
      }),
    );

  program
    .command('watch')
    .description('import a folder, then follow its changes until interrupted')
    .argument('<folder>')
    .addOption(storageOption())
    .action((folder: string, _options, command: Command) =>
      inLibrary(command, async (library) => {
        const interrupted = untilInterrupted(library);
        library.on('failed', (id) => sayErrors(library, [id]));
        library.on('watchProblem', say);
        library.on('watchedImport', async (summary) => {
          if (!hasNews(summary)) return;
          const { ids } = withoutUnchanged(summary);
          sayProblems(summary.failed);
          print(importResult(summary, await library.settle(ids)), !!command.optsWithGlobals<GlobalOptions>().json);
        });
        library.start();
        const following = library.watching
          .follow(folder, { remember: false })
          .then(() => say(`Watching ${folder}. Press Ctrl-C to stop.`));
        await Promise.race([following.then(() => interrupted), interrupted]);
        return { json: library.counts(), lines: [] };
      }),
    );
}
