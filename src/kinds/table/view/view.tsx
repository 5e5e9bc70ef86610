import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Empty, Title } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useHandover } from '../../../ui/use-handover.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { columnsOf } from './columns.ts';
import { describeQuery } from './describe-query.ts';
import { extentOf } from './extent.ts';
import { Facts } from './facts.tsx';
import { Table } from './table.tsx';
import { TableData } from './table-data.ts';
import { useChoices } from './use-choices.ts';
import { useRowPicks } from './use-row-picks.ts';
import { useRows } from './use-rows.ts';
import './styles.css';
import './exploring.css';

/** It stays on its data until a refresh's rows are here, so that rows and selection change in one step. */
export function TableView(given: ViewProps<TableViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const [data, setData] = useState(() => new TableData(given));
  const { view, link } = data;
  const columns = useMemo(() => columnsOf(view, locale), [view, locale]);
  const choosing = useChoices(link, columns);
  const rows = useRows(data, choosing.query);
  const extent = extentOf(rows.shown, data);
  const selection = useRowPicks(data, rows.shown);
  useHandover(given, link, async (props) => {
    const next = new TableData(props);
    await next.openAt(choosing.queryFor(columnsOf(next.view, locale)), [...rows.inView(), ...rows.shown.anchor]);
    await selection.carryTo(next, () => setData(next));
  });
  useEffect(() => link.tell(describeQuery(rows.shown.query, extent, view, link.address)), [link, rows.shown, extent]);
  return (
    <section class="stack">
      <Title text={view.title} />
      {view.facts && <Facts facts={view.facts} headers={view.headers} />}
      {choosing.drawn.length > 0 ? (
        <Table data={data} columns={columns} choosing={choosing} rows={rows} selection={selection} />
      ) : (
        <Empty>This table has no columns.</Empty>
      )}
    </section>
  );
}
