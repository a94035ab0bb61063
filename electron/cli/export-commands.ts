import { sep } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import * as v from 'valibot';
import { pointSchema, storeIds, type Point, type StoreId } from '../../shared/covers/model.ts';
import { describeExport, formatSize, OUT_OF_DATE } from '../../shared/words.ts';
import { exportLooseCovers } from '../library/library.ts';
import { conclude, inLibrary, UsageError } from './context.ts';
import { say, sayProblems } from './output.ts';

interface CoverOptions {
  store: StoreId | 'all';
  out: string;
  portrait?: string;
  logo?: string;
  focus?: Point;
  sheet?: boolean;
}

function parseFocus(text: string): Point {
  const [x, y, ...more] = text.split(',').map((part) => (part.trim() ? Number(part) : NaN));
  const point = { x, y };
  if (more.length === 0 && v.is(pointSchema, point)) return point;
  throw new InvalidArgumentError('Give two numbers from 0 to 1, such as 0.5,0.3.');
}

export function addExportCommands(program: Command): void {
  program
    .command('export')
    .description('make a folder hold the variants of every asset, and manifest.json')
    .argument('<folder>')
    .option('--originals', 'write the originals too')
    .option('--only <folder>', 'only this folder of the library, such as props/door')
    .action((folder: string, { originals, only }: { originals?: boolean; only?: string }, command: Command) =>
      inLibrary(
        command,
        async (library) => {
          const scope = only
            ? library.catalogue.idsUnder(only.replaceAll(sep, '/').replace(/\/+$/, '').normalize())
            : undefined;
          if (scope?.length === 0) throw new UsageError(`The library has no folder ${only}.`);
          const onWait = (): void => say(`Waiting for another export to ${folder}.`);
          const summary = await library.export(folder, { originals, scope, onWait });
          sayProblems([
            ...summary.failed,
            ...summary.left,
            ...summary.outOfDate.map((path) => ({ path, reason: OUT_OF_DATE })),
          ]);
          return { json: summary, lines: [describeExport(summary)], failed: summary.failed.length > 0 };
        },
        { mustExist: true, onlyToRead: true },
      ),
    );

  program
    .command('covers')
    .description("write a store's covers from one picture")
    .argument('<art>', 'the key art')
    .addOption(new Option('--store <store>', 'whose sizes to make').choices([...storeIds, 'all']).makeOptionMandatory())
    .requiredOption('--out <folder>', 'where to write them')
    .option('--portrait <art>', 'art for the upright slots')
    .option('--logo <file>', 'a logo with a transparent background')
    .option(
      '--focus <x>,<y>',
      "the key art's focal point, from 0 to 1 from the top left (default: guessed)",
      parseFocus,
    )
    .option('--sheet', 'also write a contact sheet')
    .action(
      async (keyArt: string, { store, out, portrait, logo, focus, sheet = false }: CoverOptions, command: Command) => {
        const stores = store === 'all' ? [...storeIds] : [store];
        const report = await exportLooseCovers({ keyArt, portraitArt: portrait, logo, focus, stores, sheet }, out);
        sayProblems(
          report.covers.flatMap(({ store: owner, slot, file, note }) =>
            note ? { path: `${owner} ${slot}`, reason: file ? note : `Not made. ${note}` } : [],
          ),
        );
        sayProblems(report.problems);
        for (const file of report.removed) say(`Removed ${file}, which can no longer be made.`);
        conclude(command, {
          json: report,
          lines: report.covers.flatMap(({ file, size }) => (file ? `${formatSize(size).padEnd(10)} ${file}` : [])),
          failed: report.problems.length > 0 || report.covers.some(({ file, required }) => required && !file),
        });
      },
    );
}
