import { Option, type Command } from 'commander';
import prettyBytes from 'pretty-bytes';
import prettyMs from 'pretty-ms';
import { statuses, type Status } from '../../shared/model.ts';
import { formatCount, formatSize } from '../../shared/words.ts';
import { inLibrary } from './context.ts';

export function addQueryCommands(program: Command): void {
  program
    .command('status')
    .description('show the counts')
    .action((_options, command: Command) =>
      inLibrary(command, (library) => {
        const counts = library.counts();
        const oldest =
          counts.oldestPendingSeconds === null ? '' : ` (oldest: ${prettyMs(counts.oldestPendingSeconds * 1000)})`;
        const lines = [
          `Pending      ${formatCount(counts.pending)}${oldest}`,
          `Done         ${formatCount(counts.done)}`,
          `Error        ${formatCount(counts.error)}`,
          `Queue drops  ${formatCount(counts.queueDrops)} (skipped wake-ups: no work is lost)`,
          `Originals    ${prettyBytes(counts.originalBytes)}`,
          `Variants     ${prettyBytes(counts.variantBytes)}`,
        ];
        return { json: counts, lines };
      }),
    );

  program
    .command('list')
    .description('list the assets')
    .addOption(new Option('--status <status>', 'only those with this status').choices(statuses))
    .option('--search <text>', 'only those whose name holds this')
    .action(({ status: shelf, search }: { status?: Status; search?: string }, command: Command) =>
      inLibrary(command, ({ catalogue }) => {
        const assets = catalogue.withVariants(catalogue.ids({ shelf, search }).sort((a, b) => a - b));
        const json = assets.map(({ id, name, status, role, facts, sha256, error, variants }) => ({
          id,
          name,
          status,
          role,
          width: facts?.width ?? null,
          height: facts?.height ?? null,
          sha256,
          error,
          variants: variants.map(({ id: _id, ...variant }) => variant),
        }));
        const lines = assets.map(({ id, name, status, role, facts, error }) =>
          [
            String(id).padStart(5),
            status.padEnd(7),
            (role ?? '').padEnd(6),
            (facts ? formatSize(facts) : '').padEnd(11),
            name,
            error?.message ?? '',
          ]
            .join('  ')
            .trimEnd(),
        );
        return { json, lines };
      }),
    );
}
