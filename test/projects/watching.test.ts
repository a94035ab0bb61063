import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { picture, save } from '../support/images.ts';
import { temporaryFolder } from '../support/library.ts';
import { makeProject, oneTarget } from '../support/project.ts';

const soon = (read) => expect.poll(read, { timeout: 20_000 });

test('build --watch follows saves, renames, a deleted target and the settings, through bad ones', async () => {
  const project = await makeProject(oneTarget(), { 'ui/a.png': picture(32, 32) });
  const { child, ended } = project.start('build', '--watch', '--json');
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const widthOf = async (file) => (await sharp(project.read('out', file)).metadata()).width;
  await soon(() => widthOf('ui/a.png')).toBe(32);
  await project.put('ui/a.png', picture(48, 32));
  await soon(() => widthOf('ui/a.png')).toBe(48);
  renameSync(project.at('art/ui'), project.at('art/hud'));
  await soon(() => [existsSync(project.at('out/ui')), project.manifest()[0].file]).toEqual([false, 'hud/a.png']);
  project.configure('{ "source": "art", "target": 1 }');
  await soon(() => said).toContain('Did you mean "targets"?');
  await project.put('hud/a.png', picture(64, 32));
  await soon(() => widthOf('hud/a.png')).toBe(64);
  project.configure(oneTarget({ format: 'webp', maxSize: 16 }));
  await soon(() => [existsSync(project.at('out/hud/a.png')), project.manifest()[0].width]).toEqual([false, 16]);
  rmSync(project.at('out'), { recursive: true, maxRetries: 5 });
  await soon(() => widthOf('hud/a.webp')).toBe(16);
  rmSync(project.at('out/hud/a.webp'));
  await soon(() => widthOf('hud/a.webp')).toBe(16);
  rmSync(project.at('.artkiln'), { recursive: true, maxRetries: 5 });
  await project.put('b.png', picture(8, 8));
  await soon(() => widthOf('b.webp')).toBe(8);
  child.kill('SIGINT');
  const { status, stdout } = await ended;
  expect([status, JSON.parse(stdout.split('\n')[0])]).toMatchObject([0, { encoded: 1, written: ['out/ui/a.png'] }]);
});

test('an open project says how each target stands, and where each setting comes from', async () => {
  const project = await makeProject(oneTarget({ format: 'webp' }, { rules: [{ match: 'ui/**', maxSize: 16 }] }), {
    'ui/a.png': picture(32, 32),
  });
  let library = await project.open({ hasWindow: true });
  library.project.watch();
  const status = () => library.project.state().targets[0]?.status;
  await soon(() => [status(), library.counts().done]).toEqual(['up-to-date', 1]);
  const [id] = library.catalogue.ids({});
  expect(library.catalogue.byIds([id])[0].thumbnail).not.toBeNull();
  expect(library.project.outputsOf(id)).toMatchObject([
    {
      status: 'done',
      made: { file: 'out/ui/a.webp', width: 16 },
      origins: { format: { kind: 'target', line: 6 }, maxSize: { line: 12, match: ['ui/**'] } },
    },
  ]);
  await project.put('ui/a.png', 'broken');
  await soon(status).toBe('failed');
  expect(library.project.outputsOf(id)).toMatchObject([{ status: 'error', made: { width: 16 } }]);

  await library.close();
  project.configure('{');
  await project.put('ui/a.png', picture(32, 32, 5));
  library = await project.open({ hasWindow: true });
  library.project.watch();
  await soon(status).toBe('up-to-date');
  expect(library.project.state().problem).toMatch(/line 1/);
  renameSync(project.at('art'), project.at('away'));
  await soon(status).toBe('failed');
  renameSync(project.at('away'), project.at('art'));
  await soon(status).toBe('up-to-date');
});

test('a dropped file is copied in, and over another only when that is the answer', async () => {
  const project = await makeProject(oneTarget(), { 'ui/a.png': picture(8, 8) });
  const library = await project.open();
  library.project.watch();
  await soon(() => library.counts().done).toBe(1);
  const [before, dropped] = [project.read('art/ui/a.png'), await picture(8, 8, 1)];
  const file = save(join(temporaryFolder(), 'a.png'), dropped);
  const asked = [];
  const drop = (answer, folder = 'ui') =>
    library.project.add([file], folder, async (names) => (asked.push(names), answer));
  expect(await drop('cancel')).toBeNull();
  expect(await drop('keep-both')).toMatchObject({ added: 1 });
  expect([project.read('art/ui/a.png'), project.read('art/ui/a 2.png')]).toEqual([before, dropped]);
  const { updated, ids } = await drop('replace');
  expect(updated).toBe(1);
  // A cover's art well needs the id of what is there already, whether the file itself is dropped or a copy of it.
  const same = { ids, outcomes: ['unchanged'], skipped: [] };
  expect(await drop('replace')).toMatchObject(same);
  expect(await library.project.add([project.at('art/ui/a.png')], '', async () => 'cancel')).toMatchObject(same);
  expect(asked).toEqual([['ui/a.png'], ['ui/a.png'], ['ui/a.png']]);
  await expect(drop('replace', '../..')).rejects.toThrow(/not among the sources/);
});
