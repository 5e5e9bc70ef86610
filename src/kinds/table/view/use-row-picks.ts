import { useRef, useState } from 'preact/hooks';
import { messageOf, oneLine, rowLine } from '../../../base/text.ts';
import { MAX_SELECTED, type Picked, type Picks, useSelection } from '../../../ui/use-selection.tsx';
import type { PartLink } from '../../../ui/view-props.ts';
import type { PageRow, TablePage, TableViewData } from '../types.ts';
import { shownCell } from '../types.ts';
import type { Source } from './page-source.ts';
import type { RowSet } from './use-rows.ts';

const DESCRIBED_COLUMNS = 8;

export interface RowPicks {
  picks: Picks;
  pick(index: number, extend: boolean): void;
  error: string | undefined;
}

/** Actions get each selected row whole, as an object by header. */
export function useRowPicks(
  { headers, title }: TableViewData,
  link: PartLink,
  source: Source,
  shown: RowSet,
): RowPicks {
  const picks = useSelection(link, 'row', 'table', title, ` (${rowLine(headers.slice(0, DESCRIBED_COLUMNS), 30)})`);
  const anchor = useRef<{ shown: RowSet; index: number }>(undefined);
  const [error, setError] = useState<string>();

  function toPicked(row: PageRow): [number, Picked] {
    const { id, cells } = row;
    const described = cells.slice(0, DESCRIBED_COLUMNS).map((_, column) => shownCell(row, column));
    const record = new Map<string, PageRow['cells'][number]>();
    for (const [column, header] of headers.entries()) {
      record.set(record.has(header) ? `${header} (column ${column + 1})` : header, cells[column] ?? null);
    }
    return [id, { item: Object.fromEntries(record), line: oneLine(rowLine(described, 60), 200) }];
  }

  async function select(from: number, to: number): Promise<void> {
    const length = Math.min(MAX_SELECTED, Math.abs(to - from) + 1);
    const indexes = Array.from({ length }, (_, step) => from + Math.sign(to - from) * step);
    await shown.load(indexes);
    let rows = indexes.flatMap((index) => shown.at(index) ?? []);
    if (link.hasActions && rows.some(({ cut }) => cut))
      ({ rows } = await source<TablePage>({ ids: rows.map(({ id }) => id) }));
    picks.change(rows.map(toPicked));
  }

  function pick(index: number, extend: boolean): void {
    const from = extend && anchor.current?.shown === shown ? anchor.current.index : undefined;
    if (from === undefined) anchor.current = { shown, index };
    const id = shown.at(index)?.id;
    setError(undefined);
    if (!extend && id !== undefined && picks.has(id)) picks.change([[id, undefined]]);
    else if (picks.enabled) select(from ?? index, index).catch((failure: unknown) => setError(messageOf(failure)));
  }

  return { picks, pick, error };
}
