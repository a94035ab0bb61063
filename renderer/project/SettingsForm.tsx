import './project.css';
import { useState, type ReactNode } from 'react';
import type { SettingName, Settings } from '../../shared/project/schema.ts';
import { describeSetting, settingLabels } from '../../shared/project/setting-words.ts';
import { Select } from '../ui/controls.tsx';
import type { Draft } from './draft.ts';
import { Field } from './Field.tsx';
import { choicesFor, fieldKinds, outcomesOf, shownFields } from './fields.ts';

interface Props {
  draft: Draft;
  /** Each set of settings that some of its files have without the draft. */
  inherited: Settings[];
  /** The rest are folded away. */
  common: SettingName[];
  onChange(changes: Draft): void;
}

/** What an empty field comes to, unless that is the default. */
function describeInherited(name: SettingName, inherited: Settings[]): string | undefined {
  const values = [...new Set(inherited.map((each) => each[name] ?? (name === 'format' ? 'png' : undefined)))];
  if (values.length > 1) return 'Mixed';
  return values[0] === undefined ? undefined : describeSetting(name, values[0]);
}

export function SettingsForm({ draft, inherited, common, onChange }: Props): ReactNode {
  const outcomes = outcomesOf(draft, inherited);
  const shown = shownFields(draft, outcomes);
  const rare = shown.filter((name) => !common.includes(name));
  const rareSet = rare.filter((name) => draft[name]).length;
  const [startsOpen] = useState(rareSet > 0);

  function fieldFor(name: SettingName): ReactNode {
    const [label, { example, hint }] = [settingLabels[name], fieldKinds[name]];
    const [choices, unset] = [choicesFor(name, draft, outcomes), describeInherited(name, inherited)];
    const set = (text: string): void => onChange({ [name]: text });
    if (!choices)
      return (
        <Field key={name} label={label} hint={hint} value={draft[name]} placeholder={unset ?? example} onChange={set} />
      );
    const labels = Object.fromEntries(choices.map((value) => [String(value), describeSetting(name, value as never)]));
    const options = { '': unset ? `Not set (${unset})` : 'Not set', ...labels };
    return (
      <label key={name} title={hint} data-unset={!draft[name]}>
        <span>{label}</span>
        <Select label={label} value={draft[name] ?? ''} options={options} onChange={set} />
      </label>
    );
  }

  return (
    <>
      <div className="settings-form">{shown.filter((name) => common.includes(name)).map(fieldFor)}</div>
      {rare.length > 0 && (
        <details className="more-settings" open={startsOpen}>
          <summary>More settings {rareSet > 0 && <small>{rareSet} set</small>}</summary>
          <div className="settings-form">{rare.map(fieldFor)}</div>
        </details>
      )}
    </>
  );
}
