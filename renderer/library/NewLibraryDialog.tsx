import { useState, type ReactNode } from 'react';
import type { StorageMode } from '../../shared/model.ts';
import { call } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

export function NewLibraryDialog(): ReactNode {
  const [mode, setMode] = useState<StorageMode>('fs');
  const footer = (
    <BusyButton className="primary" action={() => call('chooseLibrary', mode)}>
      Choose an empty folder
    </BusyButton>
  );
  return (
    <Dialog title="New library" onClose={closeDialog} footer={footer}>
      <Check type="radio" name="mode" checked={mode === 'fs'} onChange={() => setMode('fs')}>
        A folder of files <small>Fastest, and best for large projects.</small>
      </Check>
      <Check type="radio" name="mode" checked={mode === 'db'} onChange={() => setMode('db')}>
        One portable file <small>Easy to hand to someone else.</small>
      </Check>
      <small>
        Keep a library on this computer's own drive. Your source art may be anywhere, network drives included.
      </small>
    </Dialog>
  );
}
