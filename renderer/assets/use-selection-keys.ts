import { showAsCover, trash } from '../browsing/actions.ts';
import { clearSelection, setExpanded, step, useSelection } from '../browsing/selection.ts';
import { arrowSteps } from '../ui/gestures.ts';
import { useKeys } from '../ui/use-keys.ts';

/** Keys that act on the selection, wherever the focus is. */
export function useSelectionKeys(): void {
  useKeys(window, ({ key, repeat }) => {
    const { isExpanded } = useSelection.getState();
    const arrow = isExpanded && arrowSteps[key];
    if (arrow) void step(arrow.x + arrow.y);
    else if (key === 'Escape') void (isExpanded ? setExpanded(false) : clearSelection());
    // Held down, it would trash each asset that the selection moves on to.
    else if (key === 'Delete' || key === 'Backspace') void (repeat || trash());
    else if (key === 'c') void showAsCover();
    else return false;
    return true;
  });
}
