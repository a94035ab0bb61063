import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { save } from '../../support/images.ts';
import { artkiln, duration, freshFolder, race, ratio, report, run, timed } from '../measure.ts';

export async function accept({ runs }) {
  const folder = freshFolder();
  // Nothing is decoded, so any bytes will do: 256 files from 0.5 to 7.5 MB.
  for (let n = 0; n < 256; n++) save(join(folder, `${n}.png`), randomBytes(500_000 + (n % 8) * 1_000_000));
  const into = (copy) => async () => {
    const target = freshFolder();
    return timed(() => copy(target)).finally(() => rmSync(target, { recursive: true }));
  };
  const times = await race(runs, {
    cp: into((target) => [run('cp', '-r', folder, target), run('sync')]),
    fs: into((target) => artkiln(target, 'import', folder, '--no-wait')),
    db: into((target) => artkiln(target, 'import', folder, '--no-wait', '--storage', 'db')),
  });
  report('cp -r and sync, 1 GB', duration(times.cp));
  for (const mode of ['fs', 'db'])
    report(`import --no-wait, ${mode} mode`, duration(times[mode]), `${ratio(times[mode], times.cp)} as long`);
}
