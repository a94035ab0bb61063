import prettyBytes from 'pretty-bytes';
import type { ReactNode } from 'react';
import type { AssetDetail } from '../../shared/model.ts';
import { call, isProject } from '../ipc/api.ts';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const outcomes = { done: 'Done', failed: 'Failed', interrupted: 'Interrupted' };

export function History({ asset }: { asset: AssetDetail }): ReactNode {
  const { id, revisions, attempts } = asset;
  return (
    <div className="history">
      <details open={revisions.length > 1}>
        <summary>
          Revisions <small>{revisions.length}</small>
        </summary>
        {revisions.map(({ sha256, importedAt, bytes }) => (
          <div key={sha256} className="spread">
            <span>
              {when.format(importedAt)} <small>{prettyBytes(bytes)}</small>
            </span>
            {sha256 === asset.sha256 ? (
              <small>Current</small>
            ) : (
              !isProject() && <button onClick={() => call('restoreRevision', id, sha256)}>Restore</button>
            )}
          </div>
        ))}
      </details>
      <details open={!!asset.error && attempts.length > 1}>
        <summary>
          Attempts <small>{attempts[0]?.number ?? 0}</small>
        </summary>
        {attempts.map(({ number, startedAt, outcome, message }) => (
          <div key={number}>
            <div className="spread">
              {when.format(startedAt)} <small>{outcome ? outcomes[outcome] : 'Running'}</small>
            </div>
            {message && <small>{message}</small>}
          </div>
        ))}
      </details>
    </div>
  );
}
