import { Check, Info, LoaderCircle, Minimize2, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TargetState } from '../../shared/project/model.ts';
import type { TargetReport } from '../../shared/report/model.ts';
import { describeStanding, formatDownload, formatMemory, isOver } from '../../shared/report/words.ts';
import { counted } from '../../shared/words.ts';
import { IconButton } from '../ui/controls.tsx';
import { openDialog } from '../ui/navigation.ts';
import { FitDialog } from './FitDialog.tsx';

function Meter({ gpuBytes, budget }: { gpuBytes: number; budget: number }): ReactNode {
  const share = (bytes: number): string => `${(100 * Math.max(0, bytes)) / Math.max(gpuBytes, budget)}%`;
  return (
    <div className="budget-meter" aria-hidden>
      <i style={{ width: share(Math.min(gpuBytes, budget)) }} />
      {gpuBytes > budget && <i className="excess" style={{ width: share(gpuBytes - budget) }} />}
    </div>
  );
}

/** A target's totals, and how they stand against its budget. */
export function Standing({ report, target }: { report: TargetReport; target: TargetState }): ReactNode {
  const { name, gpuBytes, bytes, fileCount, budget, assumptions } = report;
  const [isFitting, setFitting] = useState(false);
  const over = isOver(report);
  return (
    <header className="stack">
      <div className="budget-totals">
        <span>
          <b>{formatMemory(gpuBytes)}</b> GPU memory{' '}
          <IconButton icon={Info} label="How GPU memory is counted" popoverTarget="assumptions" />
        </span>
        <span>
          <b>{formatDownload(bytes)}</b> download
        </span>
        <span>{counted(fileCount, 'file')}</span>
        {target.status === 'building' && (
          <span>
            <LoaderCircle className="spin" /> Building
          </span>
        )}
        {target.status === 'failed' && (
          <button className="problem" onClick={() => openDialog('target', name)}>
            {counted(target.problemCount, 'problem')}
          </button>
        )}
      </div>
      <div id="assumptions" popover="auto">
        <h2>How GPU memory is counted</h2>
        <p>DDS and KTX2 files are counted exactly, with their mipmaps, as if all were loaded at once.</p>
        {assumptions.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </div>
      {budget !== null && <Meter gpuBytes={gpuBytes} budget={budget} />}
      <div className="row">
        <span role="status" className="row grow" data-standing={budget === null ? undefined : over ? 'over' : 'under'}>
          {budget !== null && (over ? <TriangleAlert /> : <Check />)} {describeStanding(report)}
        </span>
        <button onClick={() => openDialog('target', name)}>{budget === null ? 'Set a budget…' : 'Change…'}</button>
        {over && (
          <button className="primary" onClick={() => setFitting(true)}>
            <Minimize2 /> Fit to budget…
          </button>
        )}
      </div>
      {isFitting && <FitDialog target={target} onClose={() => setFitting(false)} />}
    </header>
  );
}
