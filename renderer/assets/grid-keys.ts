import type { KeyboardEvent } from 'react';
import { setExpanded, step, useSelection } from '../browsing/selection.ts';
import { arrowSteps } from '../ui/gestures.ts';

export function handleGridKey(event: KeyboardEvent, columns: number, rowsPerPage: number): void {
  if (useSelection.getState().isExpanded) return;
  const arrow = arrowSteps[event.key];
  const page = columns * rowsPerPage;
  const jumps = { PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
  const places = arrow ? arrow.x + arrow.y * columns : jumps[event.key as keyof typeof jumps];
  if (places) void step(places, event.shiftKey ? 'range' : 'only');
  else if (event.key === 'Enter' || event.key === ' ') void setExpanded(true);
  else return;
  event.preventDefault();
}
