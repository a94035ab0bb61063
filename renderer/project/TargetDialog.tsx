import prettyBytes from 'pretty-bytes';
import { useState, type ReactNode } from 'react';
import type { TargetState } from '../../shared/project/model.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { useLive } from '../ipc/api.ts';
import { useNavigation } from '../ui/navigation.ts';
import { SaveDialog } from './SaveDialog.tsx';
import { changesOf, draftOf, Field, SettingsForm, type Draft } from './SettingsForm.tsx';

function Standing({ files, bytes, gpuBytes, problems, problemCount }: TargetState): ReactNode {
  return (
    <>
      <small>
        {counted(files, 'file')} · {prettyBytes(bytes)} to download · {prettyBytes(gpuBytes, { binary: true })} of GPU
        memory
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

  function saving(): ReturnType<Parameters<typeof SaveDialog>[0]['saving']> {
    if (!name) throw new Error('Give the target a name.');
    if (!existing && Object.hasOwn(targets, name)) throw new Error(`There is a target “${name}” already.`);
    const changes = { ...changesOf(saved, typed), ...(!draft.out?.trim() && { out: `build/${name}` }) };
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
      {standing && <Standing {...standing} />}
      <div className="settings-form">
        {!existing && <Field label="Name" value={newName} placeholder="web" onChange={setNewName} />}
        <Field
          label="Folder"
          value={draft.out}
          placeholder={`build/${name || 'web'}`}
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
      <SettingsForm draft={draft} unset="Default" onChange={edit} />
    </SaveDialog>
  );
}
