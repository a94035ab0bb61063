import type { PointerEvent } from 'react';
import type { Point } from '../../shared/covers/model.ts';

export const arrowSteps: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Call on pointer down. Reports how far the pointer has moved from there, in pixels, until it is let go. */
export function followDrag(start: PointerEvent<HTMLElement>, onMove: (moved: Point) => void): void {
  if (start.button !== 0) return;
  start.stopPropagation();
  const target: HTMLElement = start.currentTarget;
  const dragging = new AbortController();
  target.setPointerCapture(start.pointerId);
  target.addEventListener(
    'pointermove',
    ({ clientX, clientY }) => onMove({ x: clientX - start.clientX, y: clientY - start.clientY }),
    dragging,
  );
  target.addEventListener('lostpointercapture', () => dragging.abort(), dragging);
}
