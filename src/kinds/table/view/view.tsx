import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count, withSeparators } from '../../../base/text.ts';
import type { Sort } from '../../../data/query.ts';
import { DOWNLOAD_ICON, Empty, IconButton, Problem, Title } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { SearchBox } from '../../../ui/search-box.tsx';
import { useSettled } from '../../../ui/use-async.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { CellDetail } from './cell-detail.tsx';
import { type Column, columnsOf } from './columns.ts';
import { filtersFrom } from './filter-text.ts';
import { Grid } from './grid.tsx';
import type { Cell } from './grid-keys.ts';
import { sourceOf } from './page-source.ts';
import { useExport } from './use-export.tsx';
import { useRowPicks } from './use-row-picks.ts';
import { useRows } from './use-rows.ts';
import type { ViewQuery } from './view-query.ts';
import './styles.css';

const TYPING_REST_MS = 200;
const FILTER_ICON = 'M2.5 4h11M4.5 8h7M6.5 12h3';

export function TableView(props: ViewProps<TableViewData>): VNode {
  return (
    <section class="stack">
      <Title text={props.view.title} />
      {props.view.headers.length > 0 ? <Table {...props} /> : <Empty>This table has no columns.</Empty>}
    </section>
  );
}

function Table({ view, link }: ViewProps<TableViewData>): VNode {
  const { locale, offers } = useHost();
  const columns = useMemo(() => columnsOf(view, locale), [view, locale]);
  const source = useMemo(() => sourceOf(view, link), [view, link]);
  const [sort, setSort] = useState<Sort>();
  const [typed, setTyped] = useState<{ search: string; filters?: Record<number, string> }>({ search: '' });
  const settled = useSettled(typed, TYPING_REST_MS);
  const asked = JSON.stringify(toQuery(sort, settled.search, settled.filters, columns));
  const query: ViewQuery = useMemo(() => JSON.parse(asked), [asked]);
  const rows = useRows(view, source, query);
  const { shown } = rows;
  const { picks, pick, error } = useRowPicks(view, link, source, shown);
  const csv = useExport(source, shown.query, view.title);
  const [active, setActive] = useState<Cell & { clipped: boolean }>();

  const filter = ({ index, header, numeric, temporal }: Column): VNode => (
    <input
      class="input"
      aria-label={`Filter ${header}`}
      placeholder={numeric ? '>0, 1..5' : temporal ? '>=2024-03' : 'Contains'}
      maxLength={500}
      value={typed.filters?.[index] ?? ''}
      onInput={(event) => setTyped({ ...typed, filters: { ...typed.filters, [index]: event.currentTarget.value } })}
    />
  );
  const [activeRow, activeColumn] = active ? [shown.at(active.row), columns[active.column]] : [];
  const cell = activeColumn && activeRow?.cells[activeColumn.index];
  const rounded = typeof cell === 'number' && Number(cell.toFixed(4)) !== cell;
  const total = shown.total ?? 0;

  return (
    <>
      {view.total > 0 && (
        <div class="toolbar">
          <SearchBox
            label="Search the table"
            value={typed.search}
            onChange={(search) => setTyped({ ...typed, search })}
          />
          <IconButton
            label={typed.filters ? 'Remove filters' : 'Filter columns'}
            path={FILTER_ICON}
            onClick={() => setTyped({ search: typed.search, ...(!typed.filters && { filters: {} }) })}
          />
          <IconButton
            label={offers.download ? 'Download CSV' : 'Copy as CSV'}
            path={DOWNLOAD_ICON}
            unavailable={csv.busy}
            onClick={csv.start}
          />
        </div>
      )}
      <Grid
        label={view.title || 'Table'}
        columns={columns}
        rows={rows}
        picks={picks}
        filter={typed.filters && filter}
        onSort={(column) =>
          setSort(
            sort?.column !== column
              ? { column, descending: false }
              : sort.descending
                ? undefined
                : { column, descending: true },
          )
        }
        onPick={pick}
        onActive={(next, clipped) => setActive({ ...next, clipped })}
      />
      <StatusLine
        picks={picks}
        text={total === view.total ? count(total, 'row') : `${withSeparators(total)} of ${count(view.total, 'row')}`}
      />
      {shown.notes.length > 0 && <p class="hint">{shown.notes.join(' ')}</p>}
      {activeRow && activeColumn && (active?.clipped || rounded) && (
        <CellDetail row={activeRow} column={activeColumn} source={source} />
      )}
      {rows.error && <Problem message={rows.error} retry={rows.retry} />}
      {error && error !== rows.error && <Problem message={error} />}
      {csv.report}
    </>
  );
}

function toQuery(
  sort: Sort | undefined,
  search: string,
  typed: Record<number, string> | undefined,
  columns: Column[],
): ViewQuery {
  const filters = Object.entries(typed ?? {}).flatMap(([column, text]) =>
    filtersFrom(text, Number(column), columns[Number(column)]?.numeric === true),
  );
  return { sort, search: search.trim() || undefined, filters: filters.length > 0 ? filters : undefined };
}
