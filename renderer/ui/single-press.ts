const actsOnce = (target: EventTarget | null): boolean =>
  target instanceof Element && !!target.closest('button:not([aria-pressed], [aria-expanded], [data-repeats])');

/**
 * A double click or a held key presses a button once. After the first press its command would reach something else:
 * the next asset, or the button that lay under a dialog. Toggles, and buttons marked `data-repeats`, take every press.
 */
export function pressButtonsOnce(): void {
  function swallow(event: Event): void {
    event.preventDefault();
    event.stopPropagation();
  }
  window.addEventListener('click', (event) => event.detail > 1 && actsOnce(event.target) && swallow(event), true);
  window.addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && actsOnce(event.target) && swallow(event),
    true,
  );
}
