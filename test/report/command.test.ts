import { copyFileSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { largestGap, pixelsOf, save } from '../support/images.ts';
import { makeProject, oneTarget } from '../support/project.ts';
import { detailed, flat } from '../support/waste.ts';

/** BC7 takes 16 bytes a block, and the three smallest levels take a block each. */
const bc7Bytes = (side) => (side >= 4 ? side * side + bc7Bytes(side / 2) : 32);

async function report(game, ...args) {
  const { stdout, status } = await game.run('report', '--json', ...args);
  return { status, ...JSON.parse(stdout) };
}

test('over budget, a build writes everything, names the largest and fails, even with nothing to do', async () => {
  const files = { 'props/big.png': detailed(128), 'small.png': detailed(32) };
  const game = await makeProject(oneTarget({ format: 'dds', budget: '20 KiB' }), files);
  const gpuBytes = bc7Bytes(128) + bc7Bytes(32);
  for (const written of [['out/props/big.dds', 'out/small.dds'], []]) {
    const built = await game.build();
    expect(built).toMatchObject({
      status: 1,
      written,
      errors: [],
      overBudget: [{ target: 'pc', gpuBytes, budget: 20480 }],
    });
    expect(built.stderr).toMatch(/over its budget[^]*props\/big\.dds[^]*small\.dds/);
  }
  const [big, small] = ['out/props/big.dds', 'out/small.dds'].map((file) => game.read(file).length);
  const folders = [
    { path: 'props', bytes: big, gpuBytes: bc7Bytes(128) },
    { path: '.', bytes: small, gpuBytes: bc7Bytes(32) },
  ];
  expect(await report(game)).toMatchObject({
    status: 1,
    targets: [{ name: 'pc', bytes: big + small, gpuBytes, budget: 20480, folders, findings: [] }],
  });
  game.configure(oneTarget({ format: 'dds', budget: gpuBytes }));
  expect((await game.build()).status).toBe(0);
});

test('the rules that --fit prints meet the budget, take the least detail, and spare what is protected', async () => {
  const files = {
    'sharp.png': detailed(128, 0, 100),
    'soft.png': detailed(128, 1, 20),
    'hero/softest.png': detailed(128, 2, 10),
  };
  const settings = (budget, rules) => oneTarget({ format: 'dds', budget }, { protect: 'hero/**', rules });
  const game = await makeProject(settings('52 KiB'), files);
  const { stdout } = await game.run('report', '--fit');
  const rules = stdout.match(/\{ "match".*\}/g).map((rule) => JSON.parse(rule));
  expect(rules).toEqual([{ match: ['soft.png'], target: 'pc', maxSize: 64 }]);
  expect(existsSync(game.at('out'))).toBe(false);
  game.configure(settings('52 KiB', rules));
  expect((await game.build()).status).toBe(0);
  game.configure(settings('20 KiB'));
  expect((await report(game, '--fit')).targets[0].fit).toMatchObject({
    fits: false,
    gpuBytes: bc7Bytes(128) + 2 * bc7Bytes(16),
    rules: [],
  });
});

test('a report is true of the settings now, after one under other settings', async () => {
  const game = await makeProject(oneTarget(), { 'wall.png': flat(64) });
  await game.build();
  const first = await report(game);
  expect(first.targets[0].findings).toHaveLength(1);
  game.configure(oneTarget({ maxSize: 8 }));
  expect((await report(game)).targets[0].findings).toEqual([]);
  game.configure(oneTarget());
  expect(await report(game)).toEqual(first);
});

test('a target that cannot be planned is not reported as empty and within its budget', async () => {
  const game = await makeProject(oneTarget({ budget: 100 }), { 'wall.png': detailed(16) });
  await game.build();
  renameSync(game.at('art'), game.at('away'));
  expect(await report(game, '--since', 'out', '--html', 'art.html')).toMatchObject({
    status: 1,
    targets: [],
    errors: [{ code: 'source-missing' }],
  });
});

test.skipIf(process.platform === 'win32')('the page names duplicates in full, and --fit names any file', async () => {
  const names = ['a\\b', 'e\u0301', '!(c)', ...'defghi'].map((folder) => `${folder}/albedo.png`);
  const files = Object.fromEntries(names.map((name) => [name, detailed(32)]));
  const game = await makeProject(oneTarget({ mipmaps: false, budget: 9 * 16 * 16 * 4 }), files);
  save(game.at('site/page.html'), '');
  symlinkSync(game.at('site/page.html'), game.at('link.html'));
  const [{ fit, budget }] = (await report(game, '--fit', '--html', 'link.html')).targets;
  expect(game.read('site/page.html').toString()).toMatch(/d\/albedo\.png, e\/albedo\.png.* and 1 more/);
  game.configure(oneTarget({ mipmaps: false, budget }, { rules: fit.rules }));
  expect(await report(game)).toMatchObject({ status: 0, targets: [{ gpuBytes: budget }] });
});

test('--since finds its target and lists the changes, and --html shows both versions with names as text', async () => {
  const targets = { web: { out: 'web', format: 'webp' }, pc: { out: 'out', format: 'dds' } };
  const odd = `it's &amp; ${process.platform === 'win32' ? '' : '<img src=x onerror="alert(1)">'}`;
  const game = await makeProject(
    { source: 'art', targets },
    { [`${odd}.png`]: flat(32, [200, 0, 0]), 'gone.png': detailed(32, 2), 'same.png': detailed(16, 1) },
  );
  await game.build();
  copyFileSync(game.at('out/artkiln-manifest.json'), game.at('base.json'));
  await game.put(`${odd}.png`, flat(64, [0, 0, 200]));
  await game.put('new.png', detailed(32));
  rmSync(game.at('art/gone.png'));
  const [web, pc] = (await report(game, '--since', 'base.json', '--html', 'pages/art.html')).targets;
  expect(web.changes).toBeUndefined();
  expect(pc.changes).toMatchObject({
    added: ['new.dds'],
    changed: [`${odd}.dds`],
    removed: ['gone.dds'],
    gpuBytes: bc7Bytes(64) - bc7Bytes(32),
  });
  const page = game.read('pages/art.html').toString();
  expect(page).toContain('it&#39;s &#38;amp;');
  const pictures = [...page.matchAll(/<img src="?([^" ]*)/g)].map(([, url]) =>
    Buffer.from(url.split('base64,')[1], 'base64'),
  );
  const [after, before, ...others] = await Promise.all(pictures.map((bytes) => pixelsOf(bytes)));
  expect(largestGap(before.at(9, 9), [200, 0, 0])).toBeLessThan(6);
  expect(largestGap(after.at(9, 9), [0, 0, 200])).toBeLessThan(6);
  expect(others).toEqual([]);

  save(game.at('base.json'), Buffer.from(`\uFEFF${game.read('base.json')}`, 'utf16le'));
  rmSync(game.at('.artkiln'), { recursive: true });
  expect((await report(game, '--since', 'base.json', '--html', 'pages/art.html')).targets[1].changes).toEqual(
    pc.changes,
  );
  expect(game.read('pages/art.html').toString()).toContain('No wipe for 1 changed file');
  for (const bad of ['nowhere.json', 'artkiln.json'])
    expect(await game.run('report', '--since', bad)).toMatchObject({ status: 2, stderr: expect.stringContaining(bad) });
});
