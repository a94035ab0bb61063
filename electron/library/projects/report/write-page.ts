import { hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import pMap from 'p-map';
import type { ManifestEntry } from '../../../../shared/project/model.ts';
import { byFile } from '../../../../shared/report/changes.ts';
import type { ProjectReport } from '../../../../shared/report/model.ts';
import { reportPage, type Wipe } from '../../../../shared/report/page.ts';
import { PAGE_SCRIPT } from '../../../../shared/report/page-assets.ts';
import type { Role } from '../../../../shared/roles.ts';
import { explainFileFault, LibraryError } from '../../disk/faults.ts';
import { makeFolders } from '../../disk/files.ts';
import type { ProjectParts } from '../parts.ts';

interface PageContents {
  folder: string;
  report: ProjectReport;
  /** This and `now` are by target. */
  earlier: Map<string, ManifestEntry[]>;
  now: Map<string, ManifestEntry[]>;
}

/** The more wipes there are, the smaller each is, so that the page stays one that can be attached. */
const sideFor = (count: number): number => (count <= 12 ? 1024 : count <= 100 ? 512 : count <= 1000 ? 256 : 96);

/** Null where the library no longer holds it, or cannot read it. */
async function snapshotOf(
  { store, vault, pool }: ProjectParts,
  sha256: string,
  role: Role,
  side: number,
): Promise<Wipe['before'] | null> {
  const traits = store.builds.artifactWithHash(sha256);
  if (!traits) return null;
  try {
    const bytes = await vault.readWhole(sha256);
    const source = { name: 'output', extension: '', content: { sha256, size: bytes.length, bytes } };
    const picture = await pool.run('snapshot', { source, role, side }, { fileSize: bytes.length });
    const url = `data:image/${picture.format};base64,${Buffer.from(picture.bytes).toString('base64')}`;
    return { url, width: traits.width, height: traits.height };
  } catch {
    return null;
  }
}

async function wipesOf(
  parts: ProjectParts,
  changed: string[],
  earlier: ManifestEntry[],
  now: ManifestEntry[],
): Promise<Wipe[]> {
  const [was, is] = [byFile(earlier), byFile(now)];
  const side = sideFor(changed.length);
  async function wipeOf(file: string): Promise<Wipe | null> {
    const { role, sha256 } = is.get(file)!;
    const before = role && (await snapshotOf(parts, was.get(file)!.sha256, role, side));
    const after = before && (await snapshotOf(parts, sha256, role, side));
    return after ? { file, role, before, after } : null;
  }
  return (await pMap(changed, wipeOf, { concurrency: parts.pool.size })).filter((wipe) => !!wipe);
}

export async function writePage(
  parts: ProjectParts,
  path: string,
  { folder, report, earlier, now }: PageContents,
): Promise<void> {
  const wipes = new Map<string, Wipe[]>();
  for (const { name, changes } of report.targets)
    if (changes) wipes.set(name, await wipesOf(parts, changes.changed, earlier.get(name)!, now.get(name)!));
  const page = reportPage(basename(folder), report, wipes, hash('sha256', PAGE_SCRIPT, 'base64'));
  try {
    await makeFolders(dirname(resolve(path)));
    // In place, since the path may be a link or a pipe.
    await writeFile(path, page);
  } catch (error) {
    throw new LibraryError(`Cannot write ${path}: ${explainFileFault(error)}`);
  }
}
