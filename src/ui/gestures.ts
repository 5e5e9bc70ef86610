/** The later clicks of a double click, and the repeats of a key that is held. */
export function isRepeat(event: Event): boolean {
  return event instanceof KeyboardEvent ? event.repeat : event instanceof MouseEvent && event.detail > 1;
}

/**
 * Makes one gesture press a control with `data-once` one time. Waiting for the call to end would not do, since a quick
 * tool has answered before the second click, and something else may by then be under the pointer.
 */
export function ignoreRepeats(): void {
  let beganOnOne = false;
  const ignore = (event: Event): void => {
    if (event instanceof KeyboardEvent && event.key !== 'Enter' && event.key !== ' ') return;
    const isOnOne = Boolean((event.target as Element).closest?.('[data-once]'));
    if (!isRepeat(event)) beganOnOne = isOnOne;
    else if (beganOnOne || isOnOne) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const type of ['mousedown', 'click', 'keydown']) addEventListener(type, ignore, true);
}
