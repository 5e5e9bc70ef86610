/** The later clicks of a double click, and the repeats of a key that is held. */
export function isRepeat(event: Event): boolean {
  return event instanceof KeyboardEvent ? event.repeat : event instanceof MouseEvent && event.detail > 1;
}

/**
 * Makes one gesture press a control with `data-once` one time. Waiting for the call to end would not do, since a quick
 * tool has answered before the second click, and another button may by then be under the pointer.
 */
export function ignoreRepeats(): void {
  const ignore = (event: Event): void => {
    const presses = !(event instanceof KeyboardEvent) || event.key === 'Enter' || event.key === ' ';
    if (!presses || !isRepeat(event) || !(event.target as Element).closest?.('[data-once]')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ['click', 'keydown']) addEventListener(type, ignore, true);
}
