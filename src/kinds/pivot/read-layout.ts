// Checks a pivot's specification, whether an author wrote it or the view asks for it. Names are checked later, against
// the table.
import { type Fields, Intake } from '../../base/intake.ts';
import { count, oneLine } from '../../base/text.ts';
import { formatKind, readFormat } from '../../data/format.ts';
import { TIME_UNITS } from '../../data/query.ts';
import { FIGURE_KEYS, readFigure } from '../../data/read-figure.ts';
import {
  addsUp,
  type GroupName,
  type Layout,
  layoutOf,
  MAX_FIELDS,
  MAX_VALUES,
  type PivotField,
  type PivotSort,
  type PivotSpec,
  type PivotValue,
  SHARES_OF,
} from './types.ts';

export const PIVOT_KEYS: readonly (keyof PivotSpec)[] = [
  'rows',
  'columns',
  'values',
  'title',
  'shading',
  'shares',
  'sort',
];

export function readSpec(fields: Fields, intake: Intake): PivotSpec {
  const readAxis = (value: unknown): PivotField[] =>
    intake.boundedList(value, MAX_FIELDS, 'field', (item) => readField(item, intake));
  const spec = {
    ...intake.optional(fields, 'rows', readAxis),
    ...intake.optional(fields, 'columns', readAxis),
    ...intake.optional(fields, 'values', (value) =>
      intake.boundedList(value, MAX_VALUES, 'value', (item) => readValue(item, intake)),
    ),
  };
  const layout = layoutOf(spec);
  refuseRepeats(layout, intake);
  return {
    ...spec,
    ...intake.optional(fields, 'title', intake.string),
    ...intake.optional(fields, 'shading', intake.boolean),
    ...intake.optional(fields, 'shares', (value) => {
      if (!layout.values.some(addsUp)) intake.fail('only a sum or a count has shares, and values has neither');
      return intake.oneOf(SHARES_OF)(value);
    }),
    ...intake.optional(fields, 'sort', (value) => readSort(value, layout, intake)),
  };
}

/** The layout in a view's request. */
export function readAskedLayout(value: unknown): Layout {
  const intake = new Intake('pivot');
  return layoutOf(intake.object(value, (fields) => readSpec(fields, intake)));
}

function readField(item: unknown, intake: Intake): PivotField {
  if (typeof item !== 'object') return intake.label(item);
  return intake.objectWith(item, ['column', 'unit', 'step'], (fields) => {
    if (fields.unit != null && fields.step != null) intake.fail('a field takes a unit or a step, and not both');
    return {
      column: intake.required(fields, 'column', intake.label),
      ...intake.optional(fields, 'unit', intake.oneOf(TIME_UNITS)),
      ...intake.optional(fields, 'step', (value) =>
        Number.isFinite(value) && (value as number) > 0
          ? (value as number)
          : intake.expected('a number above 0', value),
      ),
    };
  });
}

function readValue(item: unknown, intake: Intake): PivotValue {
  if (typeof item === 'string') intake.expected(`a figure such as { op: 'sum', column: 'total' }`, item);
  return intake.objectWith(item, [...FIGURE_KEYS, 'label', 'format'], (fields) => ({
    ...readFigure(fields, intake),
    ...intake.optional(fields, 'label', intake.label),
    ...intake.optional(fields, 'format', (value) => {
      const format = readFormat(value, intake);
      return formatKind(format) === 'date' ? intake.fail('a value takes the options of Intl.NumberFormat') : format;
    }),
  }));
}

function refuseRepeats({ rows, columns }: Layout, intake: Intake): void {
  const seen = new Set<string>();
  for (const { column, unit, step } of [...rows, ...columns]) {
    const name = JSON.stringify([column, unit, step]);
    if (seen.has(name)) intake.fail(`the field "${oneLine(column, 60)}" comes twice`);
    seen.add(name);
  }
}

function readSort(value: unknown, { columns, values }: Layout, intake: Intake): PivotSort {
  const readName = (name: unknown): GroupName =>
    typeof name === 'object' && name !== null
      ? intake.expected('a value that heads a column', name)
      : (intake.json(name) as GroupName);
  return intake.objectWith(value, ['column', 'value', 'descending'], (fields) => ({
    ...intake.optional(fields, 'column', (given) => {
      const names = intake.list(given, readName);
      if (names.length <= columns.length) return names;
      return intake.fail(`it has ${count(names.length, 'value')}, but columns has ${count(columns.length, 'field')}`);
    }),
    ...intake.optional(fields, 'value', (index) => intake.integer(index, 0, values.length - 1)),
    ...intake.optional(fields, 'descending', intake.boolean),
  }));
}
