import { AssetError, failureOf } from '../../shared/errors.ts';
import type {
  CoreGrant,
  JobProgress,
  JobReply,
  JobRequest,
  TaskInput,
  TaskKind,
  TaskOutput,
} from '../../shared/tasks.ts';
import { Allowance, AllowanceExceeded } from './allowance.ts';
import { ScratchFault } from './content.ts';
import { spare } from './cores.ts';
import { startGuard } from './guard.ts';
import { lowerPriority } from './priority.ts';
import { sharp } from './sharp.ts';
import { build } from './tasks/build.ts';
import { preview } from './tasks/preview.ts';

type Handlers = {
  [Kind in TaskKind]: (
    input: TaskInput<Kind>,
    allowance: Allowance,
    onProgress: (fraction: number) => void,
  ) => Promise<TaskOutput<Kind>>;
};

const handlers: Handlers = {
  build,
  preview,
  page: async (input, _allowance, onProgress) => (await import('./tasks/page.ts')).page(input, onProgress),
  difference: async (input, allowance) => (await import('./tasks/difference.ts')).difference(input, allowance),
  snapshot: async (input, allowance) => (await import('./tasks/snapshot.ts')).snapshot(input, allowance),
  inspect: async (input, allowance) => (await import('./tasks/inspect.ts')).inspect(input, allowance),
  covers: async (input, allowance) => (await import('./tasks/covers.ts')).covers(input, allowance),
  samples: async (input) => (await import('./tasks/samples.ts')).samples(input),
};

const PROGRESS_MS = 400;

function progressReporter(id: number): (fraction: number) => void {
  let last = performance.now();
  return (fraction) => {
    if (performance.now() - last < PROGRESS_MS) return;
    last = performance.now();
    process.send?.({ id, fraction } satisfies JobProgress);
  };
}

async function perform({ id, kind, input, allowance }: JobRequest): Promise<JobReply> {
  try {
    return { id, output: await handlers[kind](input as never, new Allowance(allowance), progressReporter(id)) };
  } catch (error) {
    if (error instanceof AllowanceExceeded) return { id, needs: error.needs };
    if (error instanceof ScratchFault) return { id, storageFault: { code: error.code, message: error.message } };
    const isAllocation = !(error instanceof AssetError) && /allocat|out of memory/i.test(String(error));
    return { id, failure: failureOf(error, isAllocation ? 'out-of-memory' : 'internal') };
  }
}

// The pool runs one process a core, and a job's variants side by side, so libvips needs no threads of its own.
sharp.concurrency(1);
lowerPriority();
const guard = startGuard(Number(process.argv[2]));

process.on('message', async (request: JobRequest | CoreGrant) => {
  if ('spareCores' in request) return void (spare.cores = request.spareCores);
  guard.allow(request.allowance);
  const reply = await perform(request);
  guard.allow(-request.allowance);
  process.send?.(reply);
});
// A plain exit would wait for an encode in flight.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches the whole process group. The parent decides, so that it is never mistaken for a crash.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.send?.('ready');
