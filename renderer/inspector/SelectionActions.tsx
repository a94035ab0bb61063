import { EyeOff, Gamepad2, RotateCw, SlidersHorizontal, Trash2, Undo2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Asset } from '../../shared/model.ts';
import { putBack, retry, showAsCover, trash } from '../browsing/actions.ts';
import { useList } from '../browsing/list.ts';
import { isProject } from '../ipc/api.ts';
import { IconButton } from '../ui/controls.tsx';
import { openDialog } from '../ui/navigation.ts';

/** Narrower art fills none of the stores' main slots. */
const NARROWEST_KEY_ART = 600;

const couldBeKeyArt = ({ role, facts }: Asset): boolean =>
  (role === 'color' || role === 'pixel') && !!facts && facts.width >= NARROWEST_KEY_ART && facts.width !== facts.height;

export function SelectionActions({ only, hasErrors }: { only?: Asset; hasErrors?: boolean }): ReactNode {
  const isInTrash = useList(({ place }) => place.shelf === 'trash');
  if (isInTrash) {
    return (
      <button onClick={putBack}>
        <Undo2 /> Put back
      </button>
    );
  }
  return (
    <div className="row">
      {isProject() ? (
        <button aria-label="Settings for the selection" onClick={() => openDialog('rule')}>
          <SlidersHorizontal /> Settings
        </button>
      ) : (
        <button aria-label="Export selection" onClick={() => openDialog('export')}>
          <Upload /> Export
        </button>
      )}
      {only && !only.error && couldBeKeyArt(only) && (
        <button onClick={showAsCover}>
          <Gamepad2 /> Preview as cover
        </button>
      )}
      {hasErrors && (
        <button onClick={() => retry()}>
          <RotateCw /> Retry errors
        </button>
      )}
      <span className="grow" />
      <IconButton
        icon={isProject() ? EyeOff : Trash2}
        label={isProject() ? 'Leave out of the project' : 'Move to trash'}
        onClick={trash}
      />
    </div>
  );
}
