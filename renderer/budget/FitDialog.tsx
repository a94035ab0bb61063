import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Lock, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { inline } from '../../shared/project/edit-json.ts';
import type { TargetState } from '../../shared/project/model.ts';
import type { SizeLimit } from '../../shared/report/model.ts';
import { describeFit, formatMemory } from '../../shared/report/words.ts';
import { baseName, counted, formatSize } from '../../shared/words.ts';
import { call } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { IconButton } from '../ui/controls.tsx';
import { CutInMiddle } from '../ui/CutInMiddle.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { BeforeAfter } from './BeforeAfter.tsx';
import { applyFit } from './edits.ts';

const MOST_PATTERNS_SHOWN = 50;

/** The thresholds are of the root mean squared error, in 8-bit steps. */
const lossWords = (loss: number): string => (loss < 1 ? 'No real loss' : loss < 5 ? 'Slight loss' : 'Visible loss');

function LimitRow({
  limit,
  isShown,
  onShow,
  onProtect,
}: {
  limit: SizeLimit;
  isShown: boolean;
  onShow(): void;
  onProtect(): void;
}): ReactNode {
  const [name] = limit.sources as [string];
  return (
    <div className="row">
      <button className="nav-item limit grow" aria-current={isShown} onClick={onShow}>
        <CutInMiddle className="grow" text={name} tail={14} />
        <small>{lossWords(limit.loss)}</small>
        <small className="number">{formatSize(limit.after)}</small>
        <span className="number">−{formatMemory(limit.savesGpuBytes)}</span>
      </button>
      <IconButton icon={Lock} label={`Protect ${name}`} onClick={onProtect} />
    </div>
  );
}

export function FitDialog({
  target: { name, status, revision },
  onClose,
}: {
  target: TargetState;
  onClose(): void;
}): ReactNode {
  const [spared, setSpared] = useState<string[]>([]);
  const [chosen, choose] = useState<string>();
  const isBuilding = status === 'building';
  const { data: fit, isPlaceholderData } = useQuery({
    queryKey: ['fitToBudget', name, spared, revision],
    queryFn: () => call('fitToBudget', name, spared),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    enabled: !isBuilding,
  });
  const { limits = [], rules = [] } = fit ?? {};
  const shown = limits.find(({ sources }) => sources[0] === chosen) ?? limits[0];
  const footer = (
    <>
      <small className="grow">It adds rules to artkiln.json. No source is changed.</small>
      <button onClick={onClose}>Cancel</button>
      <BusyButton
        className="primary"
        disabled={!shown || isBuilding || isPlaceholderData}
        action={() => applyFit(fit!, spared).finally(onClose)}
      >
        Accept
      </BusyButton>
    </>
  );
  return (
    <Dialog wide title={`Fit “${name}” to its budget`} footer={footer} onClose={onClose}>
      <p role="status">{isBuilding ? 'Waiting for the build to end…' : fit ? describeFit(fit) : 'Working it out…'}</p>
      {shown && (
        <div className="fit stack">
          <BeforeAfter {...shown} />
          <VirtualList label="Size limits" items={limits} rowHeight={28}>
            {(limit) => (
              <LimitRow
                limit={limit}
                isShown={limit === shown}
                onShow={() => choose(limit.sources[0])}
                onProtect={() => setSpared([...spared, ...limit.sources])}
              />
            )}
          </VirtualList>
        </div>
      )}
      {spared.length > 0 && (
        <div className="row spared">
          <Lock /> Protected:
          {spared.map((source) => (
            <button
              key={source}
              aria-label={`Stop protecting ${source}`}
              onClick={() => setSpared(spared.filter((other) => other !== source))}
            >
              {baseName(source)} <X />
            </button>
          ))}
        </div>
      )}
      {shown && (
        <details>
          <summary>{counted(rules.length, 'rule')}</summary>
          {rules.map(({ match, ...rule }) => (
            <code key={rule.maxSize} className="rule path">
              {inline({
                match: match.length > MOST_PATTERNS_SHOWN ? [...match.slice(0, MOST_PATTERNS_SHOWN), '…'] : match,
                ...rule,
              })}
            </code>
          ))}
        </details>
      )}
    </Dialog>
  );
}
