import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { drawnArt } from './inputs.ts';
import { accept } from './suites/accept.ts';
import { atlases } from './suites/atlases.ts';
import { backlog } from './suites/backlog.ts';
import { budgets } from './suites/budgets.ts';
import { decoders } from './suites/decoders.ts';
import { commands, covers, largest } from './suites/features.ts';
import { migration } from './suites/migration.ts';
import { previews } from './suites/previews.ts';
import { projects } from './suites/projects.ts';
import { memory, scale } from './suites/scale.ts';
import { team } from './suites/team.ts';
import { astc, bc7, etc1s, resave, uastc } from './suites/textures.ts';
import { art, icons } from './suites/throughput.ts';

const usual = { art, icons, covers, commands };
const textures = { uastc, bc7, resave, astc, etc1s };
const suites = {
  ...usual,
  ...textures,
  decoders,
  atlases,
  team,
  accept,
  backlog,
  projects,
  scale,
  memory,
  largest,
  budgets,
  migration,
  previews,
};

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', default: Object.keys(usual).join() }, runs: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const groups = { all: suites, textures };
const chosen = values.only.split(',').flatMap((name) => (name in groups ? Object.keys(groups[name]) : name));
if (!chosen.every((name) => name in suites))
  throw new Error(`--only takes "all", "textures", or some of: ${Object.keys(suites).join(', ')}`);

const options = { folder: positionals[0] ? resolve(positionals[0]) : await drawnArt(), runs: Number(values.runs) };
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, medians of ${options.runs}`,
);
for (const name of chosen) {
  console.log(name);
  await suites[name](options);
}
