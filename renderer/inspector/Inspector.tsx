import './inspector.css';
import { useQuery } from '@tanstack/react-query';
import { ImageOff, MousePointerClick, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { causes, isFaultOfFile, type Failure } from '../../shared/errors.ts';
import type { AssetDetail, ImageFacts } from '../../shared/model.ts';
import { roleLabels } from '../../shared/roles.ts';
import { baseName, remarksOn } from '../../shared/words.ts';
import { replaceSource, retry, setRole } from '../browsing/actions.ts';
import { setExpanded, useSelection } from '../browsing/selection.ts';
import { isProject, queryFor, useLive } from '../ipc/api.ts';
import { EmptyState, Select } from '../ui/controls.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { History } from './History.tsx';
import { Outputs } from './Outputs.tsx';
import { SelectionActions } from './SelectionActions.tsx';
import { Several } from './Several.tsx';
import { VariantList } from './VariantList.tsx';
import { Viewer } from './Viewer.tsx';

function ErrorCard({ error }: { error: Failure }): ReactNode {
  return (
    <section className="error-card">
      <h3 className="row">
        <StatusIcon status="error" /> {causes[error.code].title}
      </h3>
      <p>{error.message}</p>
      <div className="row">
        <button onClick={() => retry()}>
          <RotateCw /> Retry
        </button>
        {!isProject() && <button onClick={replaceSource}>Replace source…</button>}
      </div>
    </section>
  );
}

/** Until an asset is done, its facts are its last finished version's, so its original is read there and then. */
function useOriginalFacts({ status, facts, sha256, error }: AssetDetail): ImageFacts | null {
  const isUnread = status !== 'done' && !error;
  const { data } = useQuery({ ...queryFor('inspect', sha256), enabled: isUnread, throwOnError: false });
  return status === 'done' ? facts : error && isFaultOfFile(error) ? null : (data?.facts ?? null);
}

function NoPreview(): ReactNode {
  if (!useSelection(({ isExpanded }) => isExpanded)) return null;
  return (
    <div className="viewer">
      <EmptyState icon={ImageOff} title="No preview yet">
        <button onClick={() => setExpanded(false)}>Back to the grid</button>
      </EmptyState>
    </div>
  );
}

function One({ asset }: { asset: AssetDetail }): ReactNode {
  const { name, folder, status, running, role, error } = asset;
  const { data: outputs = [] } = useQuery({ ...queryFor('outputsOf', asset.id), enabled: isProject() });
  const roleOrigin = outputs[0]?.origins.role;
  const roleOverride = roleOrigin && roleOrigin.kind !== 'model' ? outputs[0]!.settings.role : asset.roleOverride;
  const facts = useOriginalFacts(asset);
  const progress = useLive('activity')?.encoding[asset.id];
  // Kept by width, so that it survives a rebuild and carries over to the next asset.
  const [choice, setChoice] = useState<string | null>(null);
  const keyOf = ({ width, format }: AssetDetail['variants'][number]): string =>
    `${width === asset.facts?.width ? 'full' : width}.${format}`;
  const output = outputs.find(({ target }) => target === choice)?.made;
  const chosen = output?.variant ?? asset.variants.find((candidate) => keyOf(candidate) === choice);
  // Where the original cannot be read, the last good variant is shown, as what it is.
  const variant = chosen ?? ((error && !facts && asset.variants[0]) || null);
  const size = variant ? asset.facts : facts;
  const detected = role && !roleOverride ? `${roleLabels[role]} (detected)` : 'Detect';
  return (
    <>
      {size ? (
        <Viewer asset={output ? { ...asset, role: output.role } : asset} size={size} variant={variant} />
      ) : (
        <NoPreview />
      )}
      <div className="details">
        <div>
          <h2>{baseName(name)}</h2>
          <small title={asset.sourcePath}>{folder}</small>
        </div>
        {asset.sourceMissing && (
          <p className="path">
            <b className="problem">Source missing.</b> {asset.sourcePath} was deleted, so this is left out of exports.
            The library still has its original.
          </p>
        )}
        {error && <ErrorCard error={error} />}
        {status === 'pending' && !asset.trashed && (
          <p className="row">
            <StatusIcon status="pending" running={running} />{' '}
            {progress
              ? `Encoding: ${Math.floor(progress * 100)}%`
              : running
                ? 'Working on it.'
                : 'Saved, and waiting its turn.'}
          </p>
        )}
        {facts && remarksOn(facts).map((remark) => <small key={remark}>{remark}</small>)}
        <VariantList
          asset={isProject() ? { ...asset, variants: [] } : asset}
          facts={facts}
          shown={variant}
          onShow={(next) => setChoice(next && keyOf(next))}
        />
        {isProject() && (
          <Outputs
            outputs={outputs}
            shown={
              outputs.find(({ made }) => made && made.variant.id === variant?.id && (!output || made === output))
                ?.target
            }
            onShow={setChoice}
          />
        )}
        {!isProject() && asset.variants.length > 0 && status !== 'done' && (
          <small>These variants are out of date: they are from the last finished version.</small>
        )}
        <section className="stack">
          <div className="spread">
            <h3>Role</h3>
            <Select
              label="Role"
              value={roleOverride ?? 'auto'}
              options={{ auto: detected, ...roleLabels }}
              onChange={(next) => setRole(next === 'auto' ? null : next)}
            />
          </div>
          <small>
            {roleOrigin ? `From ${roleOrigin.kind === 'model' ? roleOrigin.path : 'artkiln.json'}.` : asset.roleReason}
          </small>
        </section>
        <SelectionActions only={asset} />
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
  const ids = [...useSelection(({ selected }) => selected)];
  return (
    <aside className="inspector" aria-label="Inspector">
      {ids.length === 0 && (
        <EmptyState icon={MousePointerClick} title="Select an asset">
          <small>Its {isProject() ? 'outputs' : 'variants'}, role and history appear here.</small>
        </EmptyState>
      )}
      {ids.length === 1 && <Single id={ids[0]!} />}
      {ids.length > 1 && <Several ids={ids} />}
    </aside>
  );
}
