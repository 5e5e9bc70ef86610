/** A pointer that moved further than this since it went down was dragged. */
const CLICK_PIXELS = 4;

/** A click picks one mark, or unpicks the only one. With Shift, Ctrl or Command it adds or removes. */
export function pick(picked: Set<string>, id: string | undefined, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
  const adds = shiftKey || ctrlKey || metaKey;
  const removes = id !== undefined && picked.has(id) && (adds || picked.size === 1);
  if (!adds) picked.clear();
  if (removes) picked.delete(id);
  else if (id !== undefined) picked.add(id);
}

/** Gives a test for whether a click inside `element` only ends a drag. */
export function watchDrags(element: HTMLElement): (click: MouseEvent) => boolean {
  let down: MouseEvent | undefined;
  // A brush cancels `pointerdown`, so that no `mousedown` follows. The keyboard sends only `mousedown`.
  for (const type of ['pointerdown', 'mousedown'] as const)
    element.addEventListener(type, (event) => (down = event), true);
  return ({ clientX, clientY }) =>
    Math.hypot(clientX - (down?.clientX ?? clientX), clientY - (down?.clientY ?? clientY)) > CLICK_PIXELS;
}
