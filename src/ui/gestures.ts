// Keeps one gesture from acting twice, or from landing on something that took its target's place.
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

let firstClicked: readonly unknown[] = [];

/**
 * Call it at each click on an item, with what tells that item from all others. It says whether the click completes a
 * double click on that item. The browser's own event would also count one whose first click brought the item there.
 */
export function isSecondClick({ detail }: MouseEvent, ...item: unknown[]): boolean {
  const isSecond = detail === 2 && item.every((each, index) => each === firstClicked[index]);
  firstClicked = detail === 1 ? item : [];
  return isSecond;
}

/** The frame may get no event for the end of a drag, so after this long it counts as ended. */
const LONGEST_DRAG_MS = 5_000;

let released: Promise<void> | undefined;

export function watchPointer(): void {
  let release = (): void => {};
  const press = (): void => {
    release();
    released = new Promise((resolve) => {
      // The click comes after the pointer is lifted.
      release = () => setTimeout(resolve);
      setTimeout(resolve, LONGEST_DRAG_MS);
    });
  };
  addEventListener('pointerdown', press, true);
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => release(), true);
}

/** What is under a pressed pointer must not change, or the gesture would land on something else. */
export async function untilReleased(): Promise<void> {
  await released;
}
