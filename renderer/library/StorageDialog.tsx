import './library.css';
import { useQuery } from '@tanstack/react-query';
import prettyBytes from 'pretty-bytes';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { PathProblem, StorageReport } from '../../shared/model.ts';
import { counted, describeDamage } from '../../shared/words.ts';
import { call, queryFor, useLive } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';
import { ProblemList } from '../ui/NoticeLayer.tsx';
import { confirm } from '../ui/notices.ts';

type Outcome = { text: string; problems?: PathProblem[] } | null;

function Usage({ originalBytes, variantBytes, thumbnailBytes }: StorageReport): ReactNode {
  const parts = Object.entries({ Originals: originalBytes, Variants: variantBytes, Thumbnails: thumbnailBytes });
  return (
    <div className="stack">
      <div className="usage-bar">
        {parts.map(([name, bytes]) => (
          <span key={name} data-part={name} style={{ flexGrow: bytes }} />
        ))}
      </div>
      <div className="usage-legend">
        {parts.map(([name, bytes]) => (
          <span key={name} className="row">
            <i data-part={name} /> {name} <b>{prettyBytes(bytes)}</b>
          </span>
        ))}
      </div>
      {originalBytes > 0 && (
        <small>Variants take {(variantBytes / originalBytes).toFixed(2)}× the space of their originals.</small>
      )}
    </div>
  );
}

function Chore({
  title,
  text,
  disabled,
  run,
}: {
  title: string;
  text: string;
  disabled?: boolean;
  run(): Promise<Outcome>;
}): ReactNode {
  const [outcome, setOutcome] = useState<Outcome>(null);
  const action = (): Promise<void> =>
    run().then(setOutcome, (error: unknown) => setOutcome({ text: messageOf(error) }));
  return (
    <div className="chore">
      <div aria-live="polite">
        {outcome ? <b>{outcome.text}</b> : text}
        {outcome?.problems && <ProblemList problems={outcome.problems} />}
      </div>
      <BusyButton disabled={disabled} action={action}>
        {title}
      </BusyButton>
    </div>
  );
}

async function verify(): Promise<Outcome> {
  const { checked, damage } = await call('verify', true);
  const remaining = damage.filter(({ repaired }) => !repaired).length;
  const verdict =
    damage.length === 0
      ? 'all intact.'
      : `${damage.length - remaining} repaired${remaining ? `, ${remaining} need a backup or a new source` : ''}.`;
  return {
    text: `Checked ${counted(checked, 'stored file')}: ${verdict}`,
    problems: damage.map((each) => ({ path: each.name, reason: describeDamage(each) })),
  };
}

async function backUp(): Promise<Outcome> {
  const done = await call('backUp');
  return (
    done && {
      text: `Backed up to ${done.folder}${done.damaged ? `, without ${counted(done.damaged, 'damaged file')}` : ''}.`,
    }
  );
}

function Storage(): ReactNode {
  const { data: report, refetch } = useQuery({ ...queryFor('storageReport'), gcTime: 0 });
  const folder = useLive('libraryState')?.folder;

  async function free(request: 'cleanUp' | 'pruneRevisions'): Promise<Outcome> {
    const freed = await call(request);
    await refetch();
    return { text: `Freed ${prettyBytes(freed)}.` };
  }
  async function prune(): Promise<Outcome> {
    const text =
      'Each asset keeps only its current revision and, if that is not done, its last good one. The other ones cannot be brought back.';
    return (await confirm({ title: 'Delete old revisions?', text, verb: 'Delete revisions' }))
      ? free('pruneRevisions')
      : null;
  }

  return (
    report && (
      <>
        <small className="path">
          {folder} · {report.mode === 'db' ? 'one portable file' : 'a folder of files'}
        </small>
        <Usage {...report} />
        <div>
          <Chore
            title="Clean up"
            text={`${prettyBytes(report.reclaimableBytes)} can be reclaimed from stale variants and leftover files.`}
            run={() => free('cleanUp')}
          />
          <Chore
            title="Delete old revisions…"
            text={
              report.oldRevisions.count > 0
                ? `${prettyBytes(report.oldRevisions.bytes)} in ${counted(report.oldRevisions.count, 'old revision')}.`
                : 'There are no old revisions.'
            }
            disabled={report.oldRevisions.count === 0}
            run={prune}
          />
          <Chore title="Verify and repair" text="Check every stored byte, and mend what is damaged." run={verify} />
          <Chore title="Back up…" text="Copy the library to a folder that opens as a library." run={backUp} />
        </div>
      </>
    )
  );
}

export function StorageDialog(): ReactNode {
  return (
    <Dialog title="Storage" onClose={closeDialog} wide>
      <Storage />
    </Dialog>
  );
}
