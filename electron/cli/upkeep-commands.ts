import type { Command } from 'commander';
import prettyBytes from 'pretty-bytes';
import { counted, describeDamage } from '../../shared/words.ts';
import type { Library } from '../library/library.ts';
import { inLibrary } from './context.ts';
import { say, type Result } from './output.ts';
import { work } from './work-commands.ts';

async function verify(library: Library, repair: boolean): Promise<Result> {
  const { rebuilding, ...report } = await library.upkeep.verify(repair);
  const rebuildFailed = rebuilding.length > 0 && (await work(library, rebuilding)).failed;
  const remaining = report.damage.filter(({ repaired }) => !repaired).length;
  const verdict =
    report.damage.length === 0
      ? 'all intact'
      : `${report.damage.length} damaged, ${report.damage.length - remaining} repaired`;
  if (remaining > 0)
    say(
      repair
        ? 'No source still has the damaged bytes. Restore them from a backup.'
        : 'Run "artkiln verify --repair" to mend what can be.',
    );
  const lines = [
    ...report.damage.map((damage) => `${damage.name}: ${describeDamage(damage)}`),
    `Checked ${counted(report.checked, 'stored file')}: ${verdict}`,
  ];
  return { json: report, lines, failed: remaining > 0 || rebuildFailed };
}

async function clean({ upkeep }: Library, dryRun: boolean): Promise<Result> {
  const freedBytes = dryRun ? (await upkeep.report()).reclaimableBytes : await upkeep.cleanUp();
  return { json: { freedBytes }, lines: [`${dryRun ? 'Would free' : 'Freed'} ${prettyBytes(freedBytes)}`] };
}

async function backUp({ upkeep }: Library, folder: string): Promise<Result> {
  const report = await upkeep.backUp(folder);
  if (report.damaged > 0)
    say(`${counted(report.damaged, 'damaged file')} could not be copied. Run "artkiln verify --repair".`);
  return { json: report, lines: [`Backed up to ${report.folder}`], failed: report.damaged > 0 };
}

export function addUpkeepCommands(program: Command): void {
  const existing = { mustExist: true };
  program
    .command('verify')
    .description('check every stored byte against its hash')
    .option('--repair', 'rebuild damaged variants, and restore damaged originals from their sources')
    .action(({ repair = false }: { repair?: boolean }, command: Command) =>
      inLibrary(command, (library) => verify(library, repair), existing),
    );

  program
    .command('clean')
    .description('remove stale variants, and orphaned or temporary files')
    .option('--dry-run', 'only say how much would be freed')
    .action(({ dryRun = false }: { dryRun?: boolean }, command: Command) =>
      inLibrary(command, (library) => clean(library, dryRun), existing),
    );

  program
    .command('backup')
    .description('copy the library, even while it is in use, to an empty folder')
    .argument('<folder>')
    .action((folder: string, _options, command: Command) =>
      inLibrary(command, (library) => backUp(library, folder), { ...existing, onlyToRead: true }),
    );
}
