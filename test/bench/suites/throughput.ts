import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { roles } from '../../../shared/roles.ts';
import { launchApp } from '../../support/app.ts';
import { builtCli } from '../../support/paths.ts';
import { tiles } from '../inputs.ts';
import { artkiln, duration, freshFolder, peer, race, ratio, report, run, timed } from '../measure.ts';
import { slowFlushLibrary } from '../slow-flush.ts';

const magick = ['magick', 'convert'].find((program) =>
  /WEBP\S*\s+(WEBP\s+)?rw/.test(spawnSync(program, ['-list', 'format'], { encoding: 'utf8' }).stdout ?? ''),
);

/** Imports once, untimed, to tell the peers which widths to make and which files are lossless. */
function sameWork(folder) {
  const library = freshFolder();
  artkiln(library, 'import', folder);
  const assets = JSON.parse(artkiln(library, 'list', '--json'));
  const jobs = assets.map(({ id, name, variants }) => ({
    id,
    name,
    path: join(dirname(folder), name),
    widths: [...new Set(variants.map(({ width }) => width))],
    lossless: variants[0].lossless,
  }));
  const list = join(freshFolder(), 'jobs.json');
  writeFileSync(list, JSON.stringify(jobs));
  return { library, jobs, list };
}

async function throughWindow(folder, count) {
  const { app, page, drop } = await launchApp(freshFolder());
  await page.getByText('Drop textures').waitFor();
  const seconds = await timed(async () => {
    await drop([folder]);
    await page.evaluate(
      (all) => new Promise((resolve) => window.artkiln.listen(({ activity }) => activity?.done === all && resolve())),
      count,
    );
  });
  await app.close();
  return seconds;
}

function atDefaultEffort(folder) {
  const library = freshFolder();
  for (const role of roles) artkiln(library, 'recipe', role, '--effort', 'thorough');
  return timed(() => artkiln(library, 'import', folder));
}

/** What compression lost: against the source, shrunk without loss by the same filter, both laid over grey so that only what can be seen counts. */
async function psnr(path, source, width, { inLight = false } = {}) {
  const seen = async (pipeline) =>
    sharp(await pipeline.png({ compressionLevel: 0 }).toBuffer())
      .flatten({ background: '#808080' })
      .toColourspace('srgb')
      .raw()
      .toBuffer();
  const { height } = await sharp(path).metadata();
  const [a, b] = await Promise.all([
    seen(sharp(path)),
    seen(
      sharp(source)
        .pipelineColourspace(inLight ? 'scrgb' : 'srgb')
        .resize(width, height, { fit: 'fill', kernel: inLight ? 'mitchell' : 'lanczos3' }),
    ),
  ]);
  let squares = 0;
  for (let at = 0; at < a.length; at++) squares += (a[at] - b[at]) ** 2;
  return Math.min(50, 10 * Math.log10(255 ** 2 / (squares / a.length)));
}

async function compareOutput({ library, jobs }, theirs) {
  const ours = freshFolder();
  artkiln(library, 'export', ours);
  const manifest = JSON.parse(readFileSync(join(ours, 'manifest.json'), 'utf8')).assets;
  const bytes = { lossy: [0, 0], lossless: [0, 0] };
  const gains = [];
  for (const { id, name, path, lossless } of jobs) {
    for (const { file, width } of manifest
      .find((asset) => asset.name === name)
      .variants.filter(({ format }) => format === 'webp')) {
      const pair = [join(ours, file), join(theirs, `${id}-${width}.webp`)];
      pair.forEach((each, side) => (bytes[lossless ? 'lossless' : 'lossy'][side] += statSync(each).size));
      if (!lossless)
        gains.push((await psnr(pair[0], path, width, { inLight: true })) - (await psnr(pair[1], path, width)));
    }
  }
  for (const [kind, [a, b]] of Object.entries(bytes))
    if (b) report(`${kind} bytes against plain sharp`, `${((a / b - 1) * 100).toFixed(1)}%`);
  report('mean PSNR against plain sharp', `${(gains.reduce((a, b) => a + b, 0) / gains.length).toFixed(2)} dB`);
}

export async function art({ folder, runs }) {
  const work = sameWork(folder);
  let out;
  const times = await race(runs, {
    sharp: () => timed(() => peer('plain-sharp', work.list, (out = freshFolder()))),
    ...(magick && { magick: () => timed(() => peer('imagemagick', work.list, freshFolder(), magick)) }),
    cli: () => timed(() => artkiln(freshFolder(), 'import', folder)),
    window: () => throughWindow(folder, work.jobs.length),
    sameEffort: () => atDefaultEffort(folder),
    again: () => timed(() => artkiln(work.library, 'import', folder)),
  });
  const fastest = Math.min(times.sharp, times.magick ?? Infinity);
  report('plain sharp', duration(times.sharp));
  report('ImageMagick', magick ? duration(times.magick) : 'not installed');
  for (const way of ['cli', 'window'])
    report(`Artkiln, ${way}`, duration(times[way]), `${ratio(fastest, times[way])} the faster peer`);
  report(
    "Artkiln at the script's encoder settings",
    duration(times.sameEffort),
    `${ratio(times.sharp, times.sameEffort)} plain sharp`,
  );
  report(
    'the same folder again',
    duration(times.again),
    `${((100 * times.again) / times.cli).toFixed(1)}% of the first time`,
  );
  await compareOutput(work, out);
}

export async function icons({ runs }) {
  await smallFiles('icons with alpha', await tiles(2000, 64, { cutOut: true }), runs);
  await smallFiles('opaque tiles', await tiles(2000, 64), runs);
}

async function smallFiles(kind, folder, runs) {
  const { list } = sameWork(folder);
  const shim = slowFlushLibrary();
  const withSlowFlush = (storage) => () =>
    timed(() =>
      run(
        'env',
        `LD_PRELOAD=${shim}`,
        process.execPath,
        builtCli,
        'import',
        folder,
        '--storage',
        storage,
        '--library',
        freshFolder(),
      ),
    );
  const times = await race(runs, {
    sharp: () => timed(() => peer('plain-sharp', list, freshFolder())),
    cli: () => timed(() => artkiln(freshFolder(), 'import', folder)),
    'cli, db mode': () => timed(() => artkiln(freshFolder(), 'import', folder, '--storage', 'db')),
    window: () => throughWindow(folder, 2000),
    ...(shim && { 'cli, 5 ms a flush': withSlowFlush('fs'), 'cli, db mode, 5 ms a flush': withSlowFlush('db') }),
  });
  report(`plain sharp, 2,000 ${kind}`, duration(times.sharp));
  for (const way of Object.keys(times).slice(1))
    report(`Artkiln, ${way}`, duration(times[way]), `${ratio(times.sharp, times[way])} plain sharp`);
}
