import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storageModes } from '../../shared/model.ts';
import { audit, sha256Of } from '../support/faults/audit.ts';
import { rig } from '../support/faults/rig.ts';
import { picture, save } from '../support/images.ts';
import { temporaryFolder } from '../support/library.ts';

const FAILING_WIDTH = 40;
const contents = [
  { bytes: await picture(900, 4), fate: 'done' },
  { bytes: await picture(20, 4), fate: 'done' },
  { bytes: await picture(FAILING_WIDTH, 4), fate: 'error' },
  { bytes: Buffer.from('not a picture'), fate: 'error' },
];
const names = ['a.png', 'b.png', 'c.png'];

// The model maps a name to its bytes, its fate, and whether that is still owed. Work runs on between the steps.
const steps = {
  async import({ library, art }, model, { name, content }) {
    const { ids } = await library.importer.run([save(join(art, name), content.bytes)]);
    if (model.get(name)?.bytes !== content.bytes) model.set(name, { ...content, id: ids[0], isOwed: true });
  },
  wake: ({ library }, model, { name }) => library.wake(model.get(name)?.id),
  drop({ library }) {
    const before = library.counts().queueDrops;
    for (let id = 1; id <= 70; id++) library.wake(id);
    expect(library.counts().queueDrops).toBeGreaterThanOrEqual(before + 6);
  },
  async claim({ library }) {
    library.start();
    await new Promise(setImmediate);
  },
  async finishOrFail({ library }, model) {
    await library.workThrough();
    for (const entry of model.values()) entry.isOwed = false;
  },
  retry({ library }, model) {
    library.edits.retry();
    for (const entry of model.values()) entry.isOwed ||= entry.fate === 'error';
  },
  async delete({ library }, model, { name }) {
    library.edits.setTrashed([model.get(name)?.id ?? 0], true);
    await library.upkeep.emptyTrash();
    model.delete(name);
  },
  async restart(real) {
    const { queueDrops } = real.library.counts();
    await real.library.close();
    real.library = await real.reopen();
    expect(real.library.counts().queueDrops).toBe(queueDrops);
  },
};

const step = fc.record({
  kind: fc.constantFrom('import', 'import', 'claim', ...Object.keys(steps)),
  name: fc.constantFrom(...names),
  content: fc.constantFrom(...contents),
});

function expectToMatch(folder, model) {
  const { assets } = audit(folder);
  expect(assets.map(({ name }) => name).sort()).toEqual([...model.keys()].sort());
  for (const { name, sha256, status } of assets) {
    const { bytes, fate, isOwed } = model.get(name);
    expect(sha256).toBe(sha256Of(bytes));
    expect(isOwed ? ['pending', fate] : [fate]).toContain(status);
  }
}

test.for(storageModes)('any order of events keeps the rule (%s)', async (storage) => {
  const { open } = await rig({ storage, workers: 1, rules: { failWidth: FAILING_WIDTH } });
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (events) => {
    const folder = temporaryFolder();
    const reopen = () => open({ folder });
    const [real, model] = [{ library: await reopen(), art: temporaryFolder(), reopen }, new Map()];
    for (const event of [...events, { kind: 'finishOrFail' }]) {
      await steps[event.kind](real, model, event);
      expectToMatch(folder, model);
    }
    await real.library.close();
  });
  await fc.assert(property, { seed: 4 + storageModes.indexOf(storage), numRuns: 8 });
});
