// The controls with which the person rearranges a pivot. All are buttons and menus, so none needs a drag.
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { isTemporal } from '../../../data/column-info.ts';
import { withColumns } from '../../../data/figures.ts';
import { TIME_UNITS, type TimeUnit } from '../../../data/query.ts';
import { IconButton, PREVIOUS_ICON } from '../../../ui/components.tsx';
import { FIGURE_NAMES } from '../../table/figure-names.ts';
import { type Column, columnNamed, titleOf } from '../../table/view/columns.ts';
import { allows, type ChosenFigure } from '../../table/view/figures.ts';
import { Chip } from '../../table/view/toolbar.tsx';
import { figureLabel, unitLabel } from '../labels.ts';
import { type Axis, addsUp, type GroupedField, MAX_FIELDS, MAX_VALUES, type PivotValue, SHARES_OF } from '../types.ts';
import { figureOf, type PivotChoosing, type Spec } from './choices.ts';

const MOVE_ICONS = {
  rows: 'M4 13.5V9a4 4 0 0 1 4-4h5M10.5 2.5 13 5l-2.5 2.5',
  columns: 'M13.5 4H9a4 4 0 0 0-4 4v5M2.5 10.5 5 13l2.5-2.5',
};
const OTHER = { rows: 'columns', columns: 'rows' } as const;
const OPERATORS = Object.keys(FIGURE_NAMES) as ChosenFigure['op'][];
/** A date that is added takes the first of these that is not in use. */
const LIKELY_UNITS: TimeUnit[] = ['month', 'year', 'quarter', 'weekday', 'day', 'week'];

interface FieldsProps {
  columns: Column[];
  spec: Spec;
  change: PivotChoosing['change'];
  /** Absent unless there is an author's pivot to go back to. */
  onReset: (() => void) | undefined;
}

