import type { VNode } from 'preact';
import { isTemporal } from '../../../data/column-info.ts';
import { DOWNLOAD_ICON, IconButton } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { SearchBox } from '../../../ui/search-box.tsx';
import { withTyped } from './choices.ts';
import { type Column, titleOf } from './columns.ts';
import type { Choosing } from './use-choices.ts';

const FILTER_ICON = 'M2.5 4h11M4.5 8h7M6.5 12h3';
const COLUMNS_ICON = 'M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10';

interface ToolbarProps {
  choosing: Choosing;
  /** Groups have no boxes for filters. */
  showsGroups: boolean;
  csv: { start(): void; unavailable: boolean };
  onColumns(): void;
}

export function Toolbar({ choosing: { choices, change }, showsGroups, csv, onColumns }: ToolbarProps): VNode {
  const { offers } = useHost();
  const { search, filters } = choices.typed;
  return (
    <div class="toolbar">
      <SearchBox
        label="Search the table"
        value={search}
        onChange={(text) => change({ typed: { search: text, filters } })}
      />
      <IconButton
        label={filters ? 'Remove filters' : 'Filter columns'}
        path={FILTER_ICON}
        unavailable={showsGroups && !filters}
        onClick={() => change(filters ? { typed: { search }, picked: {} } : { typed: { search, filters: {} } })}
      />
      <IconButton label="Choose columns" path={COLUMNS_ICON} opensPanel onClick={onColumns} />
      <IconButton
        label={offers.download ? 'Download CSV' : 'Copy as CSV'}
        path={DOWNLOAD_ICON}
        unavailable={csv.unavailable}
        once
        onClick={csv.start}
      />
    </div>
  );
}

export function FilterBox({ column, choosing: { choices, change } }: { column: Column; choosing: Choosing }): VNode {
  return (
    <input
      class="input"
      aria-label={`Filter ${titleOf(column)}`}
      placeholder={column.type === 'number' ? '>0 <10' : isTemporal(column) ? '>=2024-03' : 'Contains'}
      maxLength={500}
      value={choices.typed.filters?.[column.id] ?? ''}
      onInput={({ currentTarget: { value } }) => change(withTyped(choices, column, value))}
    />
  );
}
