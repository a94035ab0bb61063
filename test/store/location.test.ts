import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locateLibrary, rememberLibrary } from '../../electron/library/library.ts';
import { intercept } from '../support/faults/intercept.ts';
import { temporaryFolder } from '../support/library.ts';

test('a choice of library that cannot be saved leaves the last one', () => {
  const home = temporaryFolder();
  vi.stubEnv('ARTKILN_HOME', home).stubEnv('ARTKILN_LIBRARY', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  rememberLibrary('/first');
  intercept(fs, 'writeFileSync', (write, path) => {
    write(path, '');
    throw Object.assign(new Error('full'), { code: 'ENOSPC' });
  });

  expect(() => rememberLibrary('/second')).toThrow('full');
  expect(locateLibrary(undefined)).toEqual({ folder: '/first', mustExist: true });
});
