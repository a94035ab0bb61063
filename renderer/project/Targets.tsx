import './project.css';
import { FolderOpen, Gauge, Info, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TargetState } from '../../shared/project/model.ts';
import { isOver } from '../../shared/report/words.ts';
import { formatCount } from '../../shared/words.ts';
import { call, useLive } from '../ipc/api.ts';
import { IconButton } from '../ui/controls.tsx';
import { openDialog } from '../ui/navigation.ts';
import { NavItem } from '../ui/NavItem.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { countNotes } from './NotesDialog.tsx';

const standings = {
  'up-to-date': { status: 'done', words: 'Up to date' },
  building: { status: 'pending', words: 'Building' },
  failed: { status: 'error', words: 'Failed' },
} as const;

function Target({ name, out, status, problemCount }: TargetState): ReactNode {
  const standing = standings[status];
  return (
    <li className="target">
      <button className="nav-item" title={out} onClick={() => openDialog('target', name)}>
        <StatusIcon status={standing.status} running={status === 'building'} />
        <span className="grow">
          <span className="ellipsis">{name}</span>
          <small className="ellipsis">
            {standing.words}
            {status === 'failed' && ` (${formatCount(problemCount)})`}
          </small>
        </span>
      </button>
      <IconButton
        icon={FolderOpen}
        label={`Open the folder of ${name}`}
        onClick={() => call('showProjectFolder', name)}
      />
    </li>
  );
}

export function Targets({ onShowBudget }: { onShowBudget(target: string): void }): ReactNode {
  const project = useLive('projectState');
  if (!project?.config) return null;
  const { targets } = project;
  const notes = countNotes(project);
  return (
    <section>
      <div className="spread">
        <h2>Targets</h2>
        <IconButton icon={Plus} label="Add a target" onClick={() => openDialog('target')} />
      </div>
      <ul aria-label="Targets">
        {targets.map((target) => (
          <Target key={target.name} {...target} />
        ))}
      </ul>
      {targets.filter(isOver).map(({ name }) => (
        <NavItem key={name} icon={Gauge} label={`Over budget: ${name}`} onClick={() => onShowBudget(name)} />
      ))}
      {notes > 0 && <NavItem icon={Info} label="Notes" count={notes} onClick={() => openDialog('notes')} />}
    </section>
  );
}
