// A pivot with all that is around it: what it shows, the controls that rearrange it, its pages, and what is picked in it.
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { withSeparators } from '../../../base/text.ts';
import { Icon, IconButton, Loading, PREVIOUS_ICON, Problem } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import type { Column } from '../../table/view/columns.ts';
import { Chip } from '../../table/view/toolbar.tsx';
import { groupNamed, type Line } from '../arrange.ts';
import { pivotText } from '../flat.ts';
import type { Axis, GroupedField } from '../types.ts';
import type { Picked, PivotChoosing, Spec } from './choices.ts';
import { Fields } from './fields.tsx';
import type { PivotFigures, ShownPivot } from './figures.ts';
import { PivotGrid, type Place } from './grid.tsx';
import { writersOf } from './writers.ts';
import './styles.css';

const NEXT_ICON = 'M6 3.5 10.5 8 6 12.5';
const COLLAPSE_ICON = 'M4.5 2.5 8 6l3.5-3.5M4.5 13.5 8 10l3.5 3.5M3 8h10';
const EXPAND_ICON = 'M4.5 5.5 8 2l3.5 3.5M4.5 10.5 8 14l3.5-3.5M3 8h10';
const PAGE_ROWS = 100;
const PAGE_FIGURES = 36;
const AXES = ['rows', 'columns'] as const;

/** For the table's toolbar. */
export function PivotButtons({ choosing: { spec, folds, isArranging, set } }: { choosing: PivotChoosing }): VNode {
  const isCollapsed = AXES.some((axis) => folds?.[axis]?.isCollapsed || folds?.[axis]?.except.length);
  const fold = { isCollapsed: !isCollapsed, except: [] };
  return (
    <>
      <button
        type="button"
        class="button pivot-arrange"
        aria-expanded={isArranging}
        onClick={() => set({ isArranging: !isArranging })}
      >
        Arrange
      </button>
      {AXES.some((axis) => spec?.[axis][1]) && (
        <IconButton
          label={isCollapsed ? 'Expand all' : 'Collapse all'}
          path={isCollapsed ? EXPAND_ICON : COLLAPSE_ICON}
          onClick={() => set({ folds: { rows: fold, columns: fold } })}
        />
      )}
    </>
  );
}

interface PaneProps {
  label: string;
  columns: Column[];
  choosing: PivotChoosing;
  figures: PivotFigures;
  /** It is the author's pivot, and not one that the person made of a table. */
  isGiven: boolean;
  /** A dashboard says that it waits, and why. */
  isMarked: boolean;
}

export function PivotPane({ label, columns, choosing, figures, isGiven, isMarked }: PaneProps): VNode {
  const { picked, isOpened, isArranging, isChanged, set } = choosing;
  const spec = choosing.spec as Spec;
  const { shown, isStale, error, retry } = figures;
  const pane = useRef<HTMLDivElement>(null);
  const back = useRef<HTMLButtonElement>(null);
  // What had the focus is hidden when the rows open or close.
  const wasOpened = useRef(isOpened);
  useLayoutEffect(() => {
    const target = isOpened ? back.current : pane.current?.querySelector<HTMLElement>('.pivot-grid [tabindex="0"]');
    const isLost = document.activeElement === document.body || pane.current?.contains(document.activeElement);
    if (wasOpened.current !== isOpened && isLost) target?.focus({ preventScroll: !isOpened });
    wasOpened.current = isOpened;
  }, [isOpened]);

  // A brush on another part marks this one as waiting, which must not cost a pass over every cell.
  const isFaded = isStale && !isMarked;
  const pages = useMemo(
    () => shown && <Pages label={label} shown={shown} choosing={choosing} isStale={isFaded} />,
    [label, shown, picked, isFaded],
  );
  return (
    <>
      {isOpened && (
        <div class="row">
          <button ref={back} type="button" class="button" onClick={() => set({ isOpened: false })}>
            <Icon path={PREVIOUS_ICON} />
            Back to the pivot
          </button>
          <Chip text={picked?.label ?? ''} onRemove={() => set({ picked: undefined })} />
        </div>
      )}
      <div ref={pane} class={isOpened ? 'pivot-hidden' : 'stack'}>
        {isArranging && (
          <Fields
            columns={columns}
            spec={spec}
            change={choosing.change}
            onReset={isGiven && isChanged ? choosing.reset : undefined}
          />
        )}
        {error !== undefined && !isMarked && <Problem message={error} retry={retry} />}
        {pages || (error === undefined && <Loading />)}
      </div>
    </>
  );
}

interface PagesProps {
  label: string;
  shown: ShownPivot;
  choosing: PivotChoosing;
  isStale: boolean;
}

