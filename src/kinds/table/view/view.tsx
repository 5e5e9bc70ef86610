// A table's view. It joins the person's choices, the rows that answer them and the selection, and lays out the rest.
// It is a pivot's view too, since a table can be shown as a pivot, and a pivot's cell opens as rows.
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { joined } from '../../../data/narrowing.ts';
import { Empty, Problem, Title } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useAmong, useMembership } from '../../../ui/linking.ts';
import { useHandover } from '../../../ui/use-handover.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { firstLayout, type PivotChoosing, usePivotChoices } from '../../pivot/view/choices.ts';
import { describePivot, type PivotFigures, pivotExport, usePivotFigures } from '../../pivot/view/figures.ts';
import { PivotButtons, PivotPane } from '../../pivot/view/pane.tsx';
import type { PageRow, TableViewData } from '../types.ts';
import { type Choosing, groupFilter, nextSort, useChoices, valueLabel } from './choices.ts';
import { type Column, columnsOf, columnWithId, titleOf } from './columns.ts';
import { Facts } from './facts.tsx';
import { useMarked, useOwnChips, useSelectedAmong } from './linking.ts';
import { describeQuery, narrowingOf, type ViewQuery } from './query.ts';
import { extentOf, type Rows, TableData, useRows } from './rows.ts';
import { type RowPicks, useRowPicks } from './selection.ts';
import './styles.css';
import './exploring.css';
import { count, withSeparators } from '../../../base/text.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import { CellDetail, isRounded, useCellLinks } from './cells.tsx';
import { useExport } from './export.tsx';
import { figuresOf, groupColumns } from './figures.ts';
import { type ActiveCell, Grid, type GridHandle } from './grid.tsx';
import { ColumnList, ColumnPanel, FigureList, Panel } from './panels.tsx';
import { Chips, FilterBox, GoToRow, Toolbar } from './toolbar.tsx';

/** In a shorter table, any row is a moment's scrolling away. */
const GO_TO_FROM = 25;
/** Its rows came with the view, so it fetches nothing. */
const NO_QUERY: ViewQuery = {};
const SAVED_NOTE = 'The rows stay in a database, so this saved page has only the first, as they were then.';
const LIVE_NOTE = 'Rows are current: they come from the database as you look, and may change.';

/** It stays on its data until a refresh's rows are here, so that rows and selection change in one step. */
export function TableView(given: ViewProps<TableViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const [data, setData] = useState(() => new TableData(given));
  const { view, link } = data;
  const columns = useMemo(() => columnsOf(view, locale), [view, locale]);
  const member = useMembership(given.link)?.member;
  const others = useAmong(member);
  const pivoting = usePivotChoices(link, view, columns);
  const opened = pivoting.isOpened && pivoting.filters;
  const outer = useMemo(() => joined([others.among, opened ? { filters: opened } : {}]), [others.among, opened]);
  const choosing = useChoices(link, columns, outer);
  const among = useMemo(() => narrowingOf(choosing.query, view), [choosing.query, view]);
  const pivot = usePivotFigures(data, pivoting, among);
  const showsPivot = pivoting.spec !== undefined && !pivoting.isOpened;
  const rows = useRows(data, showsPivot ? NO_QUERY : choosing.query);
  const extent = extentOf(rows.shown, data);
  const selection = useRowPicks(data, rows.shown);
  useHandover(given, link, async (props) => {
    const next = new TableData(props);
    const query = choosing.queryFor(columnsOf(next.view, locale));
    if (!showsPivot) await next.openAt(query, [...rows.inView(), ...rows.shown.anchor]);
    await selection.carryTo(next, () => setData(next));
  });

  const isMarked = useMarked(member, among, showsPivot ? pivot : { ...rows, isStale: rows.stale });
  useOwnChips(member, choosing, pivoting);
  const unselected = useSelectedAmong(others, selection.picks, data, rows);

  useEffect(() => {
    if (!showsPivot) link.tell(describeQuery(rows.shown.query, extent, view, link.address));
    else link.tell(pivot.shown && describePivot(pivot.shown, pivoting, data));
  }, [link, rows.shown, extent, showsPivot, pivot.shown, pivoting.picked]);
  // Groups of rows mean nothing under a pivot, and selected rows would reach an action unseen.
  useLayoutEffect(() => {
    if (!showsPivot) return;
    if (choosing.choices.grouping) choosing.change({ grouping: undefined });
    if (selection.picks.shown.size > 0 || selection.picks.waiting) selection.picks.clear();
  });
  return (
    <section class="stack">
      <Title text={view.title} />
      {view.facts && <Facts facts={view.facts} headers={view.headers} />}
      {choosing.drawn.length > 0 ? (
        <Table {...{ data, columns, choosing, rows, selection, pivoting, pivot, showsPivot, isMarked, unselected }} />
      ) : (
        <Empty>This table has no columns.</Empty>
      )}
    </section>
  );
}

