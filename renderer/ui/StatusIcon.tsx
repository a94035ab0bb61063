import { CircleAlert, CircleCheck, Clock, Flame } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/model.ts';

export const statusLabels: Record<Status, string> = { pending: 'Pending', done: 'Done', error: 'Error' };
const icons = { pending: Clock, done: CircleCheck, error: CircleAlert };

export function StatusIcon({ status, running }: { status: Status; running?: boolean }): ReactNode {
  const Icon = running ? Flame : icons[status];
  return <Icon className={`status-icon ${running ? 'running' : status}`} />;
}
