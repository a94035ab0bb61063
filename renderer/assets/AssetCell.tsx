import { Folder, Gamepad2 } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import { memo, type DragEvent, type MouseEvent, type ReactNode } from 'react';
import { causes } from '../../shared/errors.ts';
import type { Asset } from '../../shared/model.ts';
import { holdsNumbers, roleLabels } from '../../shared/roles.ts';
import { baseName, formatSize } from '../../shared/words.ts';
import { showSelectionMenu } from '../browsing/actions.ts';
import { select, setExpanded, useSelection } from '../browsing/selection.ts';
import { previewAsCover } from '../covers/editor.ts';
import { call } from '../ipc/api.ts';
import { CutInMiddle } from '../ui/CutInMiddle.tsx';
import { StatusIcon, statusLabels } from '../ui/StatusIcon.tsx';
import { Thumbnail } from '../ui/Thumbnail.tsx';

interface Props {
  asset: Asset;
  index: number;
  total: number;
  width: number;
  layout: 'grid' | 'list';
}

/** Gives the end of a name about half of its tile. */
const PIXELS_PER_TAIL_LETTER = 12;

function Tile({ asset, width }: { asset: Asset; width: number }): ReactNode {
  const { name, folder, status, running, facts, role, error } = asset;
  const tail = Math.floor(width / PIXELS_PER_TAIL_LETTER);
  const detail = asset.sourceMissing
    ? 'Source missing'
    : error
      ? causes[error.code].title
      : status === 'done' && facts && role
        ? `${formatSize(facts)} · ${roleLabels[role]}`
        : running
          ? 'Working…'
          : 'Pending';
  function toCover(event: MouseEvent): void {
    event.stopPropagation();
    void previewAsCover(asset);
  }
  return (
    <>
      <span className="frame">
        <Thumbnail asset={asset} />
        {status !== 'done' && (
          <span className="badge">
            <StatusIcon status={status} running={running} />
          </span>
        )}
        {/* For the pointer only. The keyboard has C, and the inspector has a button. */}
        {status === 'done' && !asset.trashed && role && !holdsNumbers(role) && (
          <span className="badge to-cover" title="Preview as cover" aria-hidden onClick={toCover}>
            <Gamepad2 />
          </span>
        )}
      </span>
      <CutInMiddle className="file-name" text={baseName(name)} tail={tail} />
      <small className={error || asset.sourceMissing ? 'ellipsis problem' : 'ellipsis'}>{detail}</small>
      {folder && (
        <small className="tile-folder">
          <Folder /> <CutInMiddle text={folder} tail={tail} />
        </small>
      )}
    </>
  );
}

function Row({ asset }: { asset: Asset }): ReactNode {
  const { name, folder, status, running, facts, role, error, bytes, variantBytes } = asset;
  return (
    <>
      <Thumbnail asset={asset} />
      <span className="grow">
        <CutInMiddle text={baseName(name)} tail={12} />
        <small className="ellipsis">
          {asset.sourceMissing && <span className="problem">Source missing </span>}
          {folder}
        </small>
      </span>
      <small className="optional">{role && roleLabels[role]}</small>
      <small className="number optional">{facts && formatSize(facts)}</small>
      <small className="number">{prettyBytes(bytes)}</small>
      <small className="number">{variantBytes > 0 && prettyBytes(variantBytes)}</small>
      <small className="row" title={error?.message ?? statusLabels[status]}>
        <StatusIcon status={status} running={running} /> <span className="optional">{statusLabels[status]}</span>
      </small>
    </>
  );
}

export const AssetCell = memo(function AssetCell({ asset, index, total, layout, width }: Props): ReactNode {
  const { id } = asset;
  const isSelected = useSelection(({ selected }) => selected.has(id));

  function onContextMenu(event: MouseEvent): void {
    event.stopPropagation();
    if (!isSelected) void select(id);
    void showSelectionMenu();
  }
  async function onDragStart(event: DragEvent): Promise<void> {
    event.preventDefault();
    await call('dragOut', id, (await call('assetDetail', id))?.variants[0]?.id ?? null);
  }

  return (
    <div
      id={`asset-${id}`}
      role="option"
      className={layout === 'grid' ? 'tile' : 'list-row'}
      title={asset.name}
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={total}
      data-status={asset.status}
      draggable={asset.status === 'done'}
      onDragStart={onDragStart}
      onClick={({ shiftKey, ctrlKey, metaKey }) =>
        select(id, shiftKey ? 'range' : ctrlKey || metaKey ? 'toggle' : 'only')
      }
      onDoubleClick={({ shiftKey, ctrlKey, metaKey }) => shiftKey || ctrlKey || metaKey || setExpanded(true)}
      onContextMenu={onContextMenu}
    >
      {layout === 'grid' ? <Tile asset={asset} width={width} /> : <Row asset={asset} />}
    </div>
  );
});
