import { useEffect, useState, type ReactNode } from 'react';
import { globFor } from '../../shared/project/literal-glob.ts';
import { isRuleFor } from '../../shared/project/schema.ts';
import { baseName, counted } from '../../shared/words.ts';
import { globsOf } from '../browsing/project-edits.ts';
import { highlighted } from '../browsing/selection.ts';
import { useLive } from '../ipc/api.ts';
import { Select } from '../ui/controls.tsx';
import { useNavigation } from '../ui/navigation.ts';
import { SaveDialog } from './SaveDialog.tsx';
import { changesOf, draftOf, SettingsForm, type Draft } from './SettingsForm.tsx';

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
  const [target, setTarget] = useState('');
  const [typed, setTyped] = useState<Record<string, Draft>>({});
  if (!config || !match?.length) return null;
  const savedFor = (name: string): Draft =>
    draftOf(
      Object.assign({}, ...(config.rules ?? []).filter((rule) => isRuleFor(rule, match, name || null))) as object,
    );
  const subject =
    folder === undefined
      ? match.length === 1
        ? baseName(match[0]!)
        : counted(match.length, 'asset')
      : folder || 'every asset';
  const edits = Object.entries(typed)
    .sort(([a], [b]) => a.length - b.length)
    .map(([name, draft]) => ({
      kind: 'rule' as const,
      match,
      target: name || null,
      changes: changesOf(savedFor(name), draft),
    }));
  const targets = Object.fromEntries(Object.keys(config.targets).map((name) => [name, `Only “${name}”`]));
  return (
    <SaveDialog title={`Settings for ${subject}`} saving={() => ({ text: `Settings saved for ${subject}`, edits })}>
      <div className="row">
        <Select
          label="For which targets"
          value={target}
          options={{ '': 'Every target', ...targets }}
          onChange={setTarget}
        />
        <small>What is left empty comes from the target, or from another rule.</small>
      </div>
      <SettingsForm
        draft={{ ...savedFor(target), ...typed[target] }}
        unset="Not set"
        onChange={(changes) => setTyped({ ...typed, [target]: { ...typed[target], ...changes } })}
      />
    </SaveDialog>
  );
}
