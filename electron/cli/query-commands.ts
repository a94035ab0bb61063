import { Option, type Command } from 'commander';
import prettyBytes from 'pretty-bytes';
import prettyMs from 'pretty-ms';
import { statuses, type Status } from '../../shared/model.ts';
import { formatCount, formatSize } from '../../shared/words.ts';
import { inLibrary } from './context.ts';

const reading = { onlyToRead: true };

export function addQueryCommands(program: Command): void {
  program
    .command('status')
    .description('show the counts')
    .action((_options, command: Command) =>
      inLibrary(
        command,
        (library) => {
          const counts = library.counts();
          const oldest =
            counts.oldestPendingSeconds === null ? '' : ` (oldest: ${prettyMs(counts.oldestPendingSeconds * 1000)})`;
          const lines = [
            `Pending      ${formatCount(counts.pending)}${oldest}`,
            `Done         ${formatCount(counts.done)}`,
            `Error        ${formatCount(counts.error)}`,
            ...(counts.missing > 0
              ? [`Missing      ${formatCount(counts.missing)} (sources deleted from a watched folder)`]
              : []),
            `Queue drops  ${formatCount(counts.queueDrops)} (skipped wake-ups: no work is lost)`,
            `Originals    ${prettyBytes(counts.originalBytes)}`,
            `Variants     ${prettyBytes(counts.variantBytes)}`,
          ];
          return { json: counts, lines };
        },
        reading,
      ),
    );

  program
    .command('list')
    .description('list the assets')
    .addOption(new Option('--status <status>', 'only those with this status').choices(statuses))
    .addOption(new Option('--missing', 'only those whose source is missing').conflicts('status'))
    .option('--search <text>', 'only those whose name holds this')
    .action(
      ({ status: only, missing, search }: { status?: Status; missing?: boolean; search?: string }, command: Command) =>
        inLibrary(
          command,
          ({ catalogue }) => {
            const shelf = missing ? 'missing' : only;
            const assets = catalogue.withVariants(catalogue.ids({ shelf, search }).sort((a, b) => a - b));
            const json = assets.map(({ id, name, status, role, facts, sha256, error, sourceMissing, variants }) => ({
              id,
              name,
              status,
              role,
              width: facts?.width ?? null,
              height: facts?.height ?? null,
              sha256,
              error,
              sourceMissing,
              layers: facts?.layers,
              omitted: facts?.omitted,
              variants: status === 'done' ? variants.map(({ id: _id, ...variant }) => variant) : [],
            }));
            const lines = assets.map(({ id, name, status, role, facts, error, sourceMissing }) =>
              [
                String(id).padStart(5),
                status.padEnd(7),
                (role ?? '').padEnd(6),
                (facts ? formatSize(facts) : '').padEnd(11),
                name,
                error?.message ?? (sourceMissing ? 'Source missing' : (facts?.omitted ?? '')),
              ]
                .join('  ')
                .trimEnd(),
            );
            return { json, lines };
          },
          reading,
        ),
    );
}
