import './budget.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronRight, Gauge, X } from 'lucide-react';
import { Fragment, useEffect, useMemo, useState, type ReactNode } from 'react';
import type { ResultOf } from '../../shared/ipc.ts';
import type { TargetState } from '../../shared/project/model.ts';
import { costOf } from '../../shared/report/budget.ts';
import type { ListedFile } from '../../shared/report/model.ts';
import { formatDownload, formatMemory, groupLabels, isOver } from '../../shared/report/words.ts';
import { counted } from '../../shared/words.ts';
import { nearestFolder } from '../browsing/folders.ts';
import { call, useLive } from '../ipc/api.ts';
import { EmptyState, Segmented } from '../ui/controls.tsx';
import { BudgetSidebar } from './BudgetSidebar.tsx';
import { FileList } from './FileList.tsx';
import { Findings } from './Findings.tsx';
import { setScope, useScope, within } from './scope.ts';
import { Standing } from './Standing.tsx';
import { Treemap } from './Treemap.tsx';

/** Asked for again only once a build has ended, since a large one changes the target many times a second. */
function useTargetReport({ name, status, revision }: TargetState): ResultOf<'targetReport'> | undefined {
  const [settled, setSettled] = useState(revision);
  if (settled !== revision && revision > 0 && (status !== 'building' || settled === 0)) setSettled(revision);
  const { data } = useQuery({
    queryKey: ['targetReport', name, settled],
    queryFn: () => call('targetReport', name),
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  return data;
}

function Trail({ target, files }: { target: string; files: ListedFile[] }): ReactNode {
  const { folder, role } = useScope();
  const parts = folder ? folder.split('/') : [];
  const { bytes, gpuBytes } = costOf(files);
  return (
    <nav className="trail grow" aria-label="Folder">
      {[target, ...parts].map((name, depth) => (
        <Fragment key={depth}>
          {depth > 0 && <ChevronRight />}
          <button
            aria-current={depth === parts.length}
            onClick={() => setScope({ folder: parts.slice(0, depth).join('/') })}
          >
            <span className="ellipsis">{name}</span>
          </button>
        </Fragment>
      ))}
      {role && (
        <button aria-label={`Show more than ${groupLabels[role]}`} onClick={() => setScope({ role: undefined })}>
          {groupLabels[role]} <X />
        </button>
      )}
      {(folder || role) && (
        <small className="ellipsis">
          {counted(files.length, 'file')} · {formatMemory(gpuBytes)} · {formatDownload(bytes)}
        </small>
      )}
    </nav>
  );
}

function TargetBudget({ target, targets }: { target: TargetState; targets: TargetState[] }): ReactNode {
  const report = useTargetReport(target);
  const { folder, role, measure, grouping } = useScope();
  useEffect(() => {
    if (report)
      setScope({
        folder: nearestFolder(
          folder,
          report.files.map(({ file }) => file),
        ),
      });
  }, [report, folder]);
  const inFolder = useMemo(() => within(report?.files ?? [], folder, undefined), [report, folder]);
  const files = useMemo(() => within(inFolder, '', role), [inFolder, role]);
  return (
    <>
      <BudgetSidebar targets={targets} current={target.name} files={inFolder} />
      <main className="budget">
        {report ? (
          <>
            <Standing report={report} target={target} />
            <div className="row budget-tools">
              <Trail target={target.name} files={files} />
              <Segmented
                label="Group by"
                value={grouping}
                options={{ folder: 'Folder', role: 'Role' }}
                onChange={(value) => setScope({ grouping: value })}
              />
              <Segmented
                label="Size by"
                value={measure}
                options={{ gpuBytes: 'GPU', bytes: 'Download' }}
                onChange={(value) => setScope({ measure: value })}
              />
            </div>
            <Treemap files={files} />
            <FileList files={files} />
          </>
        ) : (
          <EmptyState icon={Gauge} title="Adding it up…" />
        )}
      </main>
      {report && <Findings report={report} isBuilding={target.status === 'building'} />}
    </>
  );
}

export function BudgetView(): ReactNode {
  const project = useLive('projectState');
  const chosen = useScope(({ target }) => target);
  const target =
    project?.targets.find(({ name }) => name === chosen) ?? project?.targets.find(isOver) ?? project?.targets[0];
  // Mending the one that is over must not move the view to another.
  useEffect(() => {
    if (target) setScope({ target: target.name });
  }, [target]);
  return (
    <div className="workspace">
      {target && <TargetBudget key={target.name} target={target} targets={project!.targets} />}
      {project && !target && <EmptyState icon={Gauge} title="The project has no target to report on" />}
    </div>
  );
}
