import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, parse } from 'node:path';
import { write } from 'ktx-parse';
import pMap from 'p-map';
import sharp from 'sharp';
import { openImage } from '../../../electron/worker/decode/open-image.ts';
import { containerOf } from '../../../electron/worker/gpu/ktx2-file.ts';
import { compare } from '../../../electron/worker/preview/compare.ts';
import { nameHint } from '../../../shared/plan/name-hint.ts';
import { save } from '../../support/images.ts';
import { builtCli } from '../../support/paths.ts';
import { duration, freshFolder, race, ratio, report, run, timed } from '../measure.ts';

const PSNR_CAP = 50;
const RESAVED_SIDE = 4096;
const RESAVED_SHARE = 0.03;

const roleOf = (name) => nameHint(name)?.role ?? 'color';
const isLinear = (name) => ['normal', 'data'].includes(roleOf(name));

/** The folder's textures, as PNGs with nothing but pixels: bc7enc reads nothing else. `side` crops each. */
async function texturesIn(folder, side = Infinity) {
  const art = freshFolder();
  const names = readdirSync(folder).filter((name) => /_(albedo|diff|normal|nor_gl|orm|arm)\.(png|jpg)$/.test(name));
  for (const name of names) {
    const image = sharp(join(folder, name));
    const { width, height } = await image.metadata();
    const area = { left: 0, top: 0, width: Math.min(side, width) & ~3, height: Math.min(side, height) & ~3 };
    const isAsItIs = name.endsWith('.png') && area.width === width && area.height === height;
    save(
      join(art, `${parse(name).name}.png`),
      isAsItIs ? readFileSync(join(folder, name)) : await image.extract(area).png().toBuffer(),
    );
  }
  return art;
}

function projectOf(art, settings) {
  const folder = freshFolder();
  cpSync(art, join(folder, 'art'), { recursive: true, preserveTimestamps: true });
  const rules = readdirSync(art).map((name) => ({ match: name, role: roleOf(name) }));
  writeFileSync(
    join(folder, 'artkiln.json'),
    JSON.stringify({ source: 'art', targets: { gpu: { out: 'out', ...settings } }, rules }),
  );
  return folder;
}

const build = (project) => timed(() => run(process.execPath, builtCli, 'build', '--project', project));

/** One process on each core, largest file first. */
function runPeer(program, art, out, argumentsFor) {
  const sizeOf = (name) => readFileSync(join(art, name)).length;
  const names = readdirSync(art).sort((a, b) => sizeOf(b) - sizeOf(a));
  const encode = async (name) => {
    const args = argumentsFor(join(art, name), join(out, parse(name).name), name);
    const [status] = await once(spawn(program, args, { cwd: out, stdio: 'ignore' }), 'exit');
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed.`);
  };
  return timed(() => pMap(names, encode, { concurrency: availableParallelism() }));
}

function astcAsKtx2(file) {
  const size = { width: file.readUIntLE(7, 3), height: file.readUIntLE(10, 3) };
  const texture = { ...size, format: 'astc6x6', holds: 'numbers', alpha: 'straight', levels: [file.subarray(16)] };
  return Buffer.from(write(containerOf(texture)));
}

/** Of each top level, over the colours that show. */
async function scoresOf(art, out) {
  const scores = [];
  for (const name of readdirSync(art)) {
    const made = readdirSync(out).find((file) => parse(file).name === parse(name).name);
    const bytes = readFileSync(join(out, made));
    const original = await (await openImage(readFileSync(join(art, name)), 'png')).read();
    const result = await (await openImage(made.endsWith('.astc') ? astcAsKtx2(bytes) : bytes, '')).read();
    // In an opaque texture, nothing reads alpha.
    if (original.channels % 2 && result.channels === 4)
      for (let at = 3; at < result.data.length; at += 4) result.data[at] = 255;
    scores.push({ psnr: compare(original, result, roleOf(name)).psnr ?? Infinity, bytes: bytes.length });
  }
  return scores;
}

async function contest({ folder, runs }, { label, settings, peer, argumentsFor, side = undefined, cap = PSNR_CAP }) {
  const program = process.env[peer.toUpperCase()] ?? peer;
  const hasPeer = !spawnSync(program, { cwd: freshFolder() }).error;
  const art = await texturesIn(folder, side);
  const outs = {};
  const times = await race(runs, {
    ours() {
      const project = projectOf(art, settings);
      outs.ours = join(project, 'out');
      return build(project);
    },
    ...(hasPeer && { theirs: () => runPeer(program, art, (outs.theirs = freshFolder()), argumentsFor) }),
  });
  if (!hasPeer)
    return report(label, duration(times.ours), `no ${peer}: put it on the PATH or in ${peer.toUpperCase()}`);
  const [ours, theirs] = [await scoresOf(art, outs.ours), await scoresOf(art, outs.theirs)];
  const gaps = ours.map(({ psnr }, index) => Math.min(cap, psnr) - Math.min(cap, theirs[index].psnr));
  const total = (values) => values.reduce((sum, value) => sum + value);
  const megabytes = (scores) => (total(scores.map(({ bytes }) => bytes)) / 1e6).toFixed(1);
  report(
    `${label}, ${ours.length} textures`,
    duration(times.ours),
    `${peer} ${duration(times.theirs)}`,
    ratio(times.theirs, times.ours),
  );
  report(
    `  PSNR against ${peer}'s, capped at ${cap}`,
    `${(total(gaps) / gaps.length).toFixed(2)} dB on average`,
    `${Math.min(...gaps).toFixed(2)} dB at worst`,
    `${megabytes(ours)} MB against ${megabytes(theirs)}`,
  );
}

