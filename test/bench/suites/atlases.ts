import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { save } from '../../support/images.ts';
import { builtCli, hasSamples, root, samplesFolder } from '../../support/paths.ts';
import { readAtlas, sprite } from '../../support/sprites.ts';
import { duration, freshFolder, median, peer, race, ratio, report, run, timed } from '../measure.ts';

const DRAWN = 5000;
const REPAINTS = 5;
/** It brings a quarter of a gigabyte with it, so it is no dependency, and is fetched when first raced. */
const ASSETPACK = '@assetpack/core@1.7.0';
const peerHome = join(root, '.cache/peers/assetpack');

function installPeer() {
  if (existsSync(join(peerHome, 'node_modules/@assetpack/core'))) return;
  save(join(peerHome, 'package.json'), '{}');
  const options = { cwd: peerHome, shell: true, stdio: 'inherit' };
  if (spawnSync(`npm install --ignore-scripts --no-audit ${ASSETPACK}`, options).status !== 0)
    throw new Error(`${ASSETPACK} could not be installed.`);
}

function newProject() {
  const folder = freshFolder();
  const config = { source: 'art', targets: { web: { out: 'out', atlas: 'all' } } };
  save(join(folder, 'artkiln.json'), JSON.stringify(config));
  return { folder, sprites: join(folder, 'art/sprites'), sheet: join(folder, 'out/all.json') };
}

const drawn = (index, seed = index) => sprite(16 + ((index * 37) % 49), 16 + ((index * 53) % 47), seed, index % 4);

function describePages(sheets, out) {
  const frames = sheets.flatMap(({ frames: all, meta }) =>
    Object.values(all).map(({ frame }) => [`${meta.image} ${frame.x} ${frame.y}`, frame.w * frame.h]),
  );
  const area = sheets.reduce((total, { meta }) => total + meta.size.w * meta.size.h, 0);
  const covered = [...new Map(frames).values()].reduce((total, each) => total + each, 0);
  const bytes = sheets.reduce((total, { meta }) => total + statSync(join(out, meta.image)).size, 0);
  const figures = `${(area / 1e6).toFixed(2)} Mpx, ${Math.round((100 * covered) / area)}% full, ${Math.round(bytes / 1024)} KiB`;
  return { area, text: `${frames.length} frames on ${sheets.length} page(s), ${figures}` };
}

const pagesIn = (out) =>
  describePages(
    readdirSync(out).flatMap((name) => {
      const sheet = name.endsWith('.json') && JSON.parse(readFileSync(join(out, name), 'utf8'));
      return sheet.frames ? sheet : [];
    }),
    out,
  );

async function raceCold(label, { folder }, runs) {
  const [ours, theirs] = [join(folder, 'out'), join(folder, 'theirs')];
  const times = await race(runs, {
    artkiln() {
      for (const made of [ours, join(folder, '.artkiln')]) rmSync(made, { recursive: true, force: true });
      return timed(() => run(process.execPath, builtCli, 'build', '--project', folder));
    },
    assetpack: () => timed(() => peer('assetpack', peerHome, join(folder, 'art'), theirs)),
  });
  const [own, other] = [pagesIn(ours), pagesIn(theirs)];
  report(`${label}: Artkiln`, duration(times.artkiln), own.text);
  report(`${label}: AssetPack`, duration(times.assetpack), other.text);
  report(
    `${label}: against it`,
    `${ratio(times.assetpack, times.artkiln)} as fast`,
    `${ratio(own.area, other.area)} the area`,
  );
}

/** From the save to the moment that the page has been replaced. */
async function timeRepaints(label, { folder, sprites, sheet }, name, paintWith) {
  save(join(sprites, name), await paintWith(0));
  const child = spawn(process.execPath, [builtCli, 'build', '--watch', '--project', folder]);
  try {
    await once(child.stdout, 'data');
    const page = readAtlas(sheet).frames[`sprites/${name}`].page.path;
    const times = [];
    for (let round = 1; round <= REPAINTS; round++) {
      await setTimeout(700);
      const [bytes, before] = [await paintWith(round), statSync(page).ino];
      times.push(
        await timed(async () => {
          writeFileSync(join(sprites, name), bytes);
          while (statSync(page).ino === before && child.exitCode === null) await setTimeout(3);
        }),
      );
    }
    report(`${label}: a repaint reaches its page`, duration(median(times)), `slowest ${duration(Math.max(...times))}`);
  } finally {
    child.kill();
    await once(child, 'close');
  }
}

export async function atlases({ runs }) {
  installPeer();
  const repaint = (seed) => drawn(1, 0.5 + seed);
  if (hasSamples) {
    const project = newProject();
    cpSync(join(samplesFolder, 'sprites'), project.sprites, { recursive: true, preserveTimestamps: true });
    await raceCold('sample sprites', project, runs);
    await timeRepaints('sample sprites', project, 'extra.png', repaint);
    // AssetPack takes only the first frame of a GIF, so this is the same work for both.
    const stills = newProject();
    const filter = (path) => !path.endsWith('.gif');
    cpSync(join(samplesFolder, 'sprites'), stills.sprites, { recursive: true, preserveTimestamps: true, filter });
    await raceCold('their PNGs alone', stills, runs);
  }
  const project = newProject();
  for (let index = 0; index < DRAWN; index++)
    save(join(project.sprites, `set${Math.floor(index / 100)}/frame_${index}.png`), await drawn(index));
  // Once, since AssetPack is long over so many.
  await raceCold(`${DRAWN} drawn sprites`, project, 1);
  await timeRepaints(`${DRAWN} drawn sprites`, project, 'set0/frame_1.png', repaint);
}
