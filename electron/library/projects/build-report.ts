import { sum } from '../../../shared/numbers.ts';
import { type BuildReport } from '../../../shared/project/model.ts';
import { overBudget } from '../../../shared/report/budget.ts';
import { inProject } from './layout.ts';
import type { MadeHashes } from './made-hashes.ts';
import type { ProjectSources } from './sources.ts';
import type { TargetResult } from './target-folder.ts';

export function warningsOf({ survey, others, layout, omissions }: ProjectSources): string[] {
  const unread = survey.others.flatMap(({ file, isCopied }) => {
    const problem = !isCopied && !others.get(file.route)?.model?.uses.length && others.get(file.route)?.problem;
    return problem
      ? `${inProject(layout, layout.config.source, file.name)} cannot give its images their roles. ${problem}`
      : [];
  });
  const omitted = omissions.map(({ name, omitted }) => `${inProject(layout, layout.config.source, name)}: ${omitted}`);
  return [...survey.warnings, ...unread, ...omitted];
}

export function reportOf(sources: ProjectSources, results: TargetResult[], made: MadeHashes): BuildReport {
  sources.noteOmissions();
  const problems = new Map(
    results.flatMap((result) => result.problems).map((problem) => [JSON.stringify(problem), problem]),
  );
  const countOf = (hashes: Set<string>): number =>
    sum(
      results.map(
        ({ entries }) => entries.filter(({ sha256, format }) => format !== 'copy' && hashes.has(sha256)).length,
      ),
    );
  return {
    encoded: countOf(made),
    fromTeam: countOf(made.fromTeam.difference(made)),
    written: results.flatMap(({ written }) => written).sort(),
    removed: results.flatMap(({ removed }) => removed).sort(),
    errors: [...problems.keys()].sort().map((key) => problems.get(key)!),
    overBudget: results.flatMap(
      ({ entries }, index) => overBudget(sources.layout.config, sources.layout.targets[index]!, entries) ?? [],
    ),
    unchanged: sum(results.map(({ unchanged }) => unchanged)),
    leftOut: sources.survey.leftOut,
    warnings: [...warningsOf(sources), ...results.flatMap(({ warnings }) => warnings)],
  };
}
