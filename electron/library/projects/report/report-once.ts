import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { TARGET_MANIFEST, type ManifestEntry } from '../../../../shared/project/model.ts';
import { ConfigError } from '../../../../shared/project/read-config.ts';
import { changesSince, likeliestTarget } from '../../../../shared/report/changes.ts';
import { fitToBudget } from '../../../../shared/report/fit.ts';
import type { ProjectReport } from '../../../../shared/report/model.ts';
import { reportOn } from '../../../../shared/report/target-report.ts';
import { explainFileFault } from '../../disk/faults.ts';
import { realPath } from '../../disk/files.ts';
import { buildOnce } from '../build-once.ts';
import { inProject, type Layout } from '../layout.ts';
import { MadeHashes } from '../made-hashes.ts';
import type { ProjectParts } from '../parts.ts';
import { parseManifest, readTargetManifest } from '../target-manifest.ts';
import { builtFiles } from './built-files.ts';

export interface ReportOptions {
  /** Paths of earlier manifests, one for each target that is to be compared. */
  since?: string[];
  fit?: boolean;
  /** Where to write the report as a page. */
  html?: string;
}

function readEarlier(named: string): { folder: string; entries: ManifestEntry[] } {
  try {
    const path = statSync(named).isDirectory() ? join(named, TARGET_MANIFEST) : named;
    // PowerShell's ">" writes UTF-16.
    const entries = parseManifest(legacyHookDecode(readFileSync(path), 'utf-8'));
    if (!entries) throw new Error(`Expected an ${TARGET_MANIFEST}.`);
    return { folder: realPath(dirname(resolve(path))), entries };
  } catch (error) {
    throw new ConfigError(`Cannot compare with ${named}: ${explainFileFault(error)}`);
  }
}

/** Reports on what a build would give now. What is missing is encoded into the library, and no target is written. */
export async function reportOnce(
  parts: ProjectParts,
  layout: Layout,
  { since = [], fit = false, html }: ReportOptions,
): Promise<ProjectReport> {
  const { config, folder, targets, outs } = layout;
  if (since.length > targets.length) throw new ConfigError('There are more manifests to compare with than targets.');
  const manifests = since.map(readEarlier);
  const now = new Map<string, ManifestEntry[]>();
  const { errors } = await buildOnce(parts, layout, new MadeHashes(), {
    isCheck: true,
    onPlanned: (target, entries) => now.set(target, entries),
  });
  for (const target of targets) if (!now.has(target)) now.set(target, readTargetManifest(outs.get(target)!));
  // Such a target was never planned. It would seem to cost nothing, and all its files to have been removed.
  const isUnknown = (target: string): boolean =>
    errors.some(
      ({ code, source }) => code === 'source-missing' || source === inProject(layout, config.targets[target]!.out),
    );
  const earlier = new Map<string, ManifestEntry[]>();
  for (const manifest of manifests) {
    const open = new Map([...now].filter(([target]) => !earlier.has(target)));
    const owner = open.keys().find((target) => outs.get(target) === manifest.folder);
    earlier.set(owner ?? likeliestTarget(manifest.entries, open)!, manifest.entries);
  }
  const report = {
    targets: targets
      .filter((target) => !isUnknown(target))
      .map((target) => {
        const files = builtFiles(parts, folder, target, now.get(target)!);
        return {
          ...reportOn(files, config, target),
          changes: earlier.has(target) ? changesSince(earlier.get(target)!, now.get(target)!) : undefined,
          fit: (fit && fitToBudget(files, config, target)) || undefined,
        };
      }),
    errors,
  };
  if (html) await (await import('./write-page.ts')).writePage(parts, html, { folder, report, earlier, now });
  return report;
}
