import type { ConfigEdit } from '../../shared/project/config-edit.ts';
import { globFor } from '../../shared/project/literal-glob.ts';
import { listOf } from '../../shared/project/schema.ts';
import type { Finding, Fit, Mend } from '../../shared/report/model.ts';
import { findingLabels } from '../../shared/report/words.ts';
import { counted, someNames } from '../../shared/words.ts';
import { editProject } from '../browsing/project-edits.ts';

const save = (text: string, edits: ConfigEdit[]): Promise<void> => editProject(async () => ({ text, edits }));

export function applyMend(target: string, { sources, settings }: Mend): Promise<void> {
  return save(`Mended ${someNames(sources)}`, [
    { kind: 'rule', match: sources.map(globFor), target, changes: settings },
  ]);
}

export function setDismissed({ kind, sources }: Finding, isListed: boolean): Promise<void> {
  return save(`${isListed ? 'Dismissed' : 'Brought back'} the finding on ${someNames(sources)}`, [
    { kind: 'dismiss', finding: kind, match: sources.map(globFor), isListed },
  ]);
}

/** `findings` are of one kind, and `listed` is what is dismissed of it so far. */
export function dismissKind(findings: Finding[], listed: string | string[] | undefined): Promise<void> {
  const { kind } = findings[0]!;
  // Where "**" is there already, these are the exceptions that were made to it.
  const match = listOf(listed).includes('**') ? findings.flatMap(({ sources }) => sources.map(globFor)) : ['**'];
  return save(`Dismissed “${findingLabels[kind]}” for all art`, [
    { kind: 'dismiss', finding: kind, match, isListed: true },
  ]);
}

export function applyFit({ rules, limits }: Fit, spared: string[]): Promise<void> {
  const edits = rules.map(({ match, target, maxSize }): ConfigEdit => ({
    kind: 'rule',
    match,
    target,
    changes: { maxSize },
  }));
  if (spared.length > 0) edits.push({ kind: 'protect', match: spared.map(globFor) });
  return save(`Limited the size of ${counted(limits.length, 'picture')}`, edits);
}
