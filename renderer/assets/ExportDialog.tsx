import { useState, type ReactNode } from 'react';
import type { AssetQuery } from '../../shared/model.ts';
import { counted, describeExport } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { closeDialog } from '../app/navigation.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showReport, toast } from '../ui/notices.ts';
import { useBrowser } from './browser.ts';

export function ExportDialog(): ReactNode {
  const { selected, place } = useBrowser();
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
    if (summary.failed.length > 0) showReport({ title: text, sections: { 'Not written': summary.failed } });
    else toast({ text, action: { label: 'Show', run: () => call('showLastExport') } });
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
        The folder tree is kept, with a manifest.json. Only what changed is written, and files that Artkiln did not
        write are never overwritten.
      </small>
    </Dialog>
  );
}