const basisu =
  (...flags) =>
  (source, target, name) => [
    ...flags,
    '-ktx2',
    '-mipmap',
    '-no_multithreading',
    ...(isLinear(name) ? ['-linear'] : []),
    source,
    '-output_file',
    `${target}.ktx2`,
  ];

export const uastc = (options) =>
  contest(options, {
    label: 'UASTC',
    settings: { format: 'ktx2' },
    peer: 'basisu',
    argumentsFor: basisu('-uastc', '-uastc_level', '1'),
  });

export const bc7 = (options) =>
  contest(options, {
    label: 'BC7',
    settings: { format: 'dds', codec: 'bc7' },
    peer: 'bc7enc',
    argumentsFor: (source, target) => ['-q', '-g', '-u2', source, `${target}.dds`],
    cap: 99,
  });

/** astcenc makes no mipmaps, so neither side does. */
export const astc = (options) =>
  contest(options, {
    label: 'ASTC 6×6',
    settings: { format: 'ktx2', codec: 'astc6x6', mipmaps: false },
    peer: 'astcenc',
    argumentsFor: (source, target) => ['-cl', source, `${target}.astc`, '6x6', '-medium', '-j', '1', '-silent'],
    side: 1024,
  });

export const etc1s = (options) =>
  contest(options, {
    label: 'ETC1S',
    settings: { format: 'ktx2', codec: 'etc1s', quality: 80 },
    peer: 'basisu',
    argumentsFor: basisu(),
    side: 1024,
  });

async function middleOf(path, side) {
  const { width, height } = await sharp(path).metadata();
  const area = { left: (width - side) >> 1, top: (height - side) >> 1, width: side, height: side };
  return sharp(path).extract(area).removeAlpha().png({ compressionLevel: 0 }).toBuffer();
}

/** A mosaic of the middles of the folder's colour textures, before and after a square of it is painted over. */
async function twoSaves(folder) {
  const art = await texturesIn(folder);
  const names = readdirSync(art).filter((name) => !isLinear(name));
  const cell = RESAVED_SIDE / 4;
  const cells = await pMap([...Array(16).keys()], async (nth) => ({
    input: await middleOf(join(art, names[nth % names.length]), cell),
    left: (nth % 4) * cell,
    top: (nth >> 2) * cell,
  }));
  const side = Math.round(RESAVED_SIDE * Math.sqrt(RESAVED_SHARE));
  const stroke = { input: await sharp(cells[3].input).resize(side, side).toBuffer(), left: 1111, top: 777 };
  const canvas = { create: { width: RESAVED_SIDE, height: RESAVED_SIDE, channels: 3, background: 'black' } };
  return pMap([cells, [...cells, stroke]], (layers) => sharp(canvas).composite(layers).removeAlpha().png().toBuffer());
}

export async function resave({ folder, runs }) {
  const [before, after] = await twoSaves(folder);
  const projectWith = (bytes) =>
    projectOf(parse(save(join(freshFolder(), 'wall_albedo.png'), bytes)).dir, { format: 'ktx2' });
  const projects = {};
  const times = await race(runs, {
    cold: () => build((projects.cold = projectWith(after))),
    async again() {
      await build((projects.again = projectWith(before)));
      save(join(projects.again, 'art/wall_albedo.png'), after);
      return build(projects.again);
    },
  });
  const [cold, again] = [projects.cold, projects.again].map((project) =>
    readFileSync(join(project, 'out/wall_albedo.ktx2')),
  );
  if (!cold.equals(again)) throw new Error('The re-save gave other bytes than a cold build.');
  report(
    `re-save of 3% of ${RESAVED_SIDE}² UASTC`,
    duration(times.again),
    `cold ${duration(times.cold)}`,
    ratio(times.cold, times.again),
    'the same bytes',
  );
}
