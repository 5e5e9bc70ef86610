import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Empty, Title } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useHandover } from '../../../ui/use-handover.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { TableViewData } from '../types.ts';
import { columnsOf } from './columns.ts';
import { describeQuery } from './describe-query.ts';
import { editionOf, openedAt } from './edition.ts';
import { extentOf } from './extent.ts';
import { Facts } from './facts.tsx';
import { Table } from './table.tsx';
import { useChoices } from './use-choices.ts';
import { useFigures } from './use-figures.ts';
import { useRowPicks } from './use-row-picks.ts';
import { useRows } from './use-rows.ts';
import './styles.css';
import './exploring.css';

/** It holds what must outlast a refresh, even one that gives a table with no columns. */
export function TableView(given: ViewProps<TableViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const [edition, setEdition] = useState(() => editionOf(given));
  const { view, link } = edition;
  const columns = useMemo(() => columnsOf(view, locale), [view, locale]);
  const choosing = useChoices(view, columns);
  const rows = useRows(edition, choosing.query);
  const figuring = useFigures(rows.shown);
  const extent = extentOf(rows.shown, edition);
  const selection = useRowPicks(edition, rows.shown);
  useHandover(given, link, async (props) => {
    const query = choosing.queryFor(props.view, columnsOf(props.view, locale));
    const next = await openedAt(editionOf(props), query, [...rows.inView(), ...rows.shown.anchor]);
    await selection.carryTo(next, () => setEdition(next));
  });
  useEffect(() => link.tell(describeQuery(rows.shown.query, extent, view, link.address)), [link, rows.shown, extent]);
  return (
    <section class="stack">
      <Title text={view.title} />
      {view.facts && <Facts facts={view.facts} headers={view.headers} />}
      {columns.some(({ hidden }) => !hidden) ? (
        <Table
          edition={edition}
          columns={columns}
          choosing={choosing}
          rows={rows}
          figuring={figuring}
          selection={selection}
        />
      ) : (
        <Empty>This table has no columns.</Empty>
      )}
    </section>
  );
}
