import { useState, type ReactNode } from 'react';
import { engineIds, starts } from '../../shared/project/engines.ts';
import { call } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

const offered = [...engineIds, 'none'] as const;

export function NewProjectDialog(): ReactNode {
  const [engine, setEngine] = useState<(typeof offered)[number]>('godot');
  const { out } = starts[engine].target;
  const footer = (
    <>
      <BusyButton action={() => call('openSampleProject').then(closeDialog)}>Try a sample project</BusyButton>
      <span className="grow" />
      <BusyButton className="primary" action={() => call('newProject', engine === 'none' ? null : engine)}>
        Choose the game's folder
      </BusyButton>
    </>
  );
  return (
    <Dialog title="New project" onClose={closeDialog} footer={footer}>
      <div className="stack" role="radiogroup" aria-labelledby="which-engine">
        <h3 id="which-engine">Which engine is it for?</h3>
        {offered.map((id) => (
          <Check key={id} type="radio" name="engine" checked={engine === id} onChange={() => setEngine(id)}>
            {starts[id].label}
          </Check>
        ))}
      </div>
      <small>
        Art that is saved in the folder “art” is built into “{out}”. {starts[engine].note}
      </small>
    </Dialog>
  );
}
