import type { ComponentChildren, VNode } from 'preact';
import { isTemporal } from '../../../data/column-info.ts';
import type { TimeUnit } from '../../../data/query.ts';
import { CLOSE_ICON, Icon, IconButton, PREVIOUS_ICON } from '../../../ui/components.tsx';
import { type Choices, withPicked, withTyped } from './choices.ts';
import { type Column, columnWithId, titleOf } from './columns.ts';

const UNITS: TimeUnit[] = ['day', 'month', 'quarter', 'year'];
const ADD_ICON = 'M8 3.5v9M3.5 8h9';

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
