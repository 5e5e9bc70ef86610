// The rows of an outline in a scrolling window, with the keys and the selection of the ARIA tree pattern. The kind
// draws what is in a row after its arrow.
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for all of its rows.
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/text.ts';
import { MAX_SELECTED } from '../../data/arguments.ts';
import { type OutlineNode, PAGE_ROWS } from '../../protocol/outline.ts';
import { clamp } from '../clamp.ts';
import { Icon, Problem } from '../components.tsx';
import { isSecondClick } from '../gestures.ts';
import type { Entry } from '../picking.ts';
import { isSelectAll, type Picks } from '../use-selection.tsx';
import { useVirtual } from '../use-virtual.ts';
import type { Layout } from './layout.ts';
import { type Branch, isBranch, type Slot } from './outline.ts';
import type { Outlines } from './source.ts';

const ROW_HEIGHT = 28;
/** Characters that are typed within this time of one another are one label. */
const TYPING_MS = 600;
/** The star key opens the siblings in this many rows, beside those that have arrived already. */
const MAX_SIBLING_ROWS = 1_000;
const TWISTY_ICON = 'M6 4l4 4-4 4';

interface ListProps<Node extends OutlineNode> {
  outlines: Outlines<Node>;
  layout: Layout<Node>;
  picks: Picks;
  /** A new object scrolls to the active row. */
  jump: object | undefined;
  onJump(): void;
  setOpen(branches: Branch<Node>[], isOpen: boolean): void;
}

