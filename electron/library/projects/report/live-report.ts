import { fitToBudget } from '../../../../shared/report/fit.ts';
import type { BuiltFile, Fit, ListedFile, TargetReport } from '../../../../shared/report/model.ts';
import { listed, reportOn } from '../../../../shared/report/target-report.ts';
import type { LiveBuild } from '../live.ts';
import type { ProjectParts } from '../parts.ts';
import { builtFiles } from './built-files.ts';

export { trialPicture } from './trial-picture.ts';

function filesOf(parts: ProjectParts, live: LiveBuild, target: string): BuiltFile[] | undefined {
  const entries = live.results.get(target)?.entries;
  return entries && builtFiles(parts, live.sources.layout.folder, target, entries);
}

/** Of what a watched target holds now. Null until its folder has been looked at under these settings. */
export function liveReport(
  parts: ProjectParts,
  live: LiveBuild,
  target: string,
): (TargetReport & { files: ListedFile[] }) | null {
  const files = filesOf(parts, live, target);
  return files ? { ...reportOn(files, live.sources.layout.config, target), files: files.map(listed) } : null;
}

export function liveFit(parts: ProjectParts, live: LiveBuild, target: string, spared: string[]): Fit | null {
  const files = filesOf(parts, live, target);
  return files ? fitToBudget(files, live.sources.layout.config, target, spared) : null;
}
