import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished, vi } from 'vitest';

/** Puts `wrapper(real, ...args)` round a function of one of Node's modules, until the test ends. */
export function intercept(owner, name, wrapper) {
  const real = owner[name];
  const spy = vi.spyOn(owner, name).mockImplementation((...args) => wrapper(real, ...args));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}
