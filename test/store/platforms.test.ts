// Windows and macOS cannot be run here, so each test injects the error that they are documented to give.
import fs, { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { moveIntoPlace } from '../../electron/library/disk/files.ts';
import { isOnNetworkDrive } from '../../electron/library/disk/network-drive.ts';
import { locateLibrary } from '../../electron/library/library.ts';
import { launchPlan } from '../support/app.ts';
import { intercept } from '../support/faults/intercept.ts';
import { picture, save } from '../support/images.ts';
import { assetsIn, importAll, openLibrary, temporaryFolder } from '../support/library.ts';
import { root } from '../support/paths.ts';

const systemError = (code) => Object.assign(new Error(code), { code });

function pretend(platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}

/** Imports, exports, changes a file and exports again, then cleans up and backs up. */
async function useEverything() {
  const [art, out] = [join(temporaryFolder(), 'art'), temporaryFolder()];
  const library = await openLibrary();
  for (const width of [20, 30]) {
    save(join(art, 'deep/a.png'), await picture(width, 8));
    await importAll(library, [art]);
    expect(await library.export(out, { originals: true })).toMatchObject({ written: 2, failed: [], left: [] });
  }
  expect(assetsIn(library)).toMatchObject([{ name: 'art/deep/a.png', status: 'done' }]);
  expect(await library.upkeep.pruneRevisions()).toBeGreaterThan(0);
  expect(await library.upkeep.backUp(temporaryFolder())).toMatchObject({ damaged: 0 });
}

test('Windows: a file that is read-only, or open for a moment, is still replaced', async () => {
  const [draft, target] = ['draft', 'target'].map((name) => save(join(temporaryFolder(), name), name));
  chmodSync(target, 0o444);
  let busyFor = 2;
  intercept(fs.promises, 'rename', async (rename, from, to) => {
    if (!(statSync(to).mode & 0o200)) throw systemError('EPERM');
    if (busyFor-- > 0) throw systemError('EBUSY');
    return rename(from, to);
  });
  pretend('win32');
  await moveIntoPlace(draft, target);
  expect(readFileSync(target, 'utf8')).toBe('draft');
});

test("Windows: a drive's root, which cannot be made, takes a library, an export and a backup", async () => {
  intercept(fs.promises, 'mkdir', (mkdir, path, options) =>
    fs.existsSync(path) ? Promise.reject(systemError('EPERM')) : mkdir(path, options),
  );
  await useEverything();
});

test.for(['EISDIR', 'UNKNOWN'])('Windows: a drive on which the native realpath gives %s works', async (code) => {
  const [art, out, folder] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  save(join(art, 'a.png'), await picture(8, 8));
  intercept(fs.realpathSync, 'native', () => {
    throw systemError(code);
  });
  const library = await openLibrary({ folder });
  await library.watching.follow(art, { remember: true });
  await library.workThrough();
  expect(await library.export(out)).toMatchObject({ written: 1, failed: [] });
});

test("Windows: OneDrive's files and folders, which are reported as links, work as plain ones", async () => {
  const asLink = (entry) =>
    Object.assign(entry, { isSymbolicLink: () => true, isFile: () => false, isDirectory: () => false });
  intercept(fs.promises, 'readdir', async (readdir, path, options) =>
    (await readdir(path, options)).map((entry) => (options?.withFileTypes ? asLink(entry) : entry)),
  );
  intercept(fs.promises, 'lstat', async (lstat, path) => asLink(await lstat(path)));
  await useEverything();
});

test('Windows: a share is a network drive, and a long local path is not', () => {
  pretend('win32');
  const paths = ['\\\\nas\\art', '\\\\?\\UNC\\nas\\art', '\\\\?\\C:\\art', 'C:\\art'];
  expect(paths.map(isOnNetworkDrive)).toEqual([true, true, false, false]);
});

test("macOS: a test's app keeps its choice of library in its own folder, not the user's", () => {
  const home = temporaryFolder();
  for (const [name, value] of Object.entries(launchPlan(home, { executable: 'app' }).env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  pretend('darwin');
  expect(locateLibrary(undefined).folder.startsWith(home)).toBe(true);
});

test("a package keeps its target's native modules, whatever system builds it", () => {
  const config = readFileSync(join(root, 'electron-builder.yml'), 'utf8').replace(/^\s*#.*$/gm, '');
  expect(config).not.toContain('${platform}');
  for (const [section, platform] of Object.entries({ win: 'win32', mac: 'darwin', linux: 'linux' }))
    expect(
      config.match(new RegExp(`^${section}:\\n( .*\\n)+`, 'm'))[0].match(new RegExp(`!\\(${platform}-`, 'g')),
    ).toHaveLength(3);
});
