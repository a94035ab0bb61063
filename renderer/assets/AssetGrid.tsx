import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import type { ResultOf } from '../../shared/ipc.ts';
import type { Asset, AssetQuery } from '../../shared/model.ts';
import { showSelectionMenu } from '../browsing/actions.ts';
import { useSelection } from '../browsing/selection.ts';
import { queryFor, useLive } from '../ipc/api.ts';
import { useLooks } from '../ui/looks.ts';
import { useElementSize } from '../ui/use-element-size.ts';
import { AssetCell } from './AssetCell.tsx';
import { handleGridKey } from './grid-keys.ts';

export const PAGE_SIZE = 100;
const PADDING = 10;
const CAPTION_HEIGHT = 40;
const FOLDER_LINE_HEIGHT = 15;
const LIST_ROW_HEIGHT = 44;

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

/** Draws only the rows in view, and asks the library only for the pages that they need. */
export function AssetGrid({ query, firstPage }: { query: AssetQuery; firstPage: ResultOf<'assetPage'> }): ReactNode {
  const { total } = firstPage;
  const { layout, tileSize } = useLooks();
  const cursor = useSelection((selection) => selection.cursor);
  const reveal = useSelection((selection) => selection.reveal);
  const captionHeight = CAPTION_HEIGHT + (useLive('folders')?.length ? FOLDER_LINE_HEIGHT : 0);
  const scroller = useRef<HTMLDivElement>(null);
  const size = useElementSize(scroller);
  const width = Math.max(tileSize, size.width - 2 * PADDING);
  const columns = layout === 'grid' ? Math.round(width / tileSize) : 1;
  const rowHeight = layout === 'grid' ? Math.round(width / columns) + captionHeight : LIST_ROW_HEIGHT;

  const virtualizer = useVirtualizer({
    count: Math.ceil(total / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    overscan: 2,
  });
  useLayoutEffect(() => {
    virtualizer.measure();
  }, [virtualizer, rowHeight]);
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
  }, [query]);
  const rows = virtualizer.getVirtualItems();
  const [first, end] = [(rows[0]?.index ?? 0) * columns, Math.min(total, ((rows.at(-1)?.index ?? 0) + 1) * columns)];

  // A page either side is fetched early, so that scrolling seldom meets a gap.
  const pageNumbers = range(
    Math.max(1, Math.floor(first / PAGE_SIZE) - 1),
    Math.ceil(Math.min(total, end + PAGE_SIZE / 2) / PAGE_SIZE),
  );
  const pages = useQueries({
    queries: pageNumbers.map((page) => queryFor('assetPage', query, page * PAGE_SIZE, PAGE_SIZE)),
  });
  function assetAt(index: number): Asset | undefined {
    const page = Math.floor(index / PAGE_SIZE);
    return (page === 0 ? firstPage : pages[pageNumbers.indexOf(page)]?.data)?.assets[index % PAGE_SIZE];
  }

  const isCursorInView = range(first, end).some((index) => assetAt(index)?.id === cursor);
  useEffect(() => {
    if (reveal) virtualizer.scrollToIndex(Math.floor(reveal.index / columns));
  }, [virtualizer, reveal, columns]);

  return (
    <div
      ref={scroller}
      id="asset-grid"
      role="listbox"
      aria-label="Assets"
      aria-multiselectable
      aria-activedescendant={isCursorInView ? `asset-${cursor}` : undefined}
      tabIndex={0}
      onKeyDown={(event) => handleGridKey(event, columns, Math.max(1, Math.floor(size.height / rowHeight)))}
      onContextMenu={showSelectionMenu}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {rows.map((row) => (
          <div
            key={row.key}
            className="grid-row"
            style={{ top: row.start, height: rowHeight, gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
          >
            {range(row.index * columns, Math.min(total, (row.index + 1) * columns)).map((index) => {
              const asset = assetAt(index);
              return asset ? (
                <AssetCell
                  key={asset.id}
                  asset={asset}
                  index={index}
                  total={total}
                  layout={layout}
                  width={Math.round(width / columns) - PADDING}
                />
              ) : (
                <div key={-index} />
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}
