import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../shared/words.ts';

interface Props {
  icon: LucideIcon;
  label: string;
  title?: string;
  count?: number;
  isCurrent?: boolean;
  onClick(): unknown;
}

export function NavItem({ icon: Icon, label, title = label, count, isCurrent, onClick }: Props): ReactNode {
  return (
    <button className="nav-item" title={title} aria-current={isCurrent} onClick={onClick}>
      <Icon />
      <span className="ellipsis grow">{label}</span> {!!count && <small>{formatCount(count)}</small>}
    </button>
  );
}
