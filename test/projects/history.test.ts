import { cpSync, existsSync, readdirSync, renameSync, rmSync, utimesSync, watch, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { picture, save } from '../support/images.ts';
import { contentsOf, temporaryFolder } from '../support/library.ts';
import { makeProject } from '../support/project.ts';
import { quadModel } from '../support/quad-model.ts';

const RUNS = Number(process.env.MODEL_RUNS ?? 5);
const names = [
  'a.png',
  'A.png',
  'b_normal.png',
  'ui/a.png',
  'ui/c.webp',
  'props/d.png',
  'props/deep/e.png',
  'props/f.txt',
];
const pictures = await Promise.all([0, 1, 2, 3].map((seed) => picture(40 + 8 * seed, 40, seed)));
const configs = [
  {},
  {
    rules: [
      { match: 'ui/**', format: 'jpeg' },
      { match: '**/*.txt', format: 'copy' },
      { match: ['props/**', 'late.png'], atlas: 'props', maxSize: 100 },
    ],
  },
  {
    ignore: 'props/deep',
    rules: [
      { match: 'props/**', target: 'web', role: 'data', scale: 0.5 },
      { match: 'ui/**', target: 'pc', format: 'copy' },
      { match: '**/*.png', target: 'web', atlas: 'sheets/all', atlasFormat: 'phaser', maxSize: 100, rotate: true },
    ],
  },
].map(({ rules = [], ...rest }) => ({
  source: 'art',
  targets: { pc: { out: 'build/pc' }, web: { out: 'build/web', format: 'webp', maxSize: 32 } },
  rules: [...rules, { match: '*.{gltf,bin}', format: 'copy' }],
  ...rest,
}));

const name = fc.constantFrom(...names);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('save'), name, fc.nat(3)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('rename'), name, name) },
  {
    weight: 4,
    arbitrary: fc.tuple(fc.constant('build'), fc.constantFrom(1, 3), fc.constantFrom(undefined, ['pc'], ['web'])),
  },
  fc.tuple(fc.constant('remove'), fc.constantFrom(...names, 'props')),
  fc.tuple(fc.constant('breakThenMend'), name),
  fc.tuple(fc.constant('model'), fc.constantFrom('baseColor', 'normal')),
  fc.tuple(fc.constant('configure'), fc.nat(2)),
  fc.tuple(fc.constantFrom('switchBranch', 'move', 'kill', 'forgetLibrary')),
);

function actionsOn(project) {
  const art = (path) => project.at('art', path);
  const actions = {
    save(path, seed) {
      save(art(path), pictures[seed]);
      // As a checkout or an unzip may leave it.
      utimesSync(art(path), 1e9, 1e9);
    },
    rename(from, to) {
      mkdirSync(dirname(art(to)), { recursive: true });
      if (existsSync(art(from))) renameSync(art(from), art(to));
    },
    remove: (path) => rmSync(art(path), { recursive: true, force: true }),
    configure: (index) => project.configure(configs[index]),
    model(slot) {
      const { text, bin } = quadModel({ [slot]: 'keep.png' });
      for (const [path, bytes] of [
        ['m.gltf', text],
        ['quad.bin', bin],
      ])
        utimesSync(save(art(path), bytes), 1e9, 1e9);
    },
    async build(workers, targets) {
      const library = await project.open({ workers, targets });
      const report = await library.project.build();
      await library.close();
      return report;
    },
    async breakThenMend(path) {
      save(art(path), 'half a save');
      await actions.build(2);
      actions.save(path, 1);
    },
    switchBranch() {
      renameSync(project.at('art'), project.at('swap'));
      renameSync(project.at('branch'), project.at('art'));
      renameSync(project.at('swap'), project.at('branch'));
    },
    move() {
      const next = join(temporaryFolder(), 'moved');
      renameSync(project.folder, next);
      project.folder = next;
    },
    async forgetLibrary() {
      await actions.build(2);
      rmSync(project.at('.artkiln'), { recursive: true });
    },
    /** As it writes its first file. */
    async kill() {
      actions.save('late.png', ++actions.kills % 4);
      mkdirSync(project.at('build/pc'), { recursive: true });
      const { child, ended } = project.start('build');
      const watcher = watch(
        project.at('build/pc'),
        (_event, file) => file !== '.artkiln-lock' && child.kill('SIGKILL'),
      );
      await ended.finally(() => watcher.close());
    },
    kills: 0,
  };
  return actions;
}

const everythingIn = (folder) => ({
  files: contentsOf(folder),
  entries: readdirSync(folder, { recursive: true }).sort(),
});

test(
  "whatever came before, each target's folder ends as a clean build leaves it",
  async () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 20 }), async (steps) => {
      const project = await makeProject(configs[1], {
        'keep.png': pictures[0],
        'ui/a.png': pictures[1],
        '../branch/keep.png': pictures[2],
        '../branch/props/d.png': pictures[1],
      });
      const actions = actionsOn(project);
      for (const [kind, ...args] of steps) await actions[kind](...args);
      // A clash keeps what was there, as any failure does.
      for (const clash of ['A.png']) actions.remove(clash);
      expect((await actions.build(2)).errors).toEqual([]);
      const clean = await makeProject(project.read('artkiln.json').toString());
      cpSync(project.at('art'), clean.at('art'), { recursive: true });
      await actionsOn(clean).build(1);
      expect(everythingIn(project.at('build'))).toEqual(everythingIn(clean.at('build')));
    });
    await fc.assert(property, { seed: 14, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 30_000,
);
