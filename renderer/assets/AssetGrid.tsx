import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import type { ResultOf } from '../../shared/ipc.ts';
import type { Asset, AssetQuery } from '../../shared/model.ts';
import { queryFor } from '../app/api.ts';
import { useLooks } from '../app/looks.ts';
import { useElementSize } from '../ui/use-element-size.ts';
import { showAssetMenu } from './actions.ts';
import { AssetCell } from './AssetCell.tsx';
import { useBrowser } from './browser.ts';
import { handleGridKey } from './grid-keys.ts';

export const PAGE_SIZE = 100;
const PADDING = 10;
const CAPTION_HEIGHT = 40;
const LIST_ROW_HEIGHT = 44;

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

/** Draws only the rows in view, and asks the library only for the pages that they need. */
export function AssetGrid({ query, firstPage }: { query: AssetQuery; firstPage: ResultOf<'assetPage'> }): ReactNode {
  const { total } = firstPage;
  const { layout, tileSize } = useLooks();
  const cursor = useBrowser((browser) => browser.cursor);
  const scroller = useRef<HTMLDivElement>(null);
  const size = useElementSize(scroller);
  const width = Math.max(tileSize, size.width - 2 * PADDING);
  const columns = layout === 'grid' ? Math.round(width / tileSize) : 1;
  const rowHeight = layout === 'grid' ? Math.round(width / columns) + CAPTION_HEIGHT : LIST_ROW_HEIGHT;

  const virtualizer = useVirtualizer({
    count: Math.ceil(total / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    overscan: 2,
  });
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);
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

  const indexInView = range(first, end).find((index) => cursor && assetAt(index)?.id === cursor.id);
  const cursorIndex = indexInView ?? cursor?.index;
  useEffect(() => {
    if (cursor) virtualizer.scrollToIndex(Math.floor(cursor.index / columns));
  }, [virtualizer, cursor, columns]);

  return (
    <div
      ref={scroller}
      id="asset-grid"
      role="listbox"
      aria-label="Assets"
      aria-multiselectable
      aria-activedescendant={indexInView === undefined ? undefined : `asset-${cursor?.id}`}
      tabIndex={0}
      onKeyDown={(event) =>
        handleGridKey(event, {
          total,
          columns,
          cursorIndex,
          assetAt,
          rowsPerPage: Math.max(1, Math.floor(size.height / rowHeight)),
        })
      }
      onContextMenu={() => {
        const asset = cursorIndex === undefined ? undefined : assetAt(cursorIndex);
        if (asset) void showAssetMenu(asset);
      }}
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
