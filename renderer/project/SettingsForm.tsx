import './project.css';
import type { ReactNode } from 'react';
import { atlasFormats } from '../../shared/atlas/model.ts';
import { codecs } from '../../shared/codecs.ts';
import { settingNames, targetFormats, type SettingName } from '../../shared/project/schema.ts';
import { describeSetting, settingLabels } from '../../shared/project/setting-words.ts';
import { meaningOf } from '../../shared/project/spellings.ts';
import { efforts } from '../../shared/recipe.ts';
import { roles } from '../../shared/roles.ts';
import { Select } from '../ui/controls.tsx';

/** Each field as it is typed. An empty one sets nothing. */
export type Draft = Record<string, string>;
type Changes = Record<string, string | number | boolean | null>;

const yesOrNo = [true, false];
const choices: Partial<Record<SettingName, readonly (string | boolean)[]>> = {
  format: targetFormats,
  codec: codecs,
  effort: efforts,
  role: roles,
  mipmaps: yesOrNo,
  wrap: yesOrNo,
  flipGreen: yesOrNo,
  autoSize: yesOrNo,
  share: yesOrNo,
  atlasFormat: atlasFormats,
  trim: yesOrNo,
  rotate: yesOrNo,
  powerOfTwo: yesOrNo,
};
const examples: Draft = {
  quality: '1–100, or lossless',
  maxSize: 'pixels',
  scale: 'up to 1, or 50%',
  alphaCutoff: '0 to 1',
  atlas: 'a name, or false',
  pageSize: '2048 pixels',
  padding: '2 pixels',
  extrude: '1 pixel',
};

export function draftOf(values: object = {}): Draft {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
}

/** Only the fields that were changed, so that the rest keep their spelling in the file. */
export function changesOf(before: Draft, typed: Draft): Changes {
  const changed = Object.entries(typed).filter(([key, text]) => text.trim() !== (before[key] ?? ''));
  const valueOf = (key: string, text: string): Changes[string] =>
    key === 'budget' ? text.trim() : (meaningOf(text, key) as Changes[string]);
  return Object.fromEntries(changed.map(([key, text]) => [key, text.trim() ? valueOf(key, text) : null]));
}

export function Field({
  label,
  value = '',
  placeholder,
  onChange,
}: {
  label: string;
  value?: string;
  placeholder?: string;
  onChange(text: string): void;
}): ReactNode {
  return (
    <label>
      <span>{label}</span>
      <input type="text" value={value} placeholder={placeholder} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}

/** `unset` names what an empty field means. */
export function SettingsForm({
  draft,
  unset,
  onChange,
}: {
  draft: Draft;
  unset: string;
  onChange(changes: Draft): void;
}): ReactNode {
  const fieldsFor = (names: SettingName[]): ReactNode => (
    <div className="settings-form">
      {names.map((name) => {
        const [label, options] = [settingLabels[name], choices[name]];
        const set = (text: string): void => onChange({ [name]: text });
        if (!options)
          return <Field key={name} label={label} value={draft[name]} placeholder={examples[name]} onChange={set} />;
        const labels = Object.fromEntries(
          options.map((value) => [String(value), describeSetting(name, value as never)]),
        );
        return (
          <label key={name}>
            <span>{label}</span>
            <Select label={label} value={draft[name] ?? ''} options={{ '': unset, ...labels }} onChange={set} />
          </label>
        );
      })}
    </div>
  );
  const firstForAtlases = settingNames.indexOf('atlas');
  return (
    <>
      {fieldsFor(settingNames.slice(0, firstForAtlases))}
      <hr />
      {fieldsFor(settingNames.slice(firstForAtlases))}
    </>
  );
}
