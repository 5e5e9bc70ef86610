// Draws one page of a pivot as a table whose headers and totals stay in sight.
// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table is the element that a grid is made of.
import type { HTMLAttributes, VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { cellText } from '../../../data/values/text.ts';
import { Icon } from '../../../ui/components.tsx';
import { useSize } from '../../../ui/use-size.ts';
import type { Arranged, Line } from '../arrange.ts';
import type { Axis, Pivot, PivotSort } from '../types.ts';
import { useGridKeys } from './keys.ts';
import { shadesOf } from './shading.ts';
import type { Writers } from './writers.ts';

const OPEN_ICON = 'M3.5 6 8 10.5 12.5 6';
const CLOSED_ICON = 'M6 3.5 10.5 8 6 12.5';
const SORT_ICONS = {
  none: 'M5 6l3-3 3 3M5 10l3 3 3-3',
  ascending: 'M8 13V3M4 7l4-4 4 4',
  descending: 'M8 3v10M4 9l4 4 4-4',
};

/** A cell, or with one of them missing a header. */
export type Place = Partial<Record<Axis, Line>>;

interface GridProps {
  label: string;
  pivot: Pivot;
  arranged: Arranged;
  /** Those of this page. Each ends with the total. */
  rows: Line[];
  columns: Line[];
  writers: Writers;
  shading: boolean;
  sort: PivotSort | undefined;
  /** The indexes of the picked groups. An axis on which none is picked has 0. */
  picked: Record<Axis, number> | undefined;
  isStale: boolean;
  onPick(place: Place): void;
  onOpen(place: Place): void;
  onToggle(axis: Axis, line: Line): void;
  onSort(column: Line, value: number): void;
}

export function PivotGrid(props: GridProps): VNode {
  const { label, pivot, arranged, rows, columns, writers, shading, sort, picked, isStale } = props;
  const { values, figureAt, sortedBy } = arranged;
  const keys = useGridKeys();
  const corner = useRef<HTMLTableCellElement>(null);
  const fixed = useSize(corner);
  const shadeOf = useMemo(() => (shading ? shadesOf(arranged) : undefined), [arranged, shading]);
  const depth = pivot.layout.columns.length;
  const hasValueRow = values.length > 1 || depth === 0;
  const indexOf = (column: number, value = 0): number => 2 + column * values.length + value;

  /** A click or Space picks, and a double click or Enter opens the rows. */
  function pickable(place: Place): HTMLAttributes<HTMLTableCellElement> {
    const isOwn = ({ target }: Event): boolean => !(target as Element).closest('button');
    const isOn = (axis: Axis): boolean => picked?.[axis] === (place[axis]?.index ?? 0);
    return {
      tabIndex: -1,
      'aria-selected': isOn('rows') && isOn('columns'),
      onClick: (event) => isOwn(event) && props.onPick(place),
      onDblClick: (event) => isOwn(event) && props.onOpen(place),
      onKeyDown(event) {
        if (!isOwn(event) || (event.key !== ' ' && event.key !== 'Enter')) return;
        event.preventDefault();
        (event.key === ' ' ? props.onPick : props.onOpen)(place);
      },
    };
  }

  const toggle = (axis: Axis, line: Line): VNode | false =>
    line.isOpen !== undefined &&
    line.index > 0 && (
      <button
        type="button"
        tabIndex={-1}
        aria-label={`${line.isOpen ? 'Collapse' : 'Expand'} ${writers.name(axis, line)}`}
        onClick={() => props.onToggle(axis, line)}
      >
        <Icon path={line.isOpen ? OPEN_ICON : CLOSED_ICON} />
      </button>
    );

  const orderOf = (column: Line, value: number): keyof typeof SORT_ICONS => {
    if (sortedBy !== column.index || (sort?.value ?? 0) !== value) return 'none';
    return sort?.descending ? 'descending' : 'ascending';
  };
  const sorter = (column: Line, value: number): VNode | false =>
    rows.length > 1 && (
      <button
        type="button"
        class="pivot-sort"
        tabIndex={-1}
        aria-label={`Sort by ${[depth > 0 && writers.path('columns', column), hasValueRow && values[value]?.label].filter(Boolean).join(', ')}`}
        onClick={() => props.onSort(column, value)}
      >
        <Icon path={SORT_ICONS[orderOf(column, value)]} />
      </button>
    );

  /** A group's header spans its columns. One with no groups shown under it, and a total, reach down to the figures. */
  function headersAt(level: number): VNode[] {
    return columns.flatMap((column, place) => {
      const isTotal = column.names.length === level;
      const group = isTotal ? column : groupAt(column, level + 1);
      const isInGroup = (other: Line | undefined): boolean => groupAt(other, level + 1) === group;
      if (!group || (isTotal ? level > 0 && !column.isOpen : isInGroup(columns[place - 1]))) return [];
      const isLast = isTotal || !group.isOpen;
      const sorts = isLast && !hasValueRow;
      return (
        <th
          key={`${group.index} ${isTotal}`}
          scope="col"
          colSpan={(isLast ? 1 : columns.filter(isInGroup).length) * values.length}
          rowSpan={isLast ? depth - level : 1}
          aria-colindex={indexOf(place)}
          aria-sort={sorts ? orderOf(column, 0) : undefined}
          {...pickable({ columns: group })}
        >
          <div class={sorts ? 'pivot-over-figures' : 'pivot-over-groups'}>
            {!isTotal && toggle('columns', group)}
            {sorts && sorter(column, 0)}
            <Name text={isTotal ? 'Total' : writers.name('columns', group)} />
          </div>
        </th>
      );
    });
  }

  const valueHeaders = columns.flatMap((column, place) =>
    values.map((look, value) => (
      <th
        key={`${column.index} ${value}`}
        scope="col"
        aria-colindex={indexOf(place, value)}
        aria-sort={orderOf(column, value)}
        tabIndex={-1}
      >
        <div class="pivot-over-figures">
          {sorter(column, value)}
          <Name text={look.label} />
        </div>
      </th>
    )),
  );
  const headerRows = [
    ...Array.from({ length: depth }, (_, level) => headersAt(level)),
    ...(hasValueRow ? [valueHeaders] : []),
  ];

  const rowOf = (row: Line): VNode => (
    <tr key={row.index} data-total={row.isOpen !== undefined || undefined}>
      <th scope="row" aria-colindex={1} {...pickable({ rows: row })}>
        <div
          style={{ '--depth': Math.max(0, row.names.length - 1) }}
          data-leaf={(row.names.length > 1 && row.isOpen === undefined) || undefined}
        >
          {toggle('rows', row)}
          <Name text={writers.name('rows', row)} />
        </div>
      </th>
      {columns.flatMap((column, place) =>
        values.map((_, value) => {
          const figure = figureAt(row.index, column.index, value);
          const hasRows = pivot.cells[row.index]?.[column.index] !== undefined;
          return (
            <td
              key={`${column.index} ${value}`}
              aria-colindex={indexOf(place, value)}
              data-total={column.isOpen || undefined}
              title={cellText(figure) || undefined}
              style={{ '--shade': shadeOf?.(row, column, value) }}
              {...(hasRows ? pickable({ rows: row, columns: column }) : { tabIndex: -1 })}
            >
              {figure === null ? hasRows && '–' : writers.figure(value, figure)}
            </td>
          );
        }),
      )}
    </tr>
  );

  return (
    <div class="scroller pivot-grid" data-stale={isStale || undefined} {...keys}>
      <table role="grid" aria-label={label} aria-busy={isStale}>
        <thead style={{ '--fixed-width': `${fixed.width}px` }}>
          {headerRows.map((headers, level) => (
            <tr key={level}>
              {level === 0 && (
                <th
                  key="corner"
                  ref={corner}
                  class="pivot-corner"
                  scope="col"
                  rowSpan={headerRows.length}
                  aria-colindex={1}
                  tabIndex={-1}
                >
                  <div>
                    <Name text={pivot.looks.rows.map((look) => look.label).join(' › ') || 'All rows'} />
                  </div>
                </th>
              )}
              {headers}
            </tr>
          ))}
        </thead>
        <tbody>{rows.slice(0, -1).map(rowOf)}</tbody>
        <tfoot>{rows.slice(-1).map(rowOf)}</tfoot>
      </table>
    </div>
  );
}

function Name({ text }: { text: string }): VNode {
  return <bdi title={text}>{text}</bdi>;
}

/** The group around a line, or the line itself, that is so many fields deep. */
function groupAt(line: Line | undefined, depth: number): Line | undefined {
  if (!line || line.names.length < depth) return undefined;
  return line.names.length === depth ? line : groupAt(line.parent, depth);
}
