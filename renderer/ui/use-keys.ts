import { useEffect } from 'react';

/**
 * Plain keys that no field, dialog or inner control has taken. The handler returns whether it used the key.
 * A listener on `document` hears before one on `window`.
 */
export function useKeys(source: Document | Window, handle: (event: KeyboardEvent) => boolean): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const isFields = event.key !== 'Escape' && !!(event.target as Element).closest('input, select');
      const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isFields;
      if (!isTaken && !document.querySelector('dialog[open]') && handle(event)) event.preventDefault();
    }
    source.addEventListener('keydown', onKeyDown as EventListener);
    return () => source.removeEventListener('keydown', onKeyDown as EventListener);
  });
}
