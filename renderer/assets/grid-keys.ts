import type { KeyboardEvent } from 'react';
import type { Asset } from '../../shared/model.ts';
import { clamp } from '../../shared/numbers.ts';
import { previewAsCover } from '../covers/editor.ts';
import { arrowSteps } from '../ui/gestures.ts';
import { trash } from './actions.ts';
import { clearSelection, select, selectedIds, selectIndex, useBrowser } from './browser.ts';

export interface GridShape {
  total: number;
  columns: number;
  rowsPerPage: number;
  /** Where the cursor's asset is now, which imports may have changed. */
  cursorIndex: number | undefined;
  assetAt(index: number): Asset | undefined;
}

function destination(key: string, { total, columns, rowsPerPage, cursorIndex }: GridShape): number | undefined {
  const arrow = arrowSteps[key];
  const page = columns * rowsPerPage;
  const step = arrow ? arrow.x + arrow.y * columns : { PageUp: -page, PageDown: page, Home: -total, End: total }[key];
  if (step === undefined) return undefined;
  return cursorIndex === undefined && key !== 'End' ? 0 : clamp((cursorIndex ?? 0) + step, 0, total - 1);
}

export function handleGridKey(event: KeyboardEvent, shape: GridShape): void {
  if (useBrowser.getState().isExpanded) return;
  const index = destination(event.key, shape);
  const asset = shape.cursorIndex === undefined ? undefined : shape.assetAt(shape.cursorIndex);
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
  if (index !== undefined) {
    const [how, id] = [event.shiftKey ? ('range' as const) : ('only' as const), shape.assetAt(index)?.id];
    void (id ? select({ id, index }, how) : selectIndex(index, how));
  } else if (event.key === 'Escape') clearSelection();
  else if (!asset) return;
  else if (event.key === 'Enter' || event.key === ' ') useBrowser.setState({ isExpanded: true });
  else if (asset.trashed) return;
  else if (event.key === 'Delete' || event.key === 'Backspace') void trash(selectedIds());
  else if (event.key === 'c' && isPlain) void previewAsCover(asset);
  else return;
  event.preventDefault();
}
