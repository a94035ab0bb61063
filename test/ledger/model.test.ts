import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { defaultRecipes } from '../../shared/recipe.ts';
import { audit, sha256Of } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { picture, save } from '../support/images.ts';
import { contentsOf, temporaryFolder } from '../support/library.ts';

const FAILING_WIDTH = 40;
const sound = [await picture(900, 4), await picture(20, 4), await picture(30, 4, 1), await picture(24, 4, 2)];
const broken = [await picture(FAILING_WIDTH, 4), Buffer.from('not a picture')];
const names = ['a.png', 'b.png', 'deep/b.png', 'deep/c_mask.png', ...(process.platform === 'linux' ? ['A.png'] : [])];
const recipes = [
  defaultRecipes.color,
  { ...defaultRecipes.color, widths: [16] },
  { ...defaultRecipes.color, format: 'png' },
];

const artOf = ({ home }) => join(home, 'art');
const filesOf = (world) => names.filter((name) => existsSync(join(artOf(world), name)));
const scan = ({ library }) => library.watching.rescan();
const idOf = ({ library }, name) =>
  library.catalogue.byIds(library.catalogue.ids({})).find((asset) => asset.name === `art/${name}`)?.id;

async function launch(world) {
  world.library = await world.open({ folder: join(world.home, 'library') });
  await world.library.watching.follow(artOf(world), { remember: false });
}

// Work runs on between the steps, and the folder's own events race with them.
const steps = {
  save: (world, { name, content }) => (save(join(artOf(world), name), content), scan(world)),
  drop: (world, { name, content }) => world.library.importer.run([save(join(artOf(world), name), content)]),
  async rename(world, { name, other }) {
    if (!filesOf(world).includes(name)) return;
    const isFollowed = !idOf(world, other) && world.library.counts().missing === 0;
    const id = idOf(world, name);
    mkdirSync(dirname(join(artOf(world), other)), { recursive: true });
    renameSync(join(artOf(world), name), join(artOf(world), other));
    await scan(world);
    if (isFollowed) expect(idOf(world, other)).toBe(id);
  },
  delete: (world, { name }) => (rmSync(join(artOf(world), name), { force: true }), scan(world)),
  async deleteForGood(world, { name }) {
    await world.library.edits.setTrashed([idOf(world, name) ?? 0], true);
    await world.library.upkeep.emptyTrash();
    await scan(world);
  },
  recipe: ({ library }, { recipe }) => library.edits.setRecipe('color', recipe),
  export: ({ library, home }) => library.export(join(home, 'out'), { originals: true }),
  exportPart: ({ library, home }) => library.export(join(home, 'out'), { scope: { folder: 'art/deep' } }),
  start: ({ library }) => (library.start(), new Promise(setImmediate)),
  finish: ({ library }) => library.workThrough(),
  retry: ({ library }) => library.edits.retry(),
  prune: ({ library }) => library.upkeep.pruneRevisions(),
  async restart(world) {
    const { queueDrops } = world.library.counts();
    await world.library.close();
    await launch(world);
    expect(world.library.counts().queueDrops).toBe(queueDrops);
  },
  async copyCheckout(world) {
    await world.library.close();
    const copy = temporaryFolder();
    cpSync(world.home, copy, { recursive: true, preserveTimestamps: true });
    world.home = copy;
    await launch(world);
  },
};

const step = fc.record({
  kind: fc.constantFrom('save', 'save', 'save', 'rename', 'rename', 'finish', 'export', ...Object.keys(steps)),
  name: fc.constantFrom(...names),
  other: fc.constantFrom(...names),
  content: fc.constantFrom(...sound, ...broken),
  recipe: fc.constantFrom(...recipes),
});

/** The library holds each file that is there, as it is, and calls every other asset missing. */
function expectToMatchTheFolder(world) {
  const { assets } = audit(world.library.folder, { isDefaultRecipe: false });
  const present = assets.filter(({ missing }) => !missing);
  expect(present.map(({ name }) => name).sort()).toEqual(
    filesOf(world)
      .map((name) => `art/${name}`)
      .sort(),
  );
  for (const { path, sha256, status } of present) {
    const bytes = readFileSync(join(artOf(world), path));
    expect(sha256).toBe(sha256Of(bytes));
    if (sound.some((content) => content.equals(bytes))) expect(status).not.toBe('error');
    if (broken[1].equals(bytes)) expect(status).not.toBe('done');
  }
}

async function expectTheExportOfAFreshLibrary(world) {
  // A broken file's last good export is kept on purpose, which a fresh library cannot know.
  for (const name of filesOf(world))
    if (broken.some((content) => content.equals(readFileSync(join(artOf(world), name)))))
      save(join(artOf(world), name), sound[1]);
  await scan(world);
  const fresh = await world.open({ folder: temporaryFolder() });
  await fresh.edits.setRecipe('color', world.library.recipes().color);
  await fresh.importer.run([artOf(world)]);
  const [out, freshOut] = [join(world.home, 'out'), temporaryFolder()];
  await Promise.all([world.library.workThrough(), fresh.workThrough()]);
  expect((await world.library.export(out, { originals: true })).failed).toEqual([]);
  await fresh.export(freshOut, { originals: true });
  expect(contentsOf(out)).toEqual(contentsOf(freshOut));
  await fresh.close();
}

test.for(storageModes)(
  'any history keeps the rule, and ends with the export of a fresh library (%s)',
  async (storage) => {
    const { open } = await rig({ storage, workers: 1, rules: { failWidth: FAILING_WIDTH } });
    const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 40 }), async (events) => {
      const world = { open, home: temporaryFolder() };
      save(join(artOf(world), 'notes.txt'), '');
      await launch(world);
      for (const event of events) {
        await steps[event.kind](world, event);
        expectToMatchTheFolder(world);
      }
      await expectTheExportOfAFreshLibrary(world);
      await world.library.close();
    });
    const runs = Number(process.env.MODEL_RUNS ?? 6);
    await fc.assert(property, { seed: 4 + storageModes.indexOf(storage), numRuns: runs, endOnFailure: true });
  },
);
