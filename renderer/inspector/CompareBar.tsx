import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { DIFFERENCE_GAIN } from '../../shared/limits.ts';
import type { Comparison } from '../../shared/media.ts';
import type { Fidelity } from '../../shared/model.ts';
import { queryFor } from '../ipc/api.ts';
import { Segmented } from '../ui/controls.tsx';

export type CompareMode = 'wipe' | 'difference';

function describe({ psnr, meanAngle }: Fidelity): string {
  if (psnr === null) return 'Identical';
  return meanAngle === null ? `PSNR ${psnr.toFixed(1)} dB` : `Mean angle ${meanAngle.toFixed(2)}°`;
}

interface Props {
  comparison: Comparison;
  /** Names the variant. */
  label: string;
  mode: CompareMode;
  onMode(mode: CompareMode): void;
}

export function CompareBar({ comparison, label, mode, onMode }: Props): ReactNode {
  const { data, error } = useQuery({ ...queryFor('fidelity', comparison), throwOnError: false });
  const method = `Against the original at this size. Above 40 dB is hard to tell apart. The largest error is ${data?.largestError} of 255, and the difference is shown ${DIFFERENCE_GAIN} times as bright.`;
  return (
    <div className="compare-bar spread">
      <Segmented
        label="Compare by"
        value={mode}
        options={{ wipe: 'Wipe', difference: 'Difference' }}
        onChange={onMode}
      />
      <small className="number" title={error?.message ?? (data && method)}>
        {label}: {error ? 'Could not be measured' : data ? describe(data) : 'Measuring…'}
      </small>
    </div>
  );
}
