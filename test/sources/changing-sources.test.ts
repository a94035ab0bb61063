import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit, sha256Of } from '../support/faults/audit.ts';
import { intercept } from '../support/faults/intercept.ts';
import { rig } from '../support/faults/rig.ts';
import { saveHeavy } from '../support/faults/storage.ts';

/** A real file, which `change` alters in the middle of each read: after its bytes, before the check that follows. */
async function changingFile(mebibytes, change) {
  const { library, art, folder } = await rig();
  const path = await saveHeavy(join(art, 'a.png'), mebibytes);
  let looks = 0;
  intercept(fs.promises, 'stat', (stat, target, ...rest) => {
    if (target === path && looks++ > 0) change(path, looks - 1, library);
    return stat(target, ...rest);
  });
  const summary = await library.importer.run([path]);
  return { summary, path, reads: looks - 1, stored: audit(folder).revisions.map(({ sha256 }) => sha256) };
}

function overwriteKeepingSizeAndTime(path) {
  const { atimeMs, mtimeMs, ctimeMs } = fs.statSync(path);
  const bytes = fs.readFileSync(path).reverse();
  // File times move in steps of a few milliseconds.
  while (fs.statSync(path).ctimeMs === ctimeMs) fs.writeFileSync(path, bytes);
  fs.utimesSync(path, atimeMs / 1000, mtimeMs / 1000);
}

const grow = (path) => fs.appendFileSync(path, 'more');

test.for([
  ['grows', 0, grow],
  ['grows', 1, grow],
  ['is cut short', 1, (path) => fs.truncateSync(path, 5000)],
  ['is overwritten in place', 1, overwriteKeepingSizeAndTime],
])('a file that %s while it is read is stored only as it ends up (%i MiB)', async ([, mebibytes, change]) => {
  const { stored, path } = await changingFile(mebibytes, (file, read) => read === 1 && change(file));
  expect(stored).toEqual([sha256Of(fs.readFileSync(path))]);
});

test.for([
  ['never stands still', grow, 'still being written'],
  ['is deleted', (path) => fs.rmSync(path, { force: true }), 'No such file'],
])('a file that %s is reported and not stored', async ([, change, reason]) => {
  const { stored, summary } = await changingFile(0, change);
  expect(summary.failed).toMatchObject([{ reason: expect.stringContaining(reason) }]);
  expect(stored).toEqual([]);
});

test('cancelling, as closing does, does not wait for a file to stand still', async () => {
  const { summary, reads } = await changingFile(0, (path, _read, library) => {
    grow(path);
    void library.importer.cancel();
  });
  expect(summary).toMatchObject({ cancelled: true, added: 0, failed: [] });
  expect(reads).toBe(1);
});
