// The controls around the grid: the search and its buttons, the filter boxes, the chips, and Go to row.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { withSeparators } from '../../../base/text.ts';
import { isTemporal } from '../../../data/column-info.ts';
import type { TimeUnit } from '../../../data/query.ts';
import { CLOSE_ICON, DOWNLOAD_ICON, Icon, IconButton, PREVIOUS_ICON } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { SearchBox } from '../../../ui/search-box.tsx';
import { type Choices, type Choosing, withPicked, withTyped } from './choices.ts';
import { type Column, columnWithId, titleOf } from './columns.ts';

const FILTER_ICON = 'M2.5 4h11M4.5 8h7M6.5 12h3';
const COLUMNS_ICON = 'M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10';
const PIVOT_ICON = 'M2.5 2.5h11v11h-11zM2.5 6h11M6 2.5v11M8.5 11h2.5v-2.5';
const ADD_ICON = 'M8 3.5v9M3.5 8h9';

interface ToolbarProps {
  choosing: Choosing;
  /** Groups have no boxes for filters. */
  showsGroups: boolean;
  csv: { start(): void; unavailable: boolean };
  onColumns(): void;
  /** While a pivot is shown, its buttons take the place of those for the columns. */
  pivotButtons: VNode | false;
  isPivoted: boolean;
  /** Makes a pivot of the table, or closes that. An author's pivot has neither. */
  onPivot: (() => void) | undefined;
}

export function Toolbar({
  choosing: { choices, change },
  showsGroups,
  csv,
  onColumns,
  pivotButtons,
  isPivoted,
  onPivot,
}: ToolbarProps): VNode {
  const { offers } = useHost();
  const { search, filters } = choices.typed;
  return (
    <div class="toolbar">
      <SearchBox
        label="Search the table"
        value={search}
        onChange={(text) => change({ typed: { search: text, filters } })}
      />
      {pivotButtons || (
        <>
          <IconButton
            label={filters ? 'Remove filters' : 'Filter columns'}
            path={FILTER_ICON}
            unavailable={showsGroups && !filters}
            onClick={() => change(filters ? { typed: { search }, picked: {} } : { typed: { search, filters: {} } })}
          />
          <IconButton label="Choose columns" path={COLUMNS_ICON} opensPanel onClick={onColumns} />
        </>
      )}
      {onPivot && (
        <IconButton
          label={isPivoted ? 'Close the pivot' : 'Make a pivot'}
          path={isPivoted ? CLOSE_ICON : PIVOT_ICON}
          onClick={onPivot}
        />
      )}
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

const UNITS: TimeUnit[] = ['day', 'month', 'quarter', 'year'];

interface ChipsProps {
  columns: Column[];
  choices: Choices;
  /** Whether the box in which a column's filter was typed is in view. */
  hasBox(column: Column): boolean;
  onChange(change: Partial<Choices>): void;
  onFigures(opener: HTMLElement): void;
}

/** Everything that narrows or groups the rows and shows nowhere else, each with a way to undo it. */
export function Chips({ columns, choices, hasBox, onChange, onFigures }: ChipsProps): VNode | null {
  const { typed, picked, grouping } = choices;
  const chip = (text: string, change: Partial<Choices>, more?: ComponentChildren): VNode => (
    <Chip key={text} text={text} onRemove={() => onChange(change)}>
      {more}
    </Chip>
  );
  const pickedChips = columns.flatMap((column) => {
    const label = picked[column.id]?.label;
    return label === undefined ? [] : chip(`${titleOf(column)}: ${label}`, withPicked(choices, column));
  });
  const typedChips = columns.flatMap((column) => {
    const text = typed.filters?.[column.id];
    return text?.trim() && !hasBox(column) ? chip(`${titleOf(column)}: ${text}`, withTyped(choices, column, '')) : [];
  });
  const chips = [...pickedChips, ...typedChips];
  const groupedBy = columnWithId(columns, grouping?.column);
  if (!grouping || !groupedBy) return chips.length > 0 ? <div class="row">{chips}</div> : null;

  const { unit, opened } = grouping;
  const units = unit && isTemporal(groupedBy) && (
    <select
      aria-label="Group dates by"
      value={unit}
      onChange={({ currentTarget }) => onChange({ grouping: { ...grouping, unit: currentTarget.value as TimeUnit } })}
    >
      {UNITS.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
  const back = { grouping: { ...grouping, opened: undefined } };
  return (
    <div class="row">
      {opened && (
        <button type="button" class="button" onClick={() => onChange(back)}>
          <Icon path={PREVIOUS_ICON} />
          All groups
        </button>
      )}
      {opened
        ? chip(`${titleOf(groupedBy)}: ${opened.label}`, back)
        : chip(`Grouped by ${titleOf(groupedBy)}`, { grouping: undefined }, units)}
      {!opened && (
        <button
          type="button"
          class="button table-chip-button"
          aria-haspopup="dialog"
          onClick={({ currentTarget }) => onFigures(currentTarget)}
        >
          <Icon path={ADD_ICON} />
          Figures
        </button>
      )}
      {chips}
    </div>
  );
}

export function Chip({
  text,
  onRemove,
  children,
}: {
  text: string;
  onRemove(): void;
  children?: ComponentChildren;
}): VNode {
  return (
    <span class="table-chip">
      <bdi title={text}>{text}</bdi>
      {children}
      <IconButton label={`Remove ${text}`} path={CLOSE_ICON} onClick={onRemove} />
    </span>
  );
}

/** Rows count from 1, in the order in which they are shown. */
export function GoToRow({ total, onGo }: { total: number; onGo(index: number): void }): VNode {
  const [refused, setRefused] = useState(false);
  function go(typed: string): void {
    const row = /^\d+$|^\d{1,3}([\s,.'’]\d{2,3})*[\s,.'’]\d{3}$/.test(typed) ? Number(typed.replace(/\D/g, '')) : 0;
    setRefused(row < 1 || row > total);
    if (row >= 1 && row <= total) onGo(row - 1);
  }
  return (
    <span class="hint table-go">
      {refused && <span role="alert">Type a row from 1 to {withSeparators(total)}.</span>}
      <input
        class="input"
        inputMode="numeric"
        enterkeyhint="go"
        aria-label="Go to row"
        aria-invalid={refused}
        placeholder="Go to row"
        maxLength={20}
        onInput={() => setRefused(false)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && go(currentTarget.value.trim())}
      />
    </span>
  );
}
