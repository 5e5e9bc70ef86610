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
