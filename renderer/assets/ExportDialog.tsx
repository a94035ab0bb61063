import { useState, type ReactNode } from 'react';
import type { AssetQuery } from '../../shared/model.ts';
import { counted, describeExport, OUT_OF_DATE } from '../../shared/words.ts';
import { useList } from '../browsing/list.ts';
import { useSelection } from '../browsing/selection.ts';
import { call } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';
import { showReport, toast } from '../ui/notices.ts';

export function ExportDialog(): ReactNode {
  const place = useList((list) => list.place);
  // As it was when the dialog opened, so that the choices do not change under the user.
  const [{ selected }] = useState(useSelection.getState);
  const scopes: [string, number[] | AssetQuery][] = [['Everything', {}]];
  if (place.folder) scopes.unshift([`The folder “${place.folder}”`, { folder: place.folder }]);
  if (selected.size > 0 && place.shelf !== 'trash')
    scopes.unshift([`The selection (${counted(selected.size, 'asset')})`, [...selected]]);
  const [chosen, setChosen] = useState(0);
  const [originals, setOriginals] = useState(false);

  async function run(): Promise<void> {
    const summary = await call('exportAssets', scopes[chosen]?.[1] ?? {}, originals);
    if (!summary) return;
    closeDialog();
    const text = `Export: ${describeExport(summary)}`;
    toast({ text, action: { label: 'Show', run: () => call('showExport', summary.folder) } });
    const sections = {
      'Not written': summary.failed,
      'Out of date': summary.outOfDate.map((path) => ({ path, reason: OUT_OF_DATE })),
      "Not this export's own": summary.left,
    };
    if (Object.values(sections).some(({ length }) => length > 0))
      showReport({ title: text, sections }, { isKept: true });
  }

  const footer = (
    <BusyButton className="primary" action={run}>
      Choose folder and export
    </BusyButton>
  );
  return (
    <Dialog title="Export" onClose={closeDialog} footer={footer}>
      <div className="stack" role="radiogroup" aria-label="What to export">
        {scopes.map(([label], index) => (
          <Check key={label} type="radio" name="scope" checked={index === chosen} onChange={() => setChosen(index)}>
            {label}
          </Check>
        ))}
      </div>
      <hr />
      <Check checked={originals} onChange={setOriginals}>
        Include the originals
      </Check>
      <small>
        The folder tree is kept, with a manifest.json. Artkiln writes what changed and removes its own stale files. It
        never touches a file that it did not write, or that was edited.
      </small>
    </Dialog>
  );
}
