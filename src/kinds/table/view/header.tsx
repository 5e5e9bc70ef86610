import type { TargetedPointerEvent, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Icon } from '../../../ui/components.tsx';
import { headingOf, titleOf } from './columns.ts';
import type { Placed } from './layout.ts';

const SORT_ICONS = { ascending: 'M8 12.5v-9M4.5 7 8 3.5 11.5 7', descending: 'M8 3.5v9M4.5 9 8 12.5 11.5 9' };
const MENU_ICON = 'M4 12.5v-4M8 12.5v-9M12 12.5v-6';

export type Order = keyof typeof SORT_ICONS;

interface HeaderProps {
  placed: Placed;
  order: Order | undefined;
  isFiltered: boolean;
  /** Absent for a column that has no distribution. */
  onMenu: (() => void) | undefined;
  onResize(width: number | undefined): void;
}

/** What a column's header holds. The grid handles its keys. */
export function Header({ placed: { column, width }, order, isFiltered, onMenu, onResize }: HeaderProps): VNode {
  const grip = useRef(0);
  const title = titleOf(column);

  function startResizing(event: TargetedPointerEvent<HTMLElement>): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = event.clientX - width;
  }

  return (
    <>
      <span class={column.header.trim() ? 'table-title' : 'visually-hidden'} dir="auto" title={title}>
        <bdi>{headingOf(column)}</bdi>
      </span>
      {order && <Icon path={SORT_ICONS[order]} />}
      {onMenu && (
        <button
          type="button"
          class="table-menu"
          tabIndex={-1}
          aria-label={`Explore ${title}`}
          aria-haspopup="dialog"
          title="Distribution, group and hide"
          data-filtered={isFiltered || undefined}
          onClick={onMenu}
        >
          <Icon path={MENU_ICON} />
        </button>
      )}
      <span
        class="table-resizer"
        aria-hidden="true"
        onPointerDown={startResizing}
        onPointerMove={({ currentTarget, pointerId, clientX }) =>
          currentTarget.hasPointerCapture(pointerId) && onResize(clientX - grip.current)
        }
        onDblClick={() => onResize(undefined)}
      />
    </>
  );
}
