import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture, save } from '../support/images.ts';
import { contentsOf, temporaryFolder } from '../support/library.ts';
import { makeProject, oneTarget } from '../support/project.ts';

test.each([
  ['art/out', /overlaps the source folder/],
  ['ART', /overlaps the source folder/],
  ['.', /overlaps the source folder/],
  ['link/out', /overlaps the source folder/],
  ['.artkiln/out', /overlaps the project's library/],
  ['web/pc', /overlaps the folder of "web"/],
  ['.git/hooks', /version control/],
  ['dead/out', /leads nowhere/],
])('an out of %s is refused', async (out, reason) => {
  const project = await makeProject(
    { source: 'art', targets: { web: { out: 'web' }, pc: { out } } },
    { 'a.png': picture(8, 8) },
  );
  symlinkSync('art', project.at('link'));
  symlinkSync('../nowhere', project.at('dead'));
  expect(await project.build('--allow-outside')).toMatchObject({ status: 2, stderr: expect.stringMatching(reason) });
  expect(readdirSync(project.folder).sort()).toEqual(['art', 'artkiln.json', 'dead', 'link']);
});

test("an out beyond the project needs this user's consent, once, for that folder", async () => {
  const project = await makeProject(oneTarget({ out: '../engine' }), { 'a.png': picture(8, 8) });
  expect(await project.build()).toMatchObject({ status: 2, stderr: expect.stringMatching(/line 5.*--allow-outside/) });
  expect(existsSync(project.at('../engine'))).toBe(false);
  expect(await project.build('--allow-outside')).toMatchObject({ status: 0, written: ['../engine/a.png'] });
  expect((await project.build()).status).toBe(0);
  save(project.at('../twin/artkiln.json'), project.read('artkiln.json'));
  expect(await project.build('--allow-outside', '--project', '../twin')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('builds there'),
  });
  const otherUser = await makeProject(oneTarget({ out: '../engine' }), {}, project.folder);
  expect((await otherUser.build()).status).toBe(2);
  symlinkSync(temporaryFolder(), project.at('out'));
  project.configure(oneTarget());
  expect((await project.build()).status).toBe(2);
});

test('no link or manifest entry reaches beyond out, and no link has a private file copied', async () => {
  const project = await makeProject(oneTarget({}, { rules: [{ match: '*.txt', format: 'copy' }] }), {
    'sub/a.png': picture(8, 8),
    'b.png': picture(8, 8, 1),
  });
  const beyond = project.at('../beyond');
  save(join(beyond, 'mine.txt'), 'mine');
  mkdirSync(project.at('out'));
  for (const [target, link] of [
    [beyond, 'out/sub'],
    [join(beyond, 'mine.txt'), 'out/b.png'],
    [join(beyond, 'lock'), 'out/.artkiln-lock'],
    [join(beyond, 'mine.txt'), 'art/key.txt'],
  ])
    symlinkSync(target, project.at(link));
  const entry = (file) => ({ file, sources: ['x'], bytes: 4, sha256: hash('sha256', 'mine'), format: 'copy' });
  save(
    project.at('out/artkiln-manifest.json'),
    JSON.stringify({ files: ['../../beyond/mine.txt', join(beyond, 'mine.txt'), 'sub/mine.txt', 'b.png'].map(entry) }),
  );
  const before = contentsOf(beyond);
  const { status, errors } = await project.build();
  expect([status, errors.map(({ source }) => source)]).toEqual([1, ['art/b.png', 'art/key.txt', 'art/sub/a.png']]);
  expect(contentsOf(beyond)).toEqual(before);
  expect(existsSync(project.at('out/key.txt'))).toBe(false);
});

test.each(['.artkiln', '.artkiln/blobs', '.artkiln/blobs/0'])(
  'a library whose %s is a link is refused',
  async (link) => {
    const project = await makeProject(oneTarget(), { 'a.png': picture(8, 8) });
    const beyond = temporaryFolder();
    mkdirSync(project.at(link, '..'), { recursive: true });
    symlinkSync(beyond, project.at(link));
    expect(await project.build()).toMatchObject({ status: 2, stderr: expect.stringContaining('is a link') });
    expect(readdirSync(beyond)).toEqual([]);
  },
);
