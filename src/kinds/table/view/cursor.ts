// The grid's active cell, and what the keys and the pointer do from it.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_SELECTED } from '../../../data/arguments.ts';
import { clamp } from '../../../ui/clamp.ts';
import { isSecondClick } from '../../../ui/gestures.ts';
import { isSelectAll, type RangeGestures } from '../../../ui/use-selection.tsx';
import type { Virtual } from '../../../ui/use-virtual.ts';
import type { Placed, Resizable } from './layout.ts';
import type { RowSet } from './row-set.ts';

const RESIZE_STEP = 24;

export interface Activation {
  /** False for the space bar, which selects a row even on its link, and never opens it. */
  follows: boolean;
  shiftKey: boolean;
}

interface CursorOptions {
  scroller: RefObject<HTMLElement | null>;
  virtual: Virtual;
  layout: Resizable;
  rows: RowSet;
  /** Absent where rows cannot be selected. */
  gestures: RangeGestures | undefined;
  onActivate(cell: Cell, how: Activation): void;
  onMenu(column: Placed): void;
  /** Says whether there was anything to leave. */
  onEscape(): boolean;
}

interface Cursor {
  active: Cell;
  moveTo(cell: Cell): Cell;
  onClick(cell: Cell, event: MouseEvent): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function useCursor(options: CursorOptions): Cursor {
  const { scroller, virtual, layout, rows, gestures, onActivate } = options;
  const total = rows.total ?? 0;
  const [chosen, setActive] = useState<Cell>({ row: -1, column: 0 });
  const active = { row: Math.min(chosen.row, total - 1), column: Math.min(chosen.column, layout.placed.length - 1) };

  // The answer to another question starts at the top. After a refresh the list stays put, and the cursor on its row.
  const last = useRef(rows);
  useLayoutEffect(() => {
    const earlier = last.current;
    const isRefresh = earlier.source !== rows.source;
    last.current = rows;
    if (!isRefresh) virtual.reveal(0);
    const rowAfter = (row: number): number =>
      isRefresh ? rows.follow(earlier, row, virtual.indexes.includes(row)) : -1;
    setActive((before) => (before.row < 0 ? before : { ...before, row: rowAfter(before.row) }));
  }, [rows]);

  function moveTo({ row, column }: Cell): Cell {
    const { placed, pinned } = layout;
    const cell = {
      row: clamp(row, -1, total - 1),
      column: clamp(column, 0, placed.length - 1),
    };
    const { left, width } = placed[cell.column] as Placed;
    const element = scroller.current as HTMLElement;
    element.scrollLeft = Math.min(left - pinned, Math.max(element.scrollLeft, left + width - element.clientWidth));
    if (cell.row >= 0) virtual.reveal(cell.row);
    setActive(cell);
    return cell;
  }

  function onClick(cell: Cell, event: MouseEvent): void {
    const { shiftKey, target } = event;
    // The first click may have opened a group, or a refresh may since have put another row there.
    const isSecond = isSecondClick(event, scroller, cell.row, !gestures, String(rows.at(cell.row)?.cells[0]));
    if ((target as Element).closest('.table-resizer')) return;
    setActive(cell);
    // The grid keeps a press with Shift from selecting text, and so from moving the focus too.
    if (shiftKey) scroller.current?.focus({ preventScroll: true });
    if (shiftKey && gestures && cell.row >= 0) {
      gestures.extend(active.row < 0 ? cell.row : active.row, cell.row);
      return;
    }
    gestures?.leave();
    // A drag that selects text is for copying, and a link or a button does its own work.
    if (!getSelection()?.isCollapsed || (target as Element).closest('button, [role="link"]')) return;
    // The second click of two undoes what the first did to the selection.
    onActivate(cell, { follows: false, shiftKey });
    if (isSecond && cell.row >= 0) gestures?.open?.(cell.row);
  }

  function move(event: KeyboardEvent): boolean {
    const wanted = movedBy(event, active, virtual.rowsInView);
    if (!wanted) return false;
    const extend = event.shiftKey && gestures !== undefined;
    // After the wheel, the keys go on from what is in view. A range goes on from its own end.
    const from = Math.max(0, active.row);
    const seen = extend && active.row >= 0 ? from : virtual.inView(from);
    const isRelative = wanted.row >= 0 && Number.isFinite(wanted.row) && !event.ctrlKey && !event.metaKey;
    const { row } = moveTo(seen !== from && isRelative ? { ...wanted, row: seen } : wanted);
    if (!extend) gestures?.leave();
    else if (row >= 0 && row !== active.row) gestures.extend(active.row < 0 ? seen : active.row, row);
    return true;
  }

  function handle(event: KeyboardEvent): boolean {
    const { key, altKey, shiftKey } = event;
    const placed = layout.placed[active.column] as Placed;
    if (altKey && key === 'ArrowDown') options.onMenu(placed);
    else if (active.row < 0 && shiftKey && (key === 'ArrowLeft' || key === 'ArrowRight')) {
      layout.resize(placed, placed.width + (key === 'ArrowLeft' ? -RESIZE_STEP : RESIZE_STEP));
    } else if (gestures && isSelectAll(event)) gestures.all(rows.uncounted ? MAX_SELECTED : total);
    else if (key === 'Enter' || key === ' ') {
      if (!event.repeat) onActivate(moveTo(active), { follows: key === 'Enter', shiftKey });
    } else return key === 'Escape' ? options.onEscape() : move(event);
    return true;
  }

  return {
    active,
    moveTo,
    onClick,
    onKeyDown: (event) => void (event.target === scroller.current && handle(event) && event.preventDefault()),
  };
}

/** The header is row -1. */
export interface Cell {
  row: number;
  column: number;
}

/** Where a key moves to in the ARIA grid pattern, before clamping. Nothing for any other key. */
function movedBy({ key, ctrlKey, metaKey }: KeyboardEvent, { row, column }: Cell, page: number): Cell | undefined {
  const far = ctrlKey || metaKey;
  const moves: Record<string, Cell> = {
    ArrowDown: { row: far ? Infinity : row + 1, column },
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowRight: { row, column: column + 1 },
    ArrowLeft: { row, column: column - 1 },
    PageDown: { row: row + page, column },
    PageUp: { row: Math.max(0, row - page), column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return moves[key];
}
