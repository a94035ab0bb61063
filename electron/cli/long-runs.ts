import { setFlagsFromString } from 'node:v8';
import type { Library } from '../library/library.ts';
import { say } from './output.ts';

/** Over a long run V8 would let its heap grow to several times what is in use, to no gain: little here outlives a job. */
export function keepMemoryFlat(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}

/** Resolves on Ctrl-C, or once nobody reads the output. Meanwhile it says when work stalls and resumes. */
export function untilInterrupted(library: Library): Promise<unknown> {
  let stall: string | null = null;
  library.on('change', () => {
    const now = library.activity().stall;
    if (now !== stall) say((stall = now) ?? 'Work has resumed.');
  });
  return new Promise((resolve) => {
    process.once('SIGINT', resolve).once('SIGTERM', resolve);
    process.stdout.once('error', resolve);
  });
}
