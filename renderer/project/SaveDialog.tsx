import { useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { ConfigEdit } from '../../shared/project/config-edit.ts';
import { editProject } from '../browsing/project-edits.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

interface Saving {
  text: string;
  edits: ConfigEdit[];
}

interface Props {
  title: string;
  /** Throws for what cannot be saved. */
  saving(): Saving;
  removing?: Saving;
  children: ReactNode;
}

/** A form whose result is an edit of `artkiln.json`. It stays open, and says why, if that is refused. */
export function SaveDialog({ title, saving, removing, children }: Props): ReactNode {
  const [problem, setProblem] = useState<string>();
  const apply = (plan: () => Saving): Promise<void> =>
    editProject(async () => plan()).then(closeDialog, (error: unknown) => setProblem(messageOf(error)));
  const footer = (
    <>
      {removing && <BusyButton action={() => apply(() => removing)}>Remove</BusyButton>}
      <small className="grow">Saved in artkiln.json, for the whole team.</small>
      <button onClick={closeDialog}>Cancel</button>
      <BusyButton className="primary" action={() => apply(saving)}>
        Save
      </BusyButton>
    </>
  );
  return (
    <Dialog title={title} wide onClose={closeDialog} footer={footer}>
      <form className="contents" onSubmit={(event) => (event.preventDefault(), apply(saving))}>
        {children}
        <button hidden />
      </form>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </Dialog>
  );
}
