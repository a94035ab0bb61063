import * as v from 'valibot';
import { withValue } from './edit-json.ts';
import { readConfig } from './read-config.ts';
import { listOf, settingNames } from './schema.ts';

const name = v.pipe(v.string(), v.nonEmpty());
/** Null takes a setting away. Whether a value is right is judged by reading the file that results. */
const changes = v.record(v.string(), v.nullable(v.union([v.string(), v.number(), v.boolean()])));

export const configEditSchema = v.variant('kind', [
  v.object({ kind: v.literal('target'), name, changes }),
  v.object({ kind: v.literal('remove-target'), name }),
  v.object({ kind: v.literal('rule'), match: v.pipe(v.array(name), v.nonEmpty()), target: v.nullable(name), changes }),
]);
export type ConfigEdit = v.InferOutput<typeof configEditSchema>;

function editRule(text: string, { match, target, changes: asked }: ConfigEdit & { kind: 'rule' }): string {
  const rules = readConfig(text).config.rules ?? [];
  const isSame = (a: string[], b: string[]): boolean => a.toSorted().join('\n') === b.toSorted().join('\n');
  const own = rules.flatMap((rule, index) =>
    isSame(listOf(rule.match), match) && isSame(listOf(rule.target), listOf(target ?? undefined)) ? index : [],
  );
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
  return readConfig(edit.kind === 'rule' ? editRule(text, edit) : editTarget(text, edit)).text;
}
