import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { databaseIn } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { picture, save, savePictures } from '../support/images.ts';
import { cli, importAll, temporaryFolder } from '../support/library.ts';

test('an idle portable library is whole in its one file, which opens under any name and claims nothing around it', async () => {
  const { library, art } = await rig({ storage: 'db' });
  await importAll(library, await savePictures(art, 5));
  await setTimeout(100);
  const desktop = temporaryFolder();
  const file = join(desktop, 'My game (copy).db');
  await expect
    .poll(
      async () => (
        cpSync(databaseIn(library.folder), file),
        (await cli('status', '--json', '--library', file)).json().done
      ),
    )
    .toBe(5);
  save(join(desktop, 'sessions/art.png'), await picture(8, 8, 77));
  const run = (...args) => cli(...args, '--json', '--library', file);
  expect((await run('import', desktop)).json()).toMatchObject({ added: 1, done: 6 });
  expect((await run('backup', join(desktop, 'backup'))).status).toBe(0);
  expect((await run('verify')).json().damage).toEqual([]);
  expect(readdirSync(desktop).sort()).toEqual(['My game (copy).db', 'backup', 'sessions']);
});
