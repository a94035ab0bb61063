import { Gamepad2 } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import { memo, type DragEvent, type MouseEvent, type ReactNode } from 'react';
import { causes } from '../../shared/errors.ts';
import type { Asset } from '../../shared/model.ts';
import { roleLabels } from '../../shared/roles.ts';
import { baseName, formatSize } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { previewAsCover } from '../covers/editor.ts';
import { StatusIcon, statusLabels } from '../ui/StatusIcon.tsx';
import { showAssetMenu } from './actions.ts';
import { select, useBrowser } from './browser.ts';
import { Thumbnail } from './Thumbnail.tsx';

interface Props {
  asset: Asset;
  index: number;
  total: number;
  width: number;
  layout: 'grid' | 'list';
}

const LETTER_WIDTH = 7;
const graphemes = new Intl.Segmenter();

/** In the middle, because textures differ at the end: _albedo, _normal, _orm. */
function shortened(name: string, width: number): string {
  const room = Math.floor(width / LETTER_WIDTH);
  if (name.length <= room) return name;
  const letters = Array.from(graphemes.segment(name), ({ segment }) => segment);
  const head = Math.floor(room * 0.4);
  return letters.length <= room
    ? name
    : `${letters.slice(0, head).join('')}…${letters.slice(head + 2 - room).join('')}`;
}

function Tile({ asset, width }: { asset: Asset; width: number }): ReactNode {
  const { name, status, running, facts, role, error } = asset;
  const detail = error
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
        {status === 'done' && !asset.trashed && (
          <span className="badge to-cover" title="Preview as cover" aria-hidden onClick={toCover}>
            <Gamepad2 />
          </span>
        )}
      </span>
      <span className="ellipsis file-name">{shortened(baseName(name), width)}</span>
      <small className={error ? 'ellipsis problem' : 'ellipsis'}>{detail}</small>
    </>
  );
}

function Row({ asset }: { asset: Asset }): ReactNode {
  const { name, status, running, facts, role, error, bytes } = asset;
  const base = baseName(name);
  return (
    <>
      <Thumbnail asset={asset} />
      <span className="ellipsis">
        {base} <small>{name.slice(0, -base.length)}</small>
      </span>
      <small className="optional">{role && roleLabels[role]}</small>
      <small className="number">{facts && formatSize(facts)}</small>
      <small className="number optional">{prettyBytes(bytes)}</small>
      <small className="row" title={error?.message}>
        <StatusIcon status={status} running={running} /> {statusLabels[status]}
      </small>
    </>
  );
}

export const AssetCell = memo(function AssetCell({ asset, index, total, layout, width }: Props): ReactNode {
  const { id } = asset;
  const isSelected = useBrowser(({ selected }) => selected.has(id));

  function onContextMenu(event: MouseEvent): void {
    event.stopPropagation();
    if (!isSelected) void select({ id, index });
    void showAssetMenu(asset);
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
        select({ id, index }, shiftKey ? 'range' : ctrlKey || metaKey ? 'toggle' : 'only')
      }
      onDoubleClick={() => useBrowser.setState({ isExpanded: true })}
      onContextMenu={onContextMenu}
    >
      {layout === 'grid' ? <Tile asset={asset} width={width} /> : <Row asset={asset} />}
    </div>
  );
});