interface TableProps {
  data: TableData;
  columns: Column[];
  choosing: Choosing;
  rows: Rows;
  selection: RowPicks;
  pivoting: PivotChoosing;
  pivot: PivotFigures;
  showsPivot: boolean;
  /** Its dashboard fades it, and says that it waits or why it cannot be filtered. */
  isMarked: boolean;
  /** How many rows the other parts' filters have taken out of the selection. */
  unselected: number;
}

/** What a panel is about: one column, or else which columns or which figures are drawn. */
type PanelSubject = Column | 'Columns' | 'Figures';

/** The grid, with all that is around it and over it. */
function Table(props: TableProps): VNode {
  const { data, columns, choosing, rows, selection, pivoting, pivot, showsPivot, isMarked, unselected } = props;
  const { view, link, source } = data;
  const { choices, change, drawn, problem } = choosing;
  const { shown, figures } = rows;
  // A refresh that empties the table must not take away the box that the person is typing in.
  const hasHadRows = useRef(false);
  hasHadRows.current ||= view.total > 0;
  const offered = useMemo(() => columns.filter(({ hidden }) => !hidden), [columns]);
  const isDrawn = useMemo(() => new Set(drawn), [drawn]);
  const groupedBy = columnWithId(columns, choices.grouping?.column);
  const groups = useMemo(() => groupColumns(shown.query, columns), [shown, columns]);

  // A file has what is asked for this moment, even if its rows are not drawn yet.
  const { query: asked } = choosing.askedNow();
  const omit = columns.filter((column) => !isDrawn.has(column)).map(({ index }) => index);
  const exported = showsPivot
    ? pivotExport(pivot, pivoting)
    : { source, request: asked && { ...asked, omit: asked.groupBy ? [] : omit } };
  const csv = useExport(exported.source, exported.request, view.title || (showsPivot ? 'pivot' : undefined));

  const status = [
    showsPivot
      ? pivot.shown && `From ${count(pivot.shown.pivot.matched, 'row')}`
      : extentOf(shown, data).replace(/^m/, 'M'),
    !showsPivot && shown.pending && !figures.error && (shown.uncounted ? 'counting…' : 'totalling…'),
    unselected > 0 && `${withSeparators(unselected)} left the selection, hidden by the filters`,
    !showsPivot && drawn.length < offered.length && `${count(offered.length - drawn.length, 'column')} hidden`,
  ];
  const links = useCellLinks(source);
  const layers = useRef<HTMLDivElement>(null);
  const grid = useRef<GridHandle>(null);
  const [active, setActive] = useState<ActiveCell>();
  const [panel, setPanel] = useState<{ subject: PanelSubject; left: number; top: number; opener?: HTMLElement }>();
  const subject = panel && currentSubject(panel.subject);
  /** A refresh gives new columns, and closes a panel that is about what has gone. */
  function currentSubject(opened: PanelSubject): PanelSubject | undefined {
    if (opened === 'Figures' && !groupedBy) return undefined;
    return typeof opened === 'string' ? opened : columnWithId(columns, opened.id);
  }
  // It stays where it opened, though the chips for what is picked in it push the grid down.
  function togglePanel(wanted: PanelSubject, left: number, opener?: HTMLElement): void {
    const frame = layers.current as HTMLElement;
    const header = (frame.querySelector('.table-headers') as Element).getBoundingClientRect();
    const top = header.bottom - frame.getBoundingClientRect().top;
    setPanel(subject === wanted ? undefined : { subject: wanted, left, top, opener });
  }
  function closePanel(refocus: boolean): void {
    setPanel(undefined);
    if (refocus) (panel?.opener ?? grid.current)?.focus();
  }

  function sortBy({ id, name }: Column, adds: boolean): void {
    const { grouping, sortKeys = [] } = choices;
    if (!groups) change({ sortKeys: nextSort(sortKeys, id, adds) });
    else if (grouping) {
      // A key that is added comes after the order that groups have by themselves, since the headers show that too.
      const drawnKeys = shown.query.sort?.map((key) => ({ ...key, column: (groups[key.column] as Column).name }));
      const before = grouping.sortKeys?.length ? grouping.sortKeys : (adds && drawnKeys) || [];
      change({ grouping: { ...grouping, sortKeys: nextSort(before, name, adds) } });
    }
  }

  function openGroup(row: PageRow): void {
    const { grouping } = choices;
    const [by] = shown.query.groupBy ?? [];
    // The groups that are drawn may be those of an earlier choice.
    if (!grouping || !by || by.column !== groupedBy?.index) return;
    const opened = { label: valueLabel(row, groups?.[0] as Column), filters: [groupFilter(row, by.unit)] };
    change({ grouping: { ...grouping, opened } });
  }

  function togglePivot(): void {
    const by = groupedBy && { column: groupedBy, unit: choices.grouping?.unit };
    if (pivoting.spec) pivoting.reset();
    else pivoting.set({ layout: firstLayout(view, drawn, by, choices.figures), isArranging: true });
  }

  const ownNotes = showsPivot
    ? [...pivoting.notes, ...(pivot.shown?.arranged.notes ?? [])]
    : [...shown.notes, ...zoneNotes(groups ?? drawn)];
  const notes = new Set([...choosing.notes, ...ownNotes]);
  if (view.live) notes.add(view.live === 'saved' ? SAVED_NOTE : LIVE_NOTE);
  const errors = new Set([selection.picks.error, links.error].filter((error) => error && error !== rows.error));
  return (
    <>
      {hasHadRows.current && (
        <Toolbar
          choosing={choosing}
          showsGroups={Boolean(groups)}
          csv={csv}
          onColumns={() => togglePanel('Columns', innerWidth)}
          pivotButtons={showsPivot && <PivotButtons choosing={pivoting} />}
          isPivoted={pivoting.spec !== undefined}
          onPivot={view.pivot ? undefined : togglePivot}
        />
      )}
      <div ref={layers} class="layers">
        <div class="stack">
          <Chips
            columns={columns}
            choices={choices}
            hasBox={(column) => !groups && !showsPivot && isDrawn.has(column)}
            onChange={(next) => {
              change(next);
              if (!(document.activeElement instanceof HTMLSelectElement)) grid.current?.focus();
            }}
            onFigures={(opener) => togglePanel('Figures', 0, opener)}
          />
          {problem && <Problem message={problem} />}
          {pivoting.spec && (
            <PivotPane
              label={view.title || 'Pivot'}
              columns={columns}
              choosing={pivoting}
              figures={pivot}
              isGiven={view.pivot !== undefined}
              isMarked={isMarked}
            />
          )}
          {!showsPivot && (
            <Grid
              handle={grid}
              label={view.title || 'Table'}
              columns={groups ?? drawn}
              widths={link.state('widths', {})}
              rows={rows}
              stale={Boolean(problem) || (rows.stale && !isMarked)}
              selection={groups ? undefined : selection}
              filter={
                choices.typed.filters && !groups
                  ? (column) => <FilterBox column={column} choosing={choosing} />
                  : undefined
              }
              onSort={sortBy}
              onMenu={groups || view.total === 0 ? undefined : togglePanel}
              onOpen={openGroup}
              onLink={links.open}
              onActive={setActive}
            />
          )}
        </div>
        {panel && subject && !showsPivot && (
          <Panel
            key={typeof panel.subject === 'string' ? panel.subject : panel.subject.id}
            title={typeof subject === 'string' ? subject : titleOf(subject)}
            left={panel.left}
            top={panel.top}
            onClose={closePanel}
          >
            {subject === 'Columns' && (
              <ColumnList columns={offered} drawn={drawn} onChange={(hidden) => change({ hidden })} />
            )}
            {subject === 'Figures' && groupedBy && (
              <FigureList
                columns={drawn}
                figures={figuresOf(choices.figures, groupedBy, drawn)}
                onChange={(chosen) => change({ figures: chosen })}
              />
            )}
            {typeof subject !== 'string' && (
              <ColumnPanel column={subject} source={source} choosing={choosing} onDone={() => closePanel(true)} />
            )}
          </Panel>
        )}
      </div>
      <div class="table-status">
        <StatusLine picks={selection.picks} text={status.filter(Boolean).join(' · ')} />
        {!showsPivot && (shown.total ?? 0) >= GO_TO_FROM && !shown.uncounted && (
          <GoToRow total={shown.total ?? 0} onGo={(row) => grid.current?.goTo(row)} />
        )}
      </div>
      {notes.size > 0 && <p class="hint">{[...notes].join(' ')}</p>}
      {active && !groups && !showsPivot && (active.clipped || isRounded(active.row, active.column)) && (
        <CellDetail row={active.row} column={active.column} source={source} />
      )}
      {rows.error && !isMarked && !showsPivot && <Problem message={rows.error} retry={rows.retry} />}
      {figures.error && !rows.error && !showsPivot && (
        <Problem
          message={`The rows could not be ${shown.uncounted ? 'counted' : 'totalled'}. ${figures.error}`}
          retry={figures.retry}
        />
      )}
      {[...errors].map((error) => (
        <Problem key={error} message={error as string} />
      ))}
      {csv.report}
    </>
  );
}

/** A format leaves out the offset that says whose clock a time is by. */
function zoneNotes(columns: Column[]): string[] {
  return columns.flatMap(({ type, zone, format }) =>
    type === 'datetime' && zone && format ? `Times are in ${zone}.` : [],
  );
}
