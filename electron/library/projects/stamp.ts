import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { version } from '../../../package.json';
import { PLAN_VERSION } from '../../../shared/plan/specs.ts';
import type { BuildReport } from '../../../shared/project/model.ts';
import { signatureOf } from '../sources/read-source.ts';
import { listingOf } from '../sources/walk.ts';
import type { Store } from '../store/store.ts';
import type { Layout } from './layout.ts';
import type { ProjectSources } from './sources.ts';

// A build that ended well leaves a stamp: a digest of the settings, the sources and the outputs as it saw them. While
// one look at each file gives the same digest, there is nothing to do.

export const STAMPS = 'stamps';

interface Stamp {
  folders: string[];
  /** Groups of paths, each under its first. */
  files: string[][];
  report: BuildReport;
  /** Of the library's outputs, which a check under other settings changes while it leaves the files alone. */
  outputsVersion: number;
}

const keyOf = ({ folder, targets }: Layout): string => JSON.stringify([folder, targets]);

function digestOf({ text, source, outs }: Layout, observations: Iterable<string | undefined>): string {
  const digest = createHash('sha256').update(JSON.stringify([version, PLAN_VERSION, text, source, [...outs]]));
  let batch = '';
  for (const seen of observations) {
    batch += `${seen}\0`;
    if (batch.length < 2 ** 14) continue;
    digest.update(batch);
    batch = '';
  }
  return digest.update(batch).digest('hex');
}

function* observe({ folders, files }: Stamp): Iterable<string> {
  for (const folder of folders) yield listingOf(readdirSync(folder, { withFileTypes: true }));
  for (const [folder, ...paths] of files) for (const path of paths) yield signatureOf(statSync(folder + sep + path));
}

/** The report of a build that would have nothing to do, if that is so. */
export function reportIfUpToDate(
  { knownFiles, outputs }: Store,
  layout: Layout,
  { libraryToo = false } = {},
): BuildReport | null {
  const known = knownFiles.get<Stamp>(STAMPS, keyOf(layout));
  if (libraryToo && known?.value.outputsVersion !== outputs.version()) return null;
  try {
    return known && known.signature === digestOf(layout, observe(known.value)) ? known.value.report : null;
  } catch {
    return null;
  }
}

/** `outputs` has the signatures of each target's files, by its folder. */
export async function leaveStamp(
  { db, knownFiles, outputs: stored }: Store,
  { layout, listing, survey }: ProjectSources,
  outputs: Map<string, Map<string, string | undefined>>,
  report: BuildReport,
): Promise<void> {
  const used = [...survey.images, ...survey.others.map(({ file }) => file)];
  const groups = [
    [layout.source, new Map(used.map(({ route, stats }) => [route, signatureOf(stats)]))] as const,
    ...outputs,
  ];
  const unchanged = report.unchanged + report.written.length;
  const value: Stamp = {
    folders: [...listing.folders.keys()],
    files: groups.map(([folder, files]) => [folder, ...files.keys()]),
    report: { ...report, encoded: 0, fromTeam: 0, written: [], removed: [], unchanged },
    outputsVersion: stored.version(),
  };
  const seen = [...listing.folders.values(), ...groups.flatMap(([, files]) => [...files.values()])];
  await db.write(() => knownFiles.set(STAMPS, keyOf(layout), { signature: digestOf(layout, seen), value }));
}
