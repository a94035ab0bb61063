import { useQuery } from '@tanstack/react-query';
import { Check, Hourglass, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Finding, FindingKind, TargetReport } from '../../shared/report/model.ts';
import { describeSaving, findingLabels } from '../../shared/report/words.ts';
import { formatCount, someNames } from '../../shared/words.ts';
import { queryFor, useLive } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { EmptyState, Segmented, Select } from '../ui/controls.tsx';
import { Thumbnail } from '../ui/Thumbnail.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { dismissKind, setDismissed } from './edits.ts';
import { MendDialog } from './MendDialog.tsx';
import { openAsset } from './scope.ts';

/** So many need no sorting through. */
const FEW = 3;

function Card({ finding, isDismissed, onMend }: { finding: Finding; isDismissed: boolean; onMend(): void }): ReactNode {
  const { kind, sources, message, advice, mend } = finding;
  const [asset] = useQuery(queryFor('assets', [finding.asset])).data ?? [];
  return (
    <div className="finding stack">
      <button className="subject" title={sources.slice(0, 20).join('\n')} onClick={() => openAsset(finding.asset)}>
        {asset ? <Thumbnail asset={asset} /> : <span className="thumbnail" />}
        <span className="grow">
          <span className="spread">
            <b className="ellipsis">{findingLabels[kind]}</b>{' '}
            <b className="number" title="What mending it would save">
              −{describeSaving(finding)}
            </b>
          </span>
          <span className="names">{someNames(sources, 2)}</span>
        </span>
      </button>
      <small>
        {message} {advice}
      </small>
      <div className="row">
        {mend && !isDismissed && (
          <button onClick={onMend}>
            <Wrench /> Mend…
          </button>
        )}
        <BusyButton action={() => setDismissed(finding, !isDismissed)}>
          {isDismissed ? 'Bring back' : 'Dismiss'}
        </BusyButton>
      </div>
    </div>
  );
}

export function Findings({
  report: { name, findings, dismissed },
  isBuilding,
}: {
  report: TargetReport;
  isBuilding: boolean;
}): ReactNode {
  const [chosen, setShelf] = useState<'open' | 'dismissed'>('open');
  const [mending, setMending] = useState<Finding>();
  const shelf = dismissed.length > 0 ? chosen : 'open';
  const [chosenKind, setKind] = useState<FindingKind | ''>('');
  const config = useLive('projectState')?.config;
  const onShelf = shelf === 'open' ? findings : dismissed;
  const kinds = Map.groupBy(onShelf, ({ kind }) => kind);
  const kind = kinds.size === 1 ? onShelf[0]!.kind : chosenKind && kinds.has(chosenKind) ? chosenKind : '';
  const shown = kind ? kinds.get(kind)! : onShelf;
  const kindLabels = [...kinds].map(([each, { length }]) => [each, `${findingLabels[each]} (${formatCount(length)})`]);
  const options = {
    open: `Found ${formatCount(findings.length)}`,
    dismissed: `Dismissed ${formatCount(dismissed.length)}`,
  };
  return (
    <aside className="findings" aria-label="Waste">
      <header className="spread">
        <h2>Waste</h2>
        {dismissed.length > 0 && <Segmented label="Findings" value={shelf} options={options} onChange={setShelf} />}
      </header>
      {onShelf.length > FEW && (
        <div className="spread finding-tools">
          <Select<FindingKind | ''>
            label="Kind of waste"
            value={kind}
            options={{ ...(kinds.size > 1 && { '': 'Every kind' }), ...Object.fromEntries(kindLabels) }}
            onChange={setKind}
          />
          {kind && shelf === 'open' && (
            <BusyButton
              title="For every target, and for art that is added later"
              action={() => dismissKind(shown, config?.dismiss?.[kind])}
            >
              Dismiss all
            </BusyButton>
          )}
        </div>
      )}
      {shown.length > 0 ? (
        <VirtualList key={shelf + kind} label="Findings" items={shown} rowHeight={140}>
          {(finding) => (
            <Card
              key={finding.kind + finding.asset}
              finding={finding}
              isDismissed={shelf === 'dismissed'}
              onMend={() => setMending(finding)}
            />
          )}
        </VirtualList>
      ) : isBuilding ? (
        <EmptyState icon={Hourglass} title="Nothing found so far" />
      ) : (
        <EmptyState icon={Check} title="No waste found">
          <p>Flat, duplicate, upscaled and uncompressed pictures are listed here.</p>
        </EmptyState>
      )}
      {mending && <MendDialog target={name} finding={mending} onClose={() => setMending(undefined)} />}
    </aside>
  );
}
