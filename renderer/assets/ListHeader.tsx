import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLooks } from '../ui/looks.ts';

function SortButton({ order, children }: { order: 'name' | 'largest'; children: string }): ReactNode {
  const isCurrent = useLooks(({ sort }) => sort === order);
  return (
    <button
      aria-label={`Sort by ${children.toLowerCase()}`}
      aria-pressed={isCurrent}
      onClick={() => useLooks.setState({ sort: order })}
    >
      {children} {isCurrent && <ArrowDown />}
    </button>
  );
}

export function ListHeader(): ReactNode {
  return (
    <div className="list-header">
      <span />
      <span>
        <SortButton order="name">Name</SortButton>
      </span>
      <span className="optional">Role</span>
      <span className="number optional">Pixels</span>
      <span className="number">
        <SortButton order="largest">Original</SortButton>
      </span>
      <span className="number">Variants</span>
      <span className="optional">Status</span>
    </div>
  );
}
