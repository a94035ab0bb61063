import { Layers } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import type { ReactNode } from 'react';
import { statuses } from '../../shared/model.ts';
import { roleLabels } from '../../shared/roles.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { setRole } from '../browsing/actions.ts';
import { useLive } from '../ipc/api.ts';
import { EmptyState, Select } from '../ui/controls.tsx';
import { statusLabels } from '../ui/StatusIcon.tsx';
import { SelectionActions } from './SelectionActions.tsx';

const roleChoices = { '': 'Set role…', auto: 'Detect for each', ...roleLabels };

export function Several({ ids }: { ids: number[] }): ReactNode {
  const totals = useLive('totals', ids);
  const rows = totals && [
    ['Originals', prettyBytes(totals.bytes)],
    ['Variants', prettyBytes(totals.variantBytes)],
    ...statuses
      .filter((status) => totals[status] > 0)
      .map((status) => [statusLabels[status], formatCount(totals[status])]),
  ];
  return (
    <EmptyState icon={Layers} title={`${counted(ids.length, 'asset')} selected`}>
      <dl className="totals">
        {rows?.map(([label, value]) => (
          <div key={label} className="spread">
            <dt>{label}</dt> <dd className="number">{value}</dd>
          </div>
        ))}
      </dl>
      <Select
        label="Role"
        value=""
        options={roleChoices}
        onChange={(role) => role && setRole(role === 'auto' ? null : role)}
      />
      <SelectionActions hasErrors={!!totals?.error} />
    </EmptyState>
  );
}