function Pages({ label, shown: { pivot, arranged }, choosing, isStale }: PagesProps): VNode {
  const { picked, folds, change, set } = choosing;
  const { shading = false, sort } = choosing.spec as Spec;
  const { locale = navigator.language } = useHost();
  const writers = useMemo(() => writersOf(pivot, arranged.values, locale), [pivot, arranged, locale]);
  const order = JSON.stringify([pivot.layout, sort]);
  const rows = usePage(arranged.rows, PAGE_ROWS, 'rows', order);
  const width = Math.floor(PAGE_FIGURES / arranged.values.length);
  const columns = usePage(arranged.columns, width, 'columns', JSON.stringify(pivot.layout));

  function pickedAt(place: Place): Picked {
    const groupsOn = (axis: Axis): Picked[Axis] =>
      (place[axis]?.names ?? []).map((name, level) => ({ field: pivot.layout[axis][level] as GroupedField, name }));
    const labels = AXES.flatMap((axis) =>
      groupsOn(axis).map(
        ({ name }, level) => `${pivot.looks[axis][level]?.label}: ${writers.nameAt(axis, level, name)}`,
      ),
    );
    return { rows: groupsOn('rows'), columns: groupsOn('columns'), label: labels.join(', ') || 'All rows' };
  }
  const pickedOn = (axis: Axis): number =>
    groupNamed(
      pivot[axis],
      (picked?.[axis] ?? []).map(({ name }) => name),
    ) ?? -1;
  const pickedAxes = picked && { rows: pickedOn('rows'), columns: pickedOn('columns') };

  function toggle(axis: Axis, { names }: Line): void {
    const { isCollapsed = false, except = [] } = folds?.[axis] ?? {};
    const name = JSON.stringify(names);
    const others = except.filter((each) => each !== name);
    set({ folds: { ...folds, [axis]: { isCollapsed, except: except.includes(name) ? others : [...others, name] } } });
  }

  /** The largest come first, then the smallest, and then the rows are in their own order again. */
  function sortBy({ index, names }: Line, value: number): void {
    const isSorted = arranged.sortedBy === index && (sort?.value ?? 0) === value;
    change({ sort: isSorted && !sort?.descending ? undefined : { column: names, value, descending: !isSorted } });
  }

  return (
    <>
      <bdi class="hint pivot-caption">{pivotText(pivot, arranged.values)}</bdi>
      <PivotGrid
        key={`${rows.first} ${columns.first}`}
        label={label}
        pivot={pivot}
        arranged={arranged}
        rows={[...groupsAround(rows.lines[0]), ...rows.lines]}
        columns={columns.lines}
        writers={writers}
        shading={shading}
        sort={sort}
        picked={pickedAxes}
        isStale={isStale}
        onPick={(place) => {
          const isPicked = AXES.every((axis) => pickedAxes?.[axis] === (place[axis]?.index ?? 0));
          set({ picked: isPicked ? undefined : pickedAt(place), isOpened: false });
        }}
        onOpen={(place) => set({ picked: pickedAt(place), isOpened: true })}
        onToggle={toggle}
        onSort={sortBy}
      />
      {(picked || rows.pager || columns.pager) && (
        <div class="row">
          {rows.pager}
          {columns.pager}
          {picked && <Chip text={picked.label} onRemove={() => set({ picked: undefined })} />}
          {picked && (
            <button type="button" class="button" onClick={() => set({ isOpened: true })}>
              Show rows
            </button>
          )}
        </div>
      )}
    </>
  );
}

/** A page that starts inside a group repeats that group's row. */
function groupsAround(line: Line | undefined): Line[] {
  return line?.parent?.parent ? [...groupsAround(line.parent), line.parent] : [];
}

/** Some of an axis's lines and its total, with the buttons that turn the page. A new `order` starts at the first again. */
function usePage(
  all: Line[],
  size: number,
  axis: Axis,
  order: string,
): { lines: Line[]; first: number; pager: VNode | false } {
  const [turned, turn] = useState({ order, page: 0 });
  const length = all.length - 1;
  const lastPage = Math.max(0, Math.ceil(length / size) - 1);
  const page = turned.order === order ? Math.min(turned.page, lastPage) : 0;
  const [first, end] = [page * size, Math.min(length, (page + 1) * size)];
  const step = (label: string, path: string, to: number): VNode => (
    <IconButton
      label={`${label} ${axis}`}
      path={path}
      unavailable={to < 0 || to > lastPage}
      onClick={() => turn({ order, page: to })}
    />
  );
  const pager = lastPage > 0 && (
    <span class="hint pivot-pager">
      {step('Previous', PREVIOUS_ICON, page - 1)}
      <span role="status">
        {axis === 'rows' ? 'Rows' : 'Columns'} {withSeparators(first + 1)} to {withSeparators(end)} of{' '}
        {withSeparators(length)}
      </span>
      {step('Next', NEXT_ICON, page + 1)}
    </span>
  );
  return { lines: [...all.slice(first, end), ...all.slice(-1)], first, pager };
}
