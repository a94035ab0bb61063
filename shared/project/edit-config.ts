import type { ConfigEdit } from './config-edit.ts';
import { withValue } from './edit-json.ts';
import { matcherOf } from './globs.ts';
import { pathOfGlob } from './literal-glob.ts';
import { readConfig } from './read-config.ts';
import { isRuleFor, listOf, settingNames } from './schema.ts';

/** A setting that was made for many files at once can be taken back from some of them. */
function withdrawFromLists(text: string, { match, target, changes }: ConfigEdit & { kind: 'rule' }): string {
  const files = new Set(match);
  for (const [index, rule] of [...(readConfig(text).config.rules ?? []).entries()].reverse()) {
    const others = listOf(rule.match).filter((glob) => !files.has(glob));
    const isUndone = settingNames.every((setting) => !(setting in rule) || changes[setting] === null);
    if (!isUndone || others.length === listOf(rule.match).length || !isRuleFor(rule, listOf(rule.match), target))
      continue;
    text =
      others.length > 0
        ? withValue(text, ['rules', index, 'match'], others)
        : withValue(text, ['rules', index], undefined);
  }
  return text;
}

/** Adds to the list of patterns at `path`, which now holds `listed`. */
function withPatterns(text: string, path: string[], listed: string | string[] | undefined, globs: string[]): string {
  const added = globs.filter((glob) => !listOf(listed).includes(glob));
  if (!Array.isArray(listed) || added.length > 20) return withValue(text, path, [...listOf(listed), ...added]);
  return added.reduce((edited, glob) => withValue(edited, [...path, -1], glob), text);
}

function editDismissed(text: string, { finding, match, isListed }: ConfigEdit & { kind: 'dismiss' }): string {
  const { dismiss } = readConfig(text).config;
  if (!dismiss) return isListed ? withValue(text, ['dismiss'], { [finding]: match }) : text;
  const [path, listed, exceptions] = [['dismiss', finding], dismiss[finding], match.map((glob) => `!${glob}`)];
  const left = listOf(listed).filter((glob) => !(isListed ? exceptions : match).includes(glob));
  if (isListed && left.length === listOf(listed).length) return withPatterns(text, path, listed, match);
  // Exceptions alone would match every other file.
  const patterns = left.some((glob) => !glob.startsWith('!')) ? left : [];
  const isCovered = matcherOf(patterns);
  const wrong = match.filter((glob) => isCovered(pathOfGlob(glob)) !== isListed);
  const globs = [...patterns, ...wrong.map((glob) => (isListed ? glob : `!${glob}`))];
  return withValue(text, path, globs.length > 0 ? globs : undefined);
}

function editRule(text: string, { match, target, changes: asked }: ConfigEdit & { kind: 'rule' }): string {
  const rules = readConfig(text).config.rules ?? [];
  const own = rules.flatMap((rule, index) => (isRuleFor(rule, match, target) ? index : []));
  const latest = own.at(-1);
  const added: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(asked)) {
    // In its old place, a later rule could overrule what was just asked for.
    const staysInPlace = latest !== undefined && value !== null && !rules.slice(latest + 1).some((rule) => key in rule);
    for (const index of own)
      text = withValue(text, ['rules', index, key], staysInPlace && index === latest ? value : undefined);
    if (!staysInPlace && value !== null) added[key] = value;
  }
  const edited = readConfig(text).config.rules ?? [];
  for (const index of own.toReversed())
    if (!settingNames.some((setting) => setting in edited[index]!)) text = withValue(text, ['rules', index], undefined);
  if (Object.keys(added).length === 0) return text;
  const rule = { match: match.length === 1 ? match[0] : match, target: target ?? undefined, ...added };
  return readConfig(text).config.rules ? withValue(text, ['rules', -1], rule) : withValue(text, ['rules'], [rule]);
}

function removeTarget(text: string, target: string): string {
  for (const [index, rule] of [...(readConfig(text).config.rules ?? []).entries()].reverse()) {
    const others = listOf(rule.target).filter((each) => each !== target);
    if (others.length === listOf(rule.target).length) continue;
    text =
      others.length > 0
        ? withValue(text, ['rules', index, 'target'], others)
        : withValue(text, ['rules', index], undefined);
  }
  return withValue(text, ['targets', target], undefined);
}

function editTarget(text: string, { name: target, changes: asked }: ConfigEdit & { kind: 'target' }): string {
  const entries = Object.entries(asked);
  if (!Object.hasOwn(readConfig(text).config.targets, target))
    return withValue(text, ['targets', target], Object.fromEntries(entries.filter(([, value]) => value !== null)));
  return entries.reduce(
    (edited, [key, value]) => withValue(edited, ['targets', target, key], value ?? undefined),
    text,
  );
}

/** The text of `artkiln.json` after an edit, with its comments and layout. Throws a ConfigError if that is not valid. */
export function editConfig(text: string, edit: ConfigEdit): string {
  if (edit.kind === 'remove-target') return readConfig(removeTarget(text, edit.name)).text;
  if (edit.kind === 'ignore' || edit.kind === 'protect')
    return readConfig(withPatterns(text, [edit.kind], readConfig(text).config[edit.kind], edit.match)).text;
  if (edit.kind === 'dismiss') return readConfig(editDismissed(text, edit)).text;
  return readConfig(edit.kind === 'rule' ? withdrawFromLists(editRule(text, edit), edit) : editTarget(text, edit)).text;
}
