import { parseArgs } from 'node:util';
import { fuzz } from '../worker/fuzz-run.ts';

// npm run fuzz -- [--first N] [--count N] [further files to mutate]
const { values, positionals } = parseArgs({
  options: { first: { type: 'string', default: '0' }, count: { type: 'string', default: '500000' } },
  allowPositionals: true,
});
const { outcomes, faults } = await fuzz(Number(values.first), Number(values.count), positionals);
console.table(outcomes);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
