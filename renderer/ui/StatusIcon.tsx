import { CircleAlert, CircleCheck, Clock, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/model.ts';

export const statusLabels: Record<Status, string> = { pending: 'Pending', done: 'Done', error: 'Error' };
const icons = { pending: Clock, done: CircleCheck, error: CircleAlert };

export function StatusIcon({ status, running }: { status: Status; running?: boolean }): ReactNode {
  const Icon = running ? LoaderCircle : icons[status];
  return <Icon className={`status-icon ${status}${running ? ' spin' : ''}`} />;
}
