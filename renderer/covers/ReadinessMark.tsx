import { CircleCheck, CircleDashed, Shrink, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Layout } from '../../shared/covers/geometry.ts';

const marks = {
  ready: [CircleCheck, 'Ready'],
  flawed: [TriangleAlert, 'Needs a fix'],
  missing: [CircleDashed, 'Missing'],
  'too-small': [Shrink, 'Too small'],
} as const;

export function ReadinessMark({ readiness, canExport }: Pick<Layout, 'readiness' | 'canExport'>): ReactNode {
  const [Icon, label] = marks[readiness];
  return (
    <span className="readiness-mark" data-readiness={readiness}>
      <Icon /> {readiness === 'missing' && canExport ? 'No logo' : label}
    </span>
  );
}