export function Fields({ columns, spec, change, onReset }: FieldsProps): VNode {
  const offered = columns.filter(({ hidden }) => !hidden);
  const [chosenName, chooseName] = useState<string>();
  const [chosenOp, chooseOp] = useState<ChosenFigure['op']>('sum');
  const chooser = useRef<HTMLSelectElement>(null);
  const chosen = columnNamed(offered, chosenName) ?? (offered[0] as Column);
  const operators = OPERATORS.filter((op) => allows(chosen, op));
  const op = operators.includes(chosenOp) ? chosenOp : 'count';

  const isUsed = ({ column, unit, step }: GroupedField): boolean =>
    [...spec.rows, ...spec.columns].some((each) => each.column === column && each.unit === unit && each.step === step);
  const titleNamed = (name: string): string => {
    const column = columnNamed(columns, name);
    return column ? titleOf(column) : name;
  };
  const labelOf = (value: PivotValue): string => value.label ?? figureLabel(withColumns(value, titleNamed));
  /** The button that was pressed may be gone afterwards, so the focus goes to one that stays. */
  const rearrange = (next: Partial<Spec>): void => {
    change(next);
    chooser.current?.focus();
  };

  function fieldChip(axis: Axis, field: GroupedField, place: number): VNode {
    const [fields, other] = [spec[axis], OTHER[axis]];
    const column = columnNamed(columns, field.column) as Column;
    const title = titleOf(column);
    const regroup = (grouped: Omit<GroupedField, 'column'>): void => {
      const next = { column: field.column, ...grouped };
      if (!isUsed(next)) change({ [axis]: fields.with(place, next) });
    };
    const without = { [axis]: fields.toSpliced(place, 1) };
    return (
      <Chip key={`${place} ${field.column}`} text={title} onRemove={() => rearrange(without)}>
        {isTemporal(column) && (
          <select
            aria-label={`Group ${title} by`}
            value={field.unit ?? ''}
            onChange={({ currentTarget: { value } }) => regroup(value ? { unit: value as TimeUnit } : {})}
          >
            {[...TIME_UNITS.filter((unit) => column.type !== 'date' || !unit.startsWith('hour')), undefined].map(
              (unit) => (
                <option key={unit} value={unit ?? ''} disabled={unit !== field.unit && isUsed({ ...field, unit })}>
                  {unit ? unitLabel(unit) : 'value'}
                </option>
              ),
            )}
          </select>
        )}
        {column.type === 'number' && (
          <input
            class="input"
            type="number"
            min={0}
            step="any"
            aria-label={`Group ${title} in steps of`}
            placeholder="Step"
            defaultValue={String(field.step ?? '')}
            key={field.step}
            onChange={({ currentTarget: { valueAsNumber: step } }) => regroup(step > 0 ? { step } : {})}
          />
        )}
        {place > 0 && (
          <IconButton
            label={`Move ${title} outwards`}
            path={PREVIOUS_ICON}
            onClick={() => rearrange({ [axis]: movedUp(fields, place) })}
          />
        )}
        <IconButton
          label={`Move ${title} to ${other}`}
          path={MOVE_ICONS[axis]}
          unavailable={spec[other].length >= MAX_FIELDS}
          onClick={() => rearrange({ ...without, [other]: [...spec[other], field] })}
        />
      </Chip>
    );
  }

  const candidates = isTemporal(chosen) ? LIKELY_UNITS.map((unit) => ({ unit })) : [{}];
  const newField = candidates.map((each) => ({ column: chosen.askedAs, ...each })).find((each) => !isUsed(each));
  const newValue = figureOf(op, chosen);
  const hasValue = spec.values.some((value) => figureLabel(value) === figureLabel(newValue));
  const button = (text: string, next: Partial<Spec> | false | undefined): VNode => (
    <button type="button" class="button" aria-disabled={!next} onClick={() => next && change(next)}>
      {text}
    </button>
  );
  const adding = (axis: Axis): VNode =>
    button(`Add to ${axis}`, newField && spec[axis].length < MAX_FIELDS && { [axis]: [...spec[axis], newField] });
  return (
    <div class="stack pivot-fields">
      <Shelf name="Rows">{spec.rows.map((field, place) => fieldChip('rows', field, place))}</Shelf>
      <Shelf name="Columns">{spec.columns.map((field, place) => fieldChip('columns', field, place))}</Shelf>
      <Shelf name="Values">
        {spec.values.map((value, place) => (
          <Chip
            key={place}
            text={labelOf(value)}
            onRemove={() => rearrange({ values: spec.values.toSpliced(place, 1) })}
          >
            {place > 0 && (
              <IconButton
                label={`Move ${labelOf(value)} forwards`}
                path={PREVIOUS_ICON}
                onClick={() => rearrange({ values: movedUp(spec.values, place) })}
              />
            )}
          </Chip>
        ))}
      </Shelf>
      <div class="row">
        <select
          ref={chooser}
          class="input"
          aria-label="Column to add"
          value={chosen.askedAs}
          onChange={({ currentTarget }) => chooseName(currentTarget.value)}
        >
          {offered.map((column) => (
            <option key={column.id} value={column.askedAs}>
              {titleOf(column)}
            </option>
          ))}
        </select>
        {adding('rows')}
        {adding('columns')}
        <span class="row">
          <select
            class="input"
            aria-label="Figure to add"
            value={op}
            onChange={({ currentTarget }) => chooseOp(currentTarget.value as ChosenFigure['op'])}
          >
            {operators.map((each) => (
              <option key={each} value={each}>
                {FIGURE_NAMES[each]}
              </option>
            ))}
          </select>
          {button(
            'Add to values',
            !hasValue && spec.values.length < MAX_VALUES && { values: [...spec.values, newValue] },
          )}
        </span>
      </div>
      <div class="row">
        <select
          class="input"
          aria-label="Show sums and counts as"
          value={spec.shares ?? ''}
          disabled={!spec.values.some(addsUp)}
          onChange={({ currentTarget }) => change({ shares: SHARES_OF.find((each) => each === currentTarget.value) })}
        >
          <option value="">Figures</option>
          {SHARES_OF.map((whole) => (
            <option key={whole} value={whole}>
              Shares of {whole}
            </option>
          ))}
        </select>
        {button('Swap rows and columns', { rows: spec.columns, columns: spec.rows })}
        <label>
          <input type="checkbox" checked={spec.shading === true} onChange={() => change({ shading: !spec.shading })} />
          Shading
        </label>
        {onReset && (
          <button
            type="button"
            class="link"
            onClick={() => {
              onReset();
              chooser.current?.focus();
            }}
          >
            Reset
          </button>
        )}
      </div>
    </div>
  );
}

function Shelf({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <fieldset class="row" aria-label={name}>
      <span class="hint">{name}</span>
      {children}
    </fieldset>
  );
}

function movedUp<Item>(items: readonly Item[], place: number): Item[] {
  return items.toSpliced(place - 1, 2, items[place] as Item, items[place - 1] as Item);
}
