import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type ReactNode } from 'react';

interface Props<Item> {
  label: string;
  items: Item[];
  rowHeight: number;
  children(item: Item): ReactNode;
}

export function VirtualList<Item>({ label, items, rowHeight, children }: Props<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  return (
    <div ref={scroller} className="virtual-list">
      <ul aria-label={label} style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            ref={rows.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ top: start }}
          >
            {children(items[index]!)}
          </li>
        ))}
      </ul>
    </div>
  );
}
