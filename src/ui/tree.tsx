// What the tree and the JSON view have in common.
import type { VNode } from 'preact';
import { Icon } from './components.tsx';
import type { Virtual } from './use-virtual.ts';
import './tree.css';

export const COLLAPSE_ICON = 'M5 3l3 3 3-3M5 13l3-3 3 3';
const TWISTY_ICON = 'M6 4l4 4-4 4';

/** What each key does, by its name. */
export type KeyActions = Record<string, () => unknown>;

/** The arrow that opens a row. A row that cannot open has the space for one. */
export function Twisty({ opens }: { opens: boolean }): VNode {
  return <span class="tree-twisty">{opens && <Icon path={TWISTY_ICON} />}</span>;
}

export function isOnTwisty({ target }: MouseEvent): boolean {
  return (target as Element).closest('.tree-twisty') !== null;
}

/** The keys that move up and down from the `active` row. `moveTo` may be given a row beyond either end. */
export function verticalKeys(
  { shiftKey }: KeyboardEvent,
  virtual: Virtual,
  active: number,
  moveTo: (row: number, extend: boolean) => void,
): KeyActions {
  // If the active row has been scrolled away, the keys go on from what is in view. A range goes on from its own end.
  const seen = shiftKey ? active : virtual.inView(active);
  const step = (by: number): void => moveTo(seen === active ? active + by : seen, shiftKey);
  return {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    PageDown: () => step(virtual.rowsInView),
    PageUp: () => step(-virtual.rowsInView),
    Home: () => moveTo(0, shiftKey),
    End: () => moveTo(Infinity, shiftKey),
  };
}
