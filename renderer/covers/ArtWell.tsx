import { ImagePlus, X } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import { baseName, formatSize } from '../../shared/words.ts';
import { useLive } from '../ipc/api.ts';
import { importChosen, importFiles } from '../ipc/importing.ts';
import { IconButton } from '../ui/controls.tsx';
import { CutInMiddle } from '../ui/CutInMiddle.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Thumbnail } from '../ui/Thumbnail.tsx';
import type { Scene } from './use-scene.ts';

const CHOICES_SHOWN = 120;

interface Props {
  scene: Scene;
  label: string;
  hint: string;
  art: number | undefined;
  onChange(art: number | undefined): void;
}

function ArtPicker({
  label,
  onPick,
  onClose,
}: {
  label: string;
  onPick(id: number | undefined): void;
  onClose(): void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const { assets = [], total = 0 } =
    useLive('assetPage', { shelf: 'done', search, sort: 'name' }, 0, CHOICES_SHOWN) ?? {};
  return (
    <Dialog title={`Choose ${label.toLowerCase()}`} onClose={onClose} wide>
      <div className="row">
        <SearchBox value={search} onChange={setSearch} />
        <button onClick={async () => onPick((await importChosen('files'))?.ids[0])}>Import a file…</button>
      </div>
      <div className="art-choices">
        {assets.map((asset) => (
          <button key={asset.id} title={asset.name} onClick={() => onPick(asset.id)}>
            <Thumbnail asset={asset} />
            <CutInMiddle text={baseName(asset.name)} tail={9} />
            <small>{asset.facts && formatSize(asset.facts)}</small>
          </button>
        ))}
      </div>
      {total > CHOICES_SHOWN && <small>Showing the first {CHOICES_SHOWN}. Search to find the rest.</small>}
    </Dialog>
  );
}

/** One of a game's pictures: chosen from the library, or dropped straight in. */
export function ArtWell({ scene, label, hint, art, onChange }: Props): ReactNode {
  const [isPicking, setPicking] = useState(false);
  const [isOver, setOver] = useState(false);
  const asset = scene.assetOf(art);
  const info = art === undefined ? null : scene.infoOf(art);
  const problem = info && 'problem' in info && info.problem;

  function take(id: number | undefined): void {
    if (id === undefined) return;
    setPicking(false);
    onChange(id);
  }
  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setOver(false);
    void importFiles([...event.dataTransfer.files]).then((summary) => take(summary?.ids[0]));
  }

  return (
    <div
      className="art-well"
      data-over={isOver}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <button title={asset?.name} onClick={() => setPicking(true)}>
        {asset ? (
          <Thumbnail asset={asset} />
        ) : (
          <span className="thumbnail">
            <ImagePlus />
          </span>
        )}
        <span className="grow">
          <b>{label}</b>{' '}
          <small className={problem ? 'problem' : undefined}>
            {!info ? (art === undefined ? hint : 'Being read…') : 'problem' in info ? info.problem : formatSize(info)}
          </small>
        </span>
      </button>
      {art !== undefined && (
        <IconButton icon={X} label={`Remove ${label.toLowerCase()}`} onClick={() => onChange(undefined)} />
      )}
      {isPicking && <ArtPicker label={label} onPick={take} onClose={() => setPicking(false)} />}
    </div>
  );
}
