import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { killAtEachBoundary, killAtRandom, killExportAtEachBoundary, Trial } from '../support/faults/kill-harness.ts';
import { isWindows } from '../support/faults/processes.ts';

describe.skipIf(isWindows).concurrent('SIGKILL', { timeout: 300_000 }, () => {
  test.for(storageModes)('at each write boundary of import and commit loses nothing (%s)', async (storage) => {
    const expected = [
      'draft database',
      'before commit',
      'commit',
      ...(storage === 'fs' ? ['half a file', 'rename'] : []),
    ];
    expect(await killAtEachBoundary(storage)).toEqual(expect.arrayContaining(expected));
  });

  test('at each write boundary of an export leaves whole files, and the next export is as a clean one', async () => {
    expect(await killExportAtEachBoundary()).toBeGreaterThan(12);
  });

  test('in the middle of a drop leaves the rest to the next run', async () => {
    using trial = new Trial('fs');
    for (let n = 0; n < 12; n++) await trial.save(`${n}.png`, { width: 20 });
    const { assets } = await trial.launch({ dieAt: 30 });
    expect(assets.length).toBeLessThan(12);
    expect((await trial.resume()).assets.map(({ status }) => status)).toEqual(Array(12).fill('done'));
  });

  test('among icons that are flushed by the batch loses nothing', async () => {
    using trial = new Trial('fs');
    for (let round = 0; round < 6; round++) {
      for (let n = 0; n < 46; n++) await trial.save(`${n}.png`, { width: 20 });
      expect(await trial.launch({ dieAt: 70 + 3 * round })).toMatchObject({ wasKilled: true });
    }
    expect((await trial.launch()).events.filter(({ moved }) => moved).length).toBeLessThan(46);
  });

  test('at random moments, of the program, the parent or the workers, loses nothing', async () => {
    expect(await killAtRandom({ kills: 12, seed: 4 })).toMatchObject({ kills: 12, libraries: 2 });
  });

  test.for([
    ['originals', 1],
    ['artifacts', 2],
  ])('is caught when rows of %s are committed before their bytes', async ([table, lateFrom]) => {
    await expect(killAtEachBoundary('fs', { lateFrom })).rejects.toThrow(`one of the ${table} is missing`);
  });

  // A kill cannot show this, since the system still writes out what a dead program left in its cache.
  test('every blob is flushed, renamed, and its folder flushed, before a commit that is flushed too', async () => {
    using trial = new Trial('fs');
    await trial.save('large.png', { isLarge: true });
    const { events } = await trial.launch();
    const moves = events.filter(({ moved }) => moved);
    expect(moves).toHaveLength(5);
    // 2 is SQLite's FULL.
    expect(events.filter(({ entered }) => entered).map(({ flushing }) => flushing)).toEqual(Array(5).fill(2));
    for (const move of moves) {
      const at = events.indexOf(move);
      const commit = events.findIndex(({ write }, index) => index > at && write === 'commit');
      expect(events.slice(0, at)).toContainEqual({ synced: move.moved });
      expect(events.slice(at, commit)).toContainEqual({ synced: dirname(move.to) });
    }
  });
});
