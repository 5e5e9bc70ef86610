// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for all of its rows.

import type { VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { clamp } from '../../../ui/clamp.ts';
import { Problem } from '../../../ui/components.tsx';
import { isOnTwisty, type KeyActions, verticalKeys } from '../../../ui/tree.tsx';
import { useRange } from '../../../ui/use-selection.tsx';
import { useVirtual } from '../../../ui/use-virtual.ts';
import type { Branch, Outline } from './outline.ts';
import { RowContent } from './row-content.tsx';
import { useLoading } from './use-loading.ts';
import type { PickedValues } from './use-picked-values.ts';

const ROW_HEIGHT = 26;

interface ListProps {
  label: string;
  outline: Outline;
  picked: PickedValues;
  /** A new one scrolls to the active row. */
  jump: object | undefined;
  /** The outline has changed in place. */
  onChange(): void;
}

/** The ARIA tree pattern over a window of rows, some of which may be on their way. */
export function JsonList({ label, outline, picked, jump, onChange }: ListProps): VNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { length } = outline;
  const virtual = useVirtual(scroller, length, ROW_HEIGHT);
  outline.active = Math.min(outline.active, length - 1);
  outline.drawn = virtual.indexes;
  const { isBusy, error, retry } = useLoading(outline, [...virtual.indexes, outline.active], onChange);
  const { picks } = picked;
  const rowOrder = useMemo(() => ({}), [outline, length]);
  const gestures = useRange(picks, rowOrder, async (rows) => (await outline.load(rows)).map(picked.entryOf));
  useLayoutEffect(() => virtual.reveal(outline.active), [jump, virtual.width > 0]);

  function moveTo(wanted: number, extend = false): void {
    const row = clamp(wanted, 0, length - 1);
    if (extend) gestures.extend(outline.active, row);
    else gestures.leave();
    outline.active = row;
    virtual.reveal(row);
  }

  function choose(branch: Branch | undefined): void {
    if (picks.enabled) gestures.toggle(outline.active);
    else branch?.setOpen(!branch.isOpen);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { active } = outline;
    const { branch, parent } = outline.slotAt(active);
    const keys: KeyActions = {
      ...verticalKeys(event, virtual, active, moveTo),
      ArrowRight: () => (branch?.isOpen ? moveTo(active + 1) : branch?.setOpen(true)),
      ArrowLeft: () => (branch?.isOpen ? branch.setOpen(false) : parent.level > 0 && moveTo(parent.row)),
      Enter: () => (branch?.size ? branch.setOpen(!branch.isOpen) : choose(branch)),
      ' ': () => choose(branch),
      Escape: picks.clear,
    };
    const act = keys[event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
    onChange();
  }

  function onClick(event: MouseEvent, branch: Branch | undefined, row: number): void {
    const from = outline.active;
    outline.active = row;
    if (isOnTwisty(event) && branch?.size) branch.setOpen(!branch.isOpen);
    else if (event.shiftKey && picks.enabled) gestures.extend(from, row);
    else choose(branch);
    onChange();
  }

  function drawRow(row: number, place: number): VNode {
    const { parent, at, branch } = outline.slotAt(row);
    const top = virtual.top + place * ROW_HEIGHT;
    return (
      <div
        key={row}
        id={`${id}-${row}`}
        role="treeitem"
        class="tree-row"
        aria-level={parent.level + 1}
        aria-posinset={at + 1}
        aria-setsize={parent.size}
        aria-expanded={branch?.size ? branch.isOpen : undefined}
        aria-selected={picks.enabled && branch ? picked.has(branch) : undefined}
        data-active={row === outline.active || undefined}
        style={{ top: `${top}px`, height: `${ROW_HEIGHT}px`, '--depth': parent.level }}
        onClick={(event) => onClick(event, branch, row)}
      >
        {branch ? <RowContent branch={branch} search={outline.search} /> : <span class="tree-twisty">…</span>}
      </div>
    );
  }

  return (
    <>
      <div
        ref={scroller}
        class="scroller tree json"
        role="tree"
        tabIndex={0}
        aria-label={label}
        aria-busy={isBusy}
        aria-multiselectable={picks.enabled}
        aria-activedescendant={virtual.indexes.includes(outline.active) ? `${id}-${outline.active}` : undefined}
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
