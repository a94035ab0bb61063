import './inspector.css';
import { Gamepad2, ImageOff, Layers, MousePointerClick, RotateCw, Trash2, Undo2, Upload } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import { useState, type ReactNode } from 'react';
import { causes, type Failure } from '../../shared/errors.ts';
import type { AssetDetail } from '../../shared/model.ts';
import { roleLabels } from '../../shared/roles.ts';
import { baseName, counted } from '../../shared/words.ts';
import { call, useLive } from '../app/api.ts';
import { openDialog } from '../app/navigation.ts';
import { putBack, retry, trash } from '../assets/actions.ts';
import { selectIndex, setExpanded, useBrowser } from '../assets/browser.ts';
import { previewAsCover } from '../covers/editor.ts';
import { EmptyState, IconButton, Select } from '../ui/controls.tsx';
import { arrowSteps } from '../ui/gestures.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { History } from './History.tsx';
import { VariantList } from './VariantList.tsx';
import { Viewer } from './Viewer.tsx';

function ErrorCard({ id, error }: { id: number; error: Failure }): ReactNode {
  return (
    <section className="error-card">
      <h3 className="row">
        <StatusIcon status="error" /> {causes[error.code].title}
      </h3>
      <p>{error.message}</p>
      <div className="row">
        <button onClick={() => retry({ ids: [id] })}>
          <RotateCw /> Retry
        </button>
        <button onClick={() => call('replaceSource', id)}>Replace source…</button>
      </div>
    </section>
  );
}

function Actions({ ids, asset }: { ids: number[]; asset?: AssetDetail }): ReactNode {
  const isInTrash = useBrowser(({ place }) => place.shelf === 'trash');
  if (isInTrash) {
    return (
      <button onClick={() => putBack(ids)}>
        <Undo2 /> Put back
      </button>
    );
  }
  return (
    <div className="row">
      {asset && !asset.error && (
        <button onClick={() => previewAsCover(asset)}>
          <Gamepad2 /> Preview as cover
        </button>
      )}
      {!asset && (
        <button onClick={() => retry({ ids })}>
          <RotateCw /> Retry errors
        </button>
      )}
      <span className="grow" />
      <IconButton icon={Upload} label="Export selection" onClick={() => openDialog('export')} />
      <IconButton icon={Trash2} label="Move to trash" onClick={() => trash(ids)} />
    </div>
  );
}

function Several({ ids }: { ids: number[] }): ReactNode {
  const options = { '': 'Set role…', auto: 'Detect for each', ...roleLabels };
  return (
    <EmptyState icon={Layers} title={`${counted(ids.length, 'asset')} selected`}>
      <Select
        label="Role"
        value=""
        options={options}
        onChange={(role) => role && call('setRole', ids, role === 'auto' ? null : role)}
      />
      <Actions ids={ids} />
    </EmptyState>
  );
}

function NoPreview(): ReactNode {
  if (!useBrowser((browser) => browser.isExpanded)) return null;
  return (
    <div className="viewer">
      <EmptyState icon={ImageOff} title="No preview yet">
        <button onClick={() => setExpanded(false)}>Back to the grid</button>
      </EmptyState>
    </div>
  );
}

function One({ asset }: { asset: AssetDetail }): ReactNode {
  const { id, name, status, running, role, roleOverride, facts, error } = asset;
  // Kept by width, so that it survives a rebuild and carries over to the next asset.
  const [choice, setChoice] = useState<string | null>(null);
  const keyOf = ({ width, format }: AssetDetail['variants'][number]): string =>
    `${width === facts?.width ? 'full' : width}.${format}`;
  const variant = asset.variants.find((candidate) => keyOf(candidate) === choice) ?? null;
  const detected = role && !roleOverride ? `${roleLabels[role]} (detected)` : 'Detect';
  return (
    <>
      {facts ? <Viewer asset={asset} facts={facts} variant={variant} /> : <NoPreview />}
      <div className="details">
        <div>
          <h2>{baseName(name)}</h2>
          <small title={asset.sourcePath}>
            {facts ? name.slice(0, -baseName(name).length - 1) : `${name} · ${prettyBytes(asset.bytes)}`}
          </small>
        </div>
        {error && <ErrorCard id={id} error={error} />}
        {status === 'pending' && !asset.trashed && (
          <p className="row">
            <StatusIcon status="pending" running={running} />{' '}
            {running ? 'Working on it.' : 'Saved, and waiting its turn.'}
          </p>
        )}
        {facts && status !== 'done' && <small>The previews are from the last finished version.</small>}
        {facts && (
          <VariantList asset={asset} facts={facts} shown={variant} onShow={(next) => setChoice(next && keyOf(next))} />
        )}
        <section className="stack">
          <div className="spread">
            <h3>Role</h3>
            <Select
              label="Role"
              value={roleOverride ?? 'auto'}
              options={{ auto: detected, ...roleLabels }}
              onChange={(next) => call('setRole', [id], next === 'auto' ? null : next)}
            />
          </div>
          {asset.roleReason && <small>{asset.roleReason}</small>}
        </section>
        <Actions ids={[id]} asset={asset} />
        <History asset={asset} />
      </div>
    </>
  );
}

function Single({ id }: { id: number }): ReactNode {
  const asset = useLive('assetDetail', id);
  return asset && <One asset={asset} />;
}

export function Inspector(): ReactNode {
  const { selected, cursor, isExpanded } = useBrowser();
  const ids = isExpanded && cursor ? [cursor.id] : [...selected];
  useKeys(window, ({ key }) => {
    const arrow = arrowSteps[key];
    if (!isExpanded || !cursor) return false;
    if (arrow) void selectIndex(Math.max(0, cursor.index + arrow.x + arrow.y));
    if (key === 'Escape') setExpanded(false);
    return !!arrow || key === 'Escape';
  });
  return (
    <aside className="inspector" aria-label="Inspector">
      {ids.length === 0 && (
        <EmptyState icon={MousePointerClick} title="Select an asset">
          <small>Its variants, role and history appear here.</small>
        </EmptyState>
      )}
      {ids.length === 1 && <Single id={ids[0]!} />}
      {ids.length > 1 && <Several ids={ids} />}
    </aside>
  );
}
