import { useState, type ReactNode } from 'react';
import type { TargetState } from '../../shared/project/model.ts';
import type { SettingName } from '../../shared/project/schema.ts';
import { formatDownload, formatMemory } from '../../shared/report/words.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { useLive } from '../ipc/api.ts';
import { useNavigation } from '../ui/navigation.ts';
import { changesOf, draftOf, type Draft } from './draft.ts';
import { Field } from './Field.tsx';
import { SaveDialog, type Saving } from './SaveDialog.tsx';
import { SettingsForm } from './SettingsForm.tsx';

const common: SettingName[] = ['format', 'maxSize', 'codec', 'mipmaps', 'quality'];

function Summary({ files, bytes, gpuBytes, problems, problemCount }: TargetState): ReactNode {
  return (
    <>
      <small>
        {counted(files, 'file')} · {formatDownload(bytes)} to download · {formatMemory(gpuBytes)} of GPU memory
      </small>
      {problemCount > 0 && (
        <ul className="error-card target-problems" aria-label="Problems" tabIndex={0}>
          {problems.map(({ source, message }) => (
            <li key={source + message} className="path">
              <b>{source}</b> {message}
            </li>
          ))}
          {problemCount > problems.length && <li>And {formatCount(problemCount - problems.length)} more.</li>}
        </ul>
      )}
    </>
  );
}

/** With no subject, it adds one. */
export function TargetDialog(): ReactNode {
  const existing = useNavigation(({ subject }) => subject);
  const project = useLive('projectState');
  const [typed, setTyped] = useState<Draft>({});
  const [newName, setNewName] = useState('');
  if (!project?.config) return null;
  const { targets } = project.config;
  const name = existing ?? newName.trim();
  const saved = draftOf(existing ? targets[existing] : {});
  const draft = { ...saved, ...typed };
  const edit = (changes: Draft): void => setTyped({ ...typed, ...changes });
  const standing = project.targets.find((target) => target.name === existing);

  function saving(): Saving {
    if (!name) throw new Error('Give the target a name.');
    if (!existing && Object.hasOwn(targets, name)) throw new Error(`There is a target “${name}” already.`);
    const { out: _typedOut, ...settings } = typed;
    const changes = changesOf(saved, { out: draft.out?.trim() || `build/${name}`, ...settings });
    return { text: `Target “${name}” ${existing ? 'changed' : 'added'}`, edits: [{ kind: 'target', name, changes }] };
  }

  const isRemovable = !!existing && Object.keys(targets).length > 1;
  return (
    <SaveDialog
      title={existing ? `Target “${existing}”` : 'New target'}
      saving={saving}
      removing={
        isRemovable
          ? { text: `Target “${name}” removed. Its folder is left as it is`, edits: [{ kind: 'remove-target', name }] }
          : undefined
      }
    >
      {standing && <Summary {...standing} />}
      <div className="settings-form">
        {!existing && <Field label="Name" value={newName} placeholder="such as phone" onChange={setNewName} />}
        <Field
          label="Folder"
          value={draft.out}
          placeholder={`build/${name || 'phone'}`}
          onChange={(out) => edit({ out })}
        />
        <Field
          label="GPU budget"
          value={draft.budget}
          placeholder="such as 128 MiB"
          onChange={(budget) => edit({ budget })}
        />
      </div>
      <hr />
      <SettingsForm draft={draft} inherited={[{}]} common={common} onChange={edit} />
    </SaveDialog>
  );
}
