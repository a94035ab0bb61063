import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { launchApp } from '../../support/app.ts';
import { save } from '../../support/images.ts';
import { builtCli } from '../../support/paths.ts';
import { sample, stamped, tiles } from '../inputs.ts';
import { duration, freshFolder, measured, median, peer, race, ratio, report, run, timed } from '../measure.ts';

async function projectOf(count) {
  const folder = freshFolder();
  renameSync(await tiles(count, 32), join(folder, 'art'));
  save(join(folder, 'art/saved.png'), await sample('albedo.png'));
  save(join(folder, 'artkiln.json'), JSON.stringify({ source: 'art', targets: { game: { out: 'out' } } }));
  return folder;
}

const measuredBuild = (folder) => measured('build', '--project', folder);

let saves = 0;

/** From the end of a save to a new file in the target. */
async function saveToTarget(folder, runs) {
  const stamp = () => statSync(join(folder, 'out/saved.png')).ctimeMs;
  const times = [];
  for (let round = 0; round < Math.max(5, runs); round++) {
    const repainted = await sharp(await sample('albedo.png'))
      .modulate({ hue: 7 * ++saves })
      .png()
      .toBuffer();
    await setTimeout(1500);
    const before = stamp();
    writeFileSync(join(folder, 'art/saved.png'), repainted);
    times.push(
      await timed(async () => {
        while (stamp() === before) await setTimeout(3);
      }),
    );
  }
  return duration(median(times));
}

async function watchedSaves(folder, runs, isInWindowToo) {
  const child = spawn(process.execPath, [builtCli, 'build', '--watch', '--project', folder]);
  await once(child.stdout, 'data');
  report('a saved 1024² PNG reaches its target, --watch', await saveToTarget(folder, runs));
  child.kill();
  await once(child, 'exit');
  if (!isInWindowToo) return;
  const { app, page } = await launchApp(freshFolder(), { library: null, args: ['--project', folder] });
  await page.locator('.target', { hasText: 'Up to date' }).waitFor({ timeout: 120_000 });
  await page.locator('.count', { hasText: /Pending 0/ }).waitFor({ timeout: 120_000 });
  report('the same, in the window', await saveToTarget(folder, runs));
  await app.close();
}

export async function projects({ runs }) {
  for (const count of [2000, 20_000]) {
    const folder = await projectOf(count);
    const build = (...args) => timed(() => run(process.execPath, builtCli, 'build', '--project', folder, ...args));
    const cold = await measuredBuild(folder);
    report(
      `${count} files, cold`,
      duration(cold.seconds),
      `${cold.own.toFixed(0)} MB`,
      `${cold.all.toFixed(0)} MB with workers`,
    );
    const times = await race(runs, {
      changed: async () => (save(join(folder, 'art/saved.png'), stamped(await sample('albedo.png'), ++saves)), build()),
      idle: () => build(),
      check: () => build('--check'),
      stat: () => timed(() => peer('bare-stat', join(folder, 'art'), join(folder, 'out'))),
    });
    report(
      'nothing to do',
      duration(times.idle),
      `${ratio(times.idle, times.stat)} a bare stat`,
      `${(await measuredBuild(folder)).own.toFixed(0)} MB`,
    );
    report('--check', duration(times.check));
    report('one 1024² file changed', duration(times.changed));
    await watchedSaves(folder, runs, count === 2000);
  }
}
