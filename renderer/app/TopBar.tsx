import { Bell, Check, Import, Pause, Play, X } from 'lucide-react';
import prettyMs from 'pretty-ms';
import type { ReactNode } from 'react';
import { statuses, type Activity } from '../../shared/model.ts';
import { formatCount } from '../../shared/words.ts';
import { browse, openFolder, useList } from '../browsing/list.ts';
import icon from '../icon.svg?no-inline';
import { call, isProject, useLive } from '../ipc/api.ts';
import { importChosen } from '../ipc/importing.ts';
import { showMenu } from '../ipc/menu.ts';
import { IconButton, Segmented } from '../ui/controls.tsx';
import { openDialog, showView, useNavigation } from '../ui/navigation.ts';
import { StatusIcon, statusLabels } from '../ui/StatusIcon.tsx';
import { useSecondsSince } from '../ui/use-seconds-since.ts';

const roughly = (seconds: number): string => prettyMs(Math.max(1, seconds) * 1000, { compact: true });

function OldestAge({ activity }: { activity: Activity }): ReactNode {
  const elapsed = useSecondsSince(activity);
  return (
    <small title="How long the oldest pending item has waited">
      oldest {roughly((activity.oldestPendingSeconds ?? 0) + elapsed)}
    </small>
  );
}

function Counts({ activity }: { activity: Activity }): ReactNode {
  const shelf = useList(({ place }) => place.shelf);
  const isBrowsing = useNavigation(({ view }) => view === 'assets');
  return (
    <div className="counts" role="group" aria-label="Counts">
      {statuses.map((status) => {
        const isShown = isBrowsing && shelf === status;
        return (
          <button
            key={status}
            className="count"
            data-status={activity[status] > 0 && status}
            aria-pressed={isShown}
            onClick={() => browse(isShown ? {} : { shelf: status })}
          >
            <StatusIcon status={status} /> {statusLabels[status]} <b>{formatCount(activity[status])}</b>
            {status === 'pending' && activity.pending > 0 && <OldestAge activity={activity} />}
          </button>
        );
      })}
      <button className="count drops" popoverTarget="drops-explained">
        Queue drops <b>{formatCount(activity.queueDrops)}</b>
        {activity.queueDrops > 0 && (
          <small className="reassurance">
            <Check /> {activity.pending > 0 ? 'none lost' : 'all caught up'}
          </small>
        )}
      </button>
      <div id="drops-explained" popover="auto">
        <h2>Nothing was lost</h2>
        <p>
          When more than 64 files arrive at once, the fast lane fills up and the rest wait their turn. Each of those is
          a queue drop. They are saved, stay pending, and start as soon as a worker is free.
        </p>
        <button popoverTarget="drops-explained" onClick={() => browse({ shelf: 'pending' })}>
          Show what is pending
        </button>
      </div>
    </div>
  );
}

function Progress({ importing, batch, paused, stall }: Activity): ReactNode {
  if (importing && importing.total !== 0) {
    const { handled, total } = importing;
    return (
      <div className="progress">
        <label>
          {total === null ? 'Looking for images…' : `Storing ${formatCount(handled)} of ${formatCount(total)}`}
          <progress value={total ? handled / total : undefined} />
        </label>
        <IconButton icon={X} label="Cancel import" onClick={() => call('cancelImport')} />
      </div>
    );
  }
  if (!batch) return <div className="progress">{paused && 'Paused'}</div>;
  return (
    <div className="progress">
      <label>
        {paused || stall
          ? 'Paused'
          : batch.secondsLeft === null
            ? 'Working…'
            : `About ${roughly(batch.secondsLeft)} left`}
        <progress value={batch.fraction} />
      </label>
    </div>
  );
}

function chooseImport(): Promise<void> {
  return showMenu([
    { label: 'Files…', run: () => importChosen('files', openFolder()) },
    { label: 'Folder…', run: () => importChosen('folder', openFolder()) },
    null,
    { label: 'Watch a Folder…', enabled: !isProject(), run: () => call('watchChosen') },
  ]);
}

export function TopBar(): ReactNode {
  const activity = useLive('activity');
  const view = useNavigation((navigation) => navigation.view);
  const views = { assets: 'Assets', covers: 'Covers', ...(isProject() && { budget: 'Budget' }) };
  return (
    <header className="top-bar">
      <h1>
        <img src={icon} alt="Artkiln" />
      </h1>
      <Segmented label="View" value={view} onChange={showView} options={views as Record<typeof view, string>} />
      {activity && (
        <>
          <Counts activity={activity} />
          <Progress {...activity} />
          <IconButton
            icon={activity.paused ? Play : Pause}
            label={activity.paused ? 'Resume' : 'Pause'}
            data-repeats
            onClick={() => call('setPaused', !activity.paused)}
          />
        </>
      )}
      <IconButton icon={Bell} label="Notices" onClick={() => openDialog('notices')} />
      <button className="primary" onClick={chooseImport}>
        <Import /> Import
      </button>
    </header>
  );
}
