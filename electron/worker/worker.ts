import { AssetError, failureOf } from '../../shared/errors.ts';
import type { JobReply, JobRequest, TaskInput, TaskKind, TaskOutput } from '../../shared/tasks.ts';
import { Allowance, AllowanceExceeded } from './allowance.ts';
import { ScratchFault } from './content.ts';
import { startGuard } from './guard.ts';
import { sharp } from './sharp.ts';
import { build } from './tasks/build.ts';
import { preview } from './tasks/preview.ts';

type Handlers = { [Kind in TaskKind]: (input: TaskInput<Kind>, allowance: Allowance) => Promise<TaskOutput<Kind>> };

const handlers: Handlers = {
  build,
  preview,
  difference: async (...args) => (await import('./tasks/difference.ts')).difference(...args),
  inspect: async (...args) => (await import('./tasks/inspect.ts')).inspect(...args),
  covers: async (...args) => (await import('./tasks/covers.ts')).covers(...args),
  samples: async () => (await import('./tasks/samples.ts')).samples(),
};

async function perform({ id, kind, input, allowance }: JobRequest): Promise<JobReply> {
  try {
    return { id, output: await handlers[kind](input as never, new Allowance(allowance)) };
  } catch (error) {
    if (error instanceof AllowanceExceeded) return { id, needs: error.needs };
    if (error instanceof ScratchFault) return { id, storageFault: { code: error.code, message: error.message } };
    const isAllocation = !(error instanceof AssetError) && /allocat|out of memory/i.test(String(error));
    return { id, failure: failureOf(error, isAllocation ? 'out-of-memory' : 'internal') };
  }
}

// The pool runs one process a core, and a job's variants side by side, so libvips needs no threads of its own.
sharp.concurrency(1);
const guard = startGuard(Number(process.argv[2]));

process.on('message', async (request: JobRequest) => {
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