export function OutlineList<Node extends OutlineNode>(props: ListProps<Node>): VNode {
  const { outlines, layout, picks, jump, onJump, setOpen } = props;
  const { source } = outlines;
  const { outline } = layout;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtual(scroller, layout.length, ROW_HEIGHT);
  const active = layout.activeRow;
  const selectedKeys = useMemo(() => new Set(outlines.keysOf(picks.shown.keys())), [outlines, picks.shown]);
  const anchor = useRef<{ outline: object; slot: Slot<Node> }>(undefined);
  const typed = useRef({ text: '', time: -Infinity });
  outline.rowsInSight = virtual.indexes;
  outline.isScrolled = virtual.isScrolled;
  // Rows that are about to be scrolled away are not worth fetching.
  const { isBusy, error, fail, retry } = useLoading(layout, outline.shift === 0 ? [...virtual.indexes, active] : []);
  useLayoutEffect(() => {
    if (outline.shift !== 0) virtual.scrollBy(outline.shift);
    outline.shift = 0;
  }, [outline]);
  useLayoutEffect(() => virtual.reveal(active), [jump, outline.query.open, virtual.width > 0]);

  function moveTo(wanted: number, extendsRange = false): void {
    const row = clamp(wanted, 0, layout.length - 1);
    if (extendsRange) selectRange(active, row);
    else anchor.current = undefined;
    outline.visit(layout.slotAt(row));
    virtual.reveal(row);
  }

  /** A node that only leads to a match holds more than is shown, so a range leaves it out. */
  async function entriesBetween(from: number, to: number): Promise<Entry[]> {
    const branches = await layout.between(from, to, MAX_SELECTED, (node) => !source.onlyLeads?.(node));
    return branches.map((branch) => outlines.entryOf(branch));
  }

  /** Selects from where the range began. With no range under way, one begins at `from`. */
  function selectRange(from: number, to: number): void {
    if (!picks.enabled) return;
    if (anchor.current?.outline !== outline) anchor.current = { outline, slot: layout.slotAt(from) };
    picks.extend(anchor.current, entriesBetween(layout.rowOf(anchor.current.slot), to));
  }

  function selectAll(): void {
    anchor.current = undefined;
    picks.replace(entriesBetween(0, layout.length - 1));
  }

  function entryAt(slot: Slot<Node>): Promise<Entry[]> {
    return outline.load(slot).then((branch) => [outlines.entryOf(branch)]);
  }

  /** Where a selection has no use, choosing a row opens or closes it. */
  function choose(slot: Slot<Node>): void {
    anchor.current = undefined;
    if (picks.enabled) picks.toggle(entryAt(slot));
    else if (isBranch(slot)) setOpen([slot], !layout.isOpen(slot));
  }

  async function openSiblings({ parent }: Slot<Node>): Promise<void> {
    const { members, rows } = parent ?? outline.top;
    for (let offset = 0; offset < Math.min(rows, MAX_SIBLING_ROWS); offset += PAGE_ROWS) {
      // The start of a page may have come with the result, so it is the last row that tells whether all has.
      await outline.load({ parent, offset: Math.min(rows, offset + PAGE_ROWS) - 1 });
    }
    setOpen([...members.values()], true);
    onJump();
  }

  function isTyping({ timeStamp }: KeyboardEvent): boolean {
    return timeStamp - typed.current.time < TYPING_MS;
  }

  function endTyping(): void {
    typed.current.time = -Infinity;
  }

  async function typeAhead(event: KeyboardEvent): Promise<void> {
    const { key, timeStamp } = event;
    const before = isTyping(event) ? typed.current.text : '';
    const typing = { text: before + key.toLowerCase(), time: timeStamp };
    typed.current = typing;
    const from = outline.active.value;
    // A first letter moves on from the active row, and a later one may still fit it.
    const found = await layout.nextStarting(before === '' ? active + 1 : active, typing.text);
    const isOvertaken = typed.current !== typing || outline.active.value !== from;
    if (!found || isOvertaken) return;
    anchor.current = undefined;
    outline.visit(found);
    onJump();
  }

  function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
    const { key, shiftKey } = event;
    if (isSelectAll(event)) return picks.enabled ? selectAll : undefined;
    if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
    const slot = layout.slotAt(active);
    const opens = isBranch(slot) && slot.size > 0 ? slot : undefined;
    const isOpen = opens !== undefined && layout.isOpen(opens);
    // If the active row has been scrolled away, the keys go on from what is in view. A range goes on from its own end.
    const seen = shiftKey ? active : virtual.inView(active);
    const step = (by: number): void => moveTo(seen === active ? active + by : seen, shiftKey);
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(virtual.rowsInView),
      PageUp: () => step(-virtual.rowsInView),
      Home: () => moveTo(0, shiftKey),
      End: () => moveTo(layout.length - 1, shiftKey),
      ArrowRight: () => (isOpen ? moveTo(active + 1) : opens && setOpen([opens], true)),
      ArrowLeft: () => (isOpen ? setOpen([opens], false) : slot.parent && moveTo(layout.rowOf(slot.parent))),
      Enter: () => (opens ? setOpen([opens], !isOpen) : picks.open ? picks.open(entryAt(slot)) : choose(slot)),
      ' ': () => choose(slot),
      '*': () => openSiblings(slot).catch(fail),
      Escape: picks.clear,
    };
    // In the middle of a label, a space is part of it.
    const action = key === ' ' && isTyping(event) ? undefined : actions[key];
    if (action) endTyping();
    return action ?? (key.length === 1 ? () => typeAhead(event).catch(fail) : undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const act = actionFor(event);
    if (!act) return;
    event.preventDefault();
    outline.visit(layout.slotAt(active));
    act();
  }

  function onClick(event: MouseEvent, row: number): void {
    const slot = layout.slotAt(row);
    endTyping();
    const isOnTwisty = (event.target as Element).closest('.tree-twisty') !== null;
    if (isOnTwisty && isBranch(slot) && slot.size > 0) setOpen([slot], !layout.isOpen(slot));
    else if (event.shiftKey && picks.enabled) selectRange(outline.isVisited ? active : row, row);
    else {
      // The second click of two undoes what the first did to the selection.
      choose(slot);
      if (picks.open && isSecondClick(event, scroller, row)) picks.open(entryAt(slot));
    }
    outline.visit(slot);
  }

  function drawRow(row: number, place: number): VNode {
    const slot = layout.slotAt(row);
    const branch = isBranch(slot) ? slot : undefined;
    const depth = slot.parent ? slot.parent.depth + 1 : 0;
    const isOpen = branch?.size ? layout.isOpen(branch) : undefined;
    return (
      <div
        key={row}
        id={`${id}-${row}`}
        role="treeitem"
        class="tree-row"
        aria-level={depth + 1}
        aria-posinset={branch && branch.node.at + 1}
        aria-setsize={(slot.parent ?? outline.top).size}
        aria-expanded={isOpen}
        aria-selected={picks.enabled && branch ? selectedKeys.has(branch.key) : undefined}
        data-active={row === active || undefined}
        title={branch && source.tooltipOf?.(branch.node)}
        style={{ top: `${virtual.top + place * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, '--depth': depth }}
        onClick={(event) => onClick(event, row)}
      >
        <span class="tree-twisty">{branch ? branch.size > 0 && <Icon path={TWISTY_ICON} /> : '…'}</span>
        {branch && source.drawRow(branch, isOpen === true, outline.query.search)}
      </div>
    );
  }

  return (
    <>
      <div
        ref={scroller}
        class={`scroller tree ${source.rowClass ?? ''}`}
        role="tree"
        tabIndex={0}
        aria-label={source.title || source.words.name}
        aria-busy={isBusy}
        aria-multiselectable={picks.enabled}
        aria-activedescendant={virtual.indexes.includes(active) ? `${id}-${active}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div class="tree-rows" style={{ height: `${virtual.height}px` }}>
          {virtual.indexes.map(drawRow)}
        </div>
      </div>
      {error && <Problem message={error} retry={retry} />}
    </>
  );
}

interface Loading {
  isBusy: boolean;
  error: string | undefined;
  fail(cause: unknown): void;
  retry(): void;
}

/** Fetches the rows that are missing, one lot at a time, so that dragging the scroll bar makes few requests. */
function useLoading<Node extends OutlineNode>(layout: Layout<Node>, rows: number[]): Loading {
  const { outline } = layout;
  const [isFetching, setFetching] = useState(false);
  const [failure, setFailure] = useState<{ outline: object; error: string }>();
  const error = failure?.outline === outline ? failure.error : undefined;
  const fail = (cause: unknown): void => setFailure({ outline, error: messageOf(cause) });
  const isBusy = error === undefined && layout.lacks(rows);
  useLayoutEffect(() => {
    if (!isBusy || isFetching) return;
    setFetching(true);
    layout
      .load(rows)
      .catch(fail)
      .finally(() => setFetching(false));
  });
  return { isBusy, error, fail, retry: () => setFailure(undefined) };
}
