import type { ReactNode } from 'react';
import { MODEL_FILES } from '../../shared/project/engines.ts';
import type { ProjectState } from '../../shared/project/model.ts';
import { isRuleFor } from '../../shared/project/schema.ts';
import { counted } from '../../shared/words.ts';
import { editProject } from '../browsing/project-edits.ts';
import { call, useLive } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

export const countNotes = ({ warnings, leftOut }: ProjectState): number => warnings.length + Math.sign(leftOut);

function copyModels(): Promise<void> {
  return editProject(async () => ({
    text: 'glTF models are copied to every target',
    edits: [{ kind: 'rule', match: MODEL_FILES, target: null, changes: { format: 'copy' } }],
  }));
}

export function NotesDialog(): ReactNode {
  const project = useLive('projectState');
  if (!project) return null;
  const { warnings, leftOut, config } = project;
  const copiesModels = config?.rules?.some((rule) => isRuleFor(rule, MODEL_FILES, null));
  const footer = <button onClick={() => call('showProjectFile')}>Show artkiln.json</button>;
  return (
    <Dialog title="Notes on the project" wide footer={footer} onClose={closeDialog}>
      <ul className="project-notes" aria-label="Notes" tabIndex={0}>
        {leftOut > 0 && (
          <li className="spread">
            Left out: {counted(leftOut, 'file')} that no rule copies. Only pictures are built without one.
            {!copiesModels && <BusyButton action={copyModels}>Copy glTF models</BusyButton>}
          </li>
        )}
        {warnings.map((warning, index) => (
          <li key={index} className="path">
            {warning}
          </li>
        ))}
        {countNotes(project) === 0 && <li>There are none.</li>}
      </ul>
    </Dialog>
  );
}
