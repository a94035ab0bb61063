import type { Command } from 'commander';
import { inline } from '../../shared/project/edit-json.ts';
import type { Cost, Finding, TargetReport } from '../../shared/report/model.ts';
import {
  describeChanges,
  describeDismissed,
  describeFit,
  describeSaving,
  describeSources,
  describeStanding,
  findingLabels,
  formatDownload,
  formatMemory,
  groupLabels,
  isOver,
  NO_WASTE,
  signed,
} from '../../shared/report/words.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { keepMemoryFlat } from './long-runs.ts';
import { say, sayProblems } from './output.ts';
import { withProgress } from './progress.ts';
import { inProject } from './project-actions.ts';

const MOST_LINES = 20;

function part<Row>(title: string, rows: Row[], linesOf: (row: Row) => string | string[], most = MOST_LINES): string[] {
  const more = rows.length > most ? [`and ${formatCount(rows.length - most)} more, which --json lists`] : [];
  const lines = [...rows.slice(0, most).flatMap(linesOf), ...more];
  return rows.length > 0 ? ['', `  ${title}`, ...lines.map((line) => `    ${line}`)] : [];
}

const columns = (memory: string, download: string, name: string): string =>
  `${memory.padStart(10)} ${download.padStart(9)}  ${name}`;
const costLine = ({ gpuBytes, bytes }: Cost, name: string): string =>
  columns(formatMemory(gpuBytes), formatDownload(bytes), name);

function findingLines(finding: Finding): string[] {
  const { kind, sources, message, mend, advice } = finding;
  const remedy = mend ? `A rule with ${inline(mend.settings)} mends it.` : advice;
  return [
    `${findingLabels[kind]}, ${describeSaving(finding)}: ${describeSources(sources, 4)}`,
    `  ${message} ${remedy}`,
  ];
}

function linesOf(target: TargetReport, wantsFit: boolean): string[] {
  const { name, gpuBytes, bytes, fileCount, budget, findings, dismissed, changes, fit } = target;
  return [
    `${name}: ${formatMemory(gpuBytes)} of GPU memory, ${formatDownload(bytes)} to download, ${counted(fileCount, 'file')}`,
    ...(budget === null ? [] : [`  ${describeStanding(target)}`]),
    ...part('Folders', target.folders, (folder) => costLine(folder, folder.path)),
    ...part('Roles', target.roles, (role) => costLine(role, groupLabels[role.role])),
    ...part('Largest', target.largest, (file) => costLine(file, file.file)),
    ...(findings.length > 0 ? part('Waste', findings, findingLines) : ['', `  ${NO_WASTE}`]),
    ...(dismissed.length > 0 ? [`  ${describeDismissed(dismissed)}`] : []),
    ...(changes?.files.length === 0 ? ['', '  Nothing has changed.'] : []),
    ...(changes
      ? part(
          describeChanges(changes),
          changes.files,
          (file) =>
            columns(
              signed(file.gpuBytes, formatMemory),
              signed(file.bytes, formatDownload),
              `${file.change.padEnd(8)}${file.file}`,
            ),
          Infinity,
        )
      : []),
    ...(fit?.rules.length
      ? part(`${describeFit(fit)} Add these at the end of "rules":`, fit.rules, (rule) => `${inline(rule)},`, Infinity)
      : wantsFit
        ? ['', `  ${fit ? describeFit(fit) : 'It has no "budget" to fit.'}`]
        : []),
    ...part('Assumed', target.assumptions, (sentence) => sentence),
    '',
  ];
}

/** What only the window needs, such as this library's ids, is left out. */
function jsonOf({ findings, dismissed, fit, ...rest }: TargetReport): unknown {
  const plain = ({ asset: _asset, mend, ...finding }: Finding): unknown => ({
    ...finding,
    mend: mend && { sources: mend.sources, settings: mend.settings, caution: mend.caution },
  });
  const limits = fit?.limits.map(({ before: _before, after: _after, ...limit }) => limit);
  return { ...rest, findings: findings.map(plain), dismissed: dismissed.map(plain), fit: fit && { ...fit, limits } };
}

export function report(command: Command): Promise<void> {
  const { since, fit = false, html } = command.opts<{ since?: string[]; fit?: boolean; html?: string }>();
  keepMemoryFlat();
  return inProject(command, async (project, library) => {
    const { targets, errors } = await withProgress(library, () => project.report({ since, fit, html }));
    sayProblems(errors.map(({ source, message }) => ({ path: source, reason: message })));
    if (html) say(`Wrote ${html}.`);
    return {
      json: { targets: targets.map(jsonOf), errors },
      lines: targets.flatMap((target) => linesOf(target, fit)).slice(0, -1),
      failed: errors.length > 0 || targets.some(isOver),
    };
  });
}
