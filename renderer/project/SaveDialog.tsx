import { useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { ConfigEdit } from '../../shared/project/config-edit.ts';
import { settingLabels } from '../../shared/project/setting-words.ts';
import { editProject } from '../browsing/project-edits.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

export interface Saving {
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

const labels: Record<string, string> = { ...settingLabels, out: 'Folder', budget: 'GPU budget' };

/** A refused value never reached the file, so it has no line there, and its field is known by its label. */
const inFormWords = (message: string): string =>
  message.replace(/^.*?, line \d+: "(\w+)"(?= cannot be)/, (whole, key: string) => labels[key] ?? whole);

/** A form whose result is an edit of `artkiln.json`. It stays open, and says why, if that is refused. */
export function SaveDialog({ title, saving, removing, children }: Props): ReactNode {
  const [problem, setProblem] = useState<string>();
  const apply = (plan: () => Saving): Promise<void> =>
    editProject(async () => plan()).then(closeDialog, (error: unknown) => setProblem(inFormWords(messageOf(error))));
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
  const verdict = problem && (
    <p className="problem" role="alert">
      {problem}
    </p>
  );
  return (
    <Dialog title={title} wide onClose={closeDialog} verdict={verdict} footer={footer}>
      <form className="contents" onSubmit={(event) => (event.preventDefault(), apply(saving))}>
        {children}
        <button hidden />
      </form>
    </Dialog>
  );
}
