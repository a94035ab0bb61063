import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../shared/report/model.ts';
import { describeSaving, findingLabels } from '../../shared/report/words.ts';
import { someNames } from '../../shared/words.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { BeforeAfter } from './BeforeAfter.tsx';
import { applyMend } from './edits.ts';

export function MendDialog({
  target,
  finding,
  onClose,
}: {
  target: string;
  finding: Finding;
  onClose(): void;
}): ReactNode {
  const mend = finding.mend!;
  const footer = (
    <>
      <small className="grow">It adds a rule for “{target}” to artkiln.json. No source is changed.</small>
      <button onClick={onClose}>Cancel</button>
      <BusyButton className="primary" action={() => applyMend(target, mend).finally(onClose)}>
        Mend, and save {describeSaving(finding)}
      </BusyButton>
    </>
  );
  return (
    <Dialog
      wide
      title={`${findingLabels[finding.kind]}: ${someNames(mend.sources, 1)}`}
      footer={footer}
      onClose={onClose}
    >
      <p>{finding.message}</p>
      {mend.caution && (
        <p className="row">
          <TriangleAlert /> {mend.caution}
        </p>
      )}
      <BeforeAfter {...mend} />
    </Dialog>
  );
}
