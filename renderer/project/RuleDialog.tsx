import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { globFor, pathOfGlob } from '../../shared/project/literal-glob.ts';
import { Rules } from '../../shared/project/rules.ts';
import { isRuleFor, type ProjectConfig, type SettingName, type Settings } from '../../shared/project/schema.ts';
import { baseName, counted } from '../../shared/words.ts';
import { globsOf } from '../browsing/project-edits.ts';
import { highlighted } from '../browsing/selection.ts';
import { useLive } from '../ipc/api.ts';
import { Select } from '../ui/controls.tsx';
import { useNavigation } from '../ui/navigation.ts';
import { changesOf, draftOf, type Draft } from './draft.ts';
import { SaveDialog } from './SaveDialog.tsx';
import { SettingsForm } from './SettingsForm.tsx';

const common: SettingName[] = ['format', 'maxSize', 'codec', 'mipmaps', 'quality', 'role', 'atlas'];
const EVERY_TARGET = '';

/**
 * What the files get without the rule that is being edited. A folder's pattern, read as a path, stands for a file in it
 * that no rule names.
 */
function inheritedBy(config: ProjectConfig, match: string[], target: string): Settings[] {
  const rules = new Rules({
    ...config,
    rules: config.rules?.filter((rule) => !isRuleFor(rule, match, target || null)),
  });
  const matchings = new Map(match.map((glob) => rules.matching(pathOfGlob(glob))).map((each) => [each.join(), each]));
  return (target ? [target] : Object.keys(config.targets)).flatMap((name) =>
    [...matchings.values()].map((matching) => rules.resolve(name, matching).settings),
  );
}

function RuleForm({ config, match, subject }: { config: ProjectConfig; match: string[]; subject: string }): ReactNode {
  const [chosen, setTarget] = useState(EVERY_TARGET);
  const [typed, setTyped] = useState<Record<string, Draft>>({});
  // The file can lose a target while this is open.
  const target = Object.hasOwn(config.targets, chosen) ? chosen : EVERY_TARGET;
  const inherited = useMemo(() => inheritedBy(config, match, target), [config, match, target]);
  const savedFor = (name: string): Draft =>
    draftOf(
      Object.assign({}, ...(config.rules ?? []).filter((rule) => isRuleFor(rule, match, name || null))) as object,
    );
  const names = [EVERY_TARGET, ...Object.keys(config.targets)];
  const edits = names.flatMap((name) =>
    typed[name]
      ? { kind: 'rule' as const, match, target: name || null, changes: changesOf(savedFor(name), typed[name]) }
      : [],
  );
  const labelOf = (name: string): string =>
    (name ? `Only “${name}”` : 'Every target') + (Object.keys(savedFor(name)).length > 0 ? ' (has settings)' : '');
  return (
    <SaveDialog title={`Settings for ${subject}`} saving={() => ({ text: `Settings saved for ${subject}`, edits })}>
      <div className="row">
        <Select
          label="For which targets"
          value={target}
          options={Object.fromEntries(names.map((name) => [name, labelOf(name)]))}
          onChange={setTarget}
        />
        <small>What is not set comes from the target, or from another rule.</small>
      </div>
      <SettingsForm
        key={target}
        draft={{ ...savedFor(target), ...typed[target] }}
        inherited={inherited}
        common={common}
        onChange={(changes) => setTyped({ ...typed, [target]: { ...typed[target], ...changes } })}
      />
    </SaveDialog>
  );
}

function useMatch(folder: string | undefined): string[] | undefined {
  const [selected, setSelected] = useState<string[]>();
  useEffect(() => {
    if (folder === undefined) void highlighted().then(globsOf).then(setSelected);
  }, [folder]);
  return folder === undefined ? selected : [folder ? `${globFor(folder)}/**` : '**'];
}

/** For a folder or, with no subject, for the selection. */
export function RuleDialog(): ReactNode {
  const folder = useNavigation(({ subject }) => subject);
  const config = useLive('projectState')?.config;
  const match = useMatch(folder);
  if (!config || !match?.length) return null;
  const selection = match.length === 1 ? baseName(pathOfGlob(match[0]!)) : counted(match.length, 'asset');
  return (
    <RuleForm config={config} match={match} subject={folder === undefined ? selection : folder || 'every asset'} />
  );
}
