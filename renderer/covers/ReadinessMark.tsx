import { CircleCheck, CircleDashed, Shrink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Readiness } from '../../shared/covers/model.ts';

const marks = {
  ready: [CircleCheck, 'Ready'],
  missing: [CircleDashed, 'Missing'],
  'too-small': [Shrink, 'Too small'],
} as const;

export function ReadinessMark({ readiness }: { readiness: Readiness }): ReactNode {
  const [Icon, label] = marks[readiness];
  return (
    <span className="readiness-mark" data-readiness={readiness}>
      <Icon /> {label}
    </span>
  );
}
