import type { Command } from 'commander';

const load = (): Promise<typeof import('./team-actions.ts')> => import('./team-actions.ts');

export function addTeamCommands(program: Command): void {
  program
    .command('worker')
    .description('build for the team until interrupted')
    .action(async (_options, command: Command) => (await load()).work(command));

  const team = program.command('team').description("look after the team's database");
  team
    .command('status')
    .description("the team's queue, workers and cache")
    .action(async (_options, command: Command) => (await load()).status(command));
  team
    .command('prune')
    .description('trim the cache to its cap')
    .option('--cap <size>', 'first set the cap for the whole team, such as "50 GiB"')
    .action(async (_options, command: Command) => (await load()).prune(command));
}
