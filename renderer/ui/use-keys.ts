import { useEffect } from 'react';

/** A field that is typed in takes every key. A slider or a tick box takes only those that work it. */
function belongsToField({ key, target }: KeyboardEvent): boolean {
  const field = (target as Element).closest('input, select');
  if (!field || key === 'Escape') return false;
  return !field.matches('[type=range], [type=checkbox], [type=radio]') || /^(Arrow|Page|Home$|End$| $)/.test(key);
}

/**
 * Plain keys that no field, dialog or inner control has taken. The handler returns whether it used the key.
 * A listener on `document` hears before one on `window`.
 */
export function useKeys(source: Document | Window, handle: (event: KeyboardEvent) => boolean): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || belongsToField(event);
      if (!isTaken && !document.querySelector('dialog[open]') && handle(event)) event.preventDefault();
    }
    source.addEventListener('keydown', onKeyDown as EventListener);
    return () => source.removeEventListener('keydown', onKeyDown as EventListener);
  });
}
