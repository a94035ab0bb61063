import { Option, type Command } from 'commander';
import { engineIds } from '../../shared/project/engines.ts';

const load = (): Promise<typeof import('./project-actions.ts')> => import('./project-actions.ts');

const collect = (value: string, values: string[] = []): string[] => [...values, value];

const targetOption = (): Option =>
  new Option('--target <name>', 'only this target (may be repeated)').argParser(collect);

export function addProjectCommands(program: Command): void {
  program
    .command('init')
    .description('start a project: write artkiln.json in this folder')
    .argument('[source]', 'the folder of source art', 'art')
    .addOption(new Option('--engine <engine>', 'start from targets that it loads').choices(engineIds))
    .action(async (source: string, _options, command: Command) => (await load()).init(source, command));

  program
    .command('build')
    .description("make every target's folder match the project's sources and settings")
    .addOption(targetOption())
    .option('--watch', 'and keep it so until interrupted')
    .addOption(new Option('--check', 'write nothing; fail if a target is out of date').conflicts('watch'))
    .option('--allow-outside', 'let this project write to the folders outside it that it now names, from now on')
    .action(async (_options, command: Command) => (await load()).build(command));

  program
    .command('report')
    .description("show each target's GPU memory and download size, and what is wasted")
    .addOption(targetOption())
    .option('--since <manifest>', 'and what changed since that artkiln-manifest.json (may be repeated)', collect)
    .option('--fit', 'and the size limits that meet each budget for the least loss')
    .option('--html <file>', 'write it as one self-contained page too')
    .action(async (_options, command: Command) => (await import('./report-action.ts')).report(command));
}
