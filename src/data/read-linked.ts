// Reads and answers what a linked part asks: its figures among the rows that the other parts leave, or a cube of them.
import type { Fields } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { readChoice, readColumn, readList, readObject } from './arguments.ts';
import type { ColumnInfo } from './column-info.ts';
import { type Cube, cubeOf, MAX_CUBE_CELLS, piecesOf } from './cube.ts';
import { isCount, termsOf } from './figures.ts';
import { binNotes, tellsOfRepeatedHour } from './messages.ts';
import type { Aggregate, Figure, GroupKey, GroupUnit, Query } from './query.ts';
import { readQuery } from './read-query.ts';
import type { AnswerRow, Asking, TableSource } from './table-source.ts';
import { UNITS } from './values/calendar.ts';

const MAX_STEP_KEYS = 4;
const STEP_KEY = '{"column":"delay","step":10}';

/** A checked `Narrowing`. */
export type Among = Pick<Query, 'search' | 'filters' | 'locale'>;

export function readAmong({ search, filters, locale }: Fields, columns: readonly ColumnInfo[]): Among {
  const { offset: _offset, limit: _limit, ...among } = readQuery({ search, filters, locale }, columns, 0);
  return among;
}

/** Reads the keys of the brushed chart, by which a cube is asked for. Unlike a question's, they may have a chart's units. */
export function readStepKeys(given: unknown, columns: readonly ColumnInfo[]): GroupKey[] {
  return readList('by', given, MAX_STEP_KEYS, `[${STEP_KEY}]`).map((item, index) => {
    const { column, unit, step } = readObject('An item of by', item, ['column', 'unit', 'step'], STEP_KEY);
    const place = readColumn(
      column,
      columns.map(({ name }) => name),
    );
    // Every column of dates has days, so this checks the column's type for any unit.
    const groupBy = [{ column: place, step, unit: unit == null ? unit : 'day', as: `step ${index}` }];
    const key = readQuery({ groupBy }, columns, 0).grouping?.keys[0] as GroupKey;
    return unit == null ? key : { ...key, unit: readChoice('unit', unit, Object.keys(UNITS) as GroupUnit[]) };
  });
}

/** The step that a row of groups is in, where its keys start at `from`. Text among dates or binned numbers is in none. */
export function stepOf({ cells, values = [] }: AnswerRow, by: readonly GroupKey[], from = 0): Json[] {
  return by.map(({ unit, step }, index) => {
    const [cell = null, value = null] = [cells[from + index], values[from + index]];
    if (unit || step) return value === null ? null : cell;
    return value ?? cell;
  });
}

/** Whether a figure has a cube. The earliest of some dates has none, since a cube holds only numbers. */
export function hasCube(figure: Figure<number>, columns: readonly ColumnInfo[]): boolean {
  const isOfNumbers = termsOf(figure).every(
    ({ op, column }) => isCount(op) || columns[column ?? -1]?.type === 'number',
  );
  return isOfNumbers && piecesOf(figure) !== undefined;
}

/**
 * A cube of figures that each `hasCube`, with its rows in the groups of the `own` keys. Each group comes with its first
 * row in the answer, which has the values of those keys first. Nothing if the cube would be too large, or would have a
 * number that JSON cannot hold exactly. `notes` are about all of its rows, so they may not hold for some of its steps.
 */
export async function askCube(
  source: TableSource,
  among: Among,
  { by, own = [], figures }: { by: GroupKey[]; own?: GroupKey[]; figures: Figure<number>[] },
  asking?: Asking,
): Promise<{ cube: Cube; groups: AnswerRow[]; notes: string[] } | undefined> {
  const terms = [{ op: 'count' as const }, ...figures.flatMap((figure) => piecesOf(figure) ?? [])];
  const aggregates = terms.map((term, index): Aggregate => ({ ...term, name: `piece ${index}` }));
  const grouping = { keys: [...own, ...by], aggregates, having: [] };
  const limit = Math.min(MAX_CUBE_CELLS, source.live?.maxRows ?? Infinity);
  const { rows, total, notes } = await source.query({ ...among, grouping, withValues: true, offset: 0, limit }, asking);
  const piecesIn = (row: AnswerRow): Json[] => row.cells.slice(grouping.keys.length);
  if (total > limit || rows.some((row) => piecesIn(row).some((piece) => typeof piece === 'string'))) return undefined;
  const indexes = new Map<string, number>(own.length === 0 ? [['[]', 0]] : []);
  const groups: AnswerRow[] = [];
  const cells = rows.map((row) => {
    const name = JSON.stringify(row.cells.slice(0, own.length));
    if (!indexes.has(name)) indexes.set(name, groups.push(row) - 1);
    const [count, ...pieces] = piecesIn(row) as (number | null)[];
    return { group: indexes.get(name) as number, step: stepOf(row, by, own.length), rows: count as number, pieces };
  });
  // How the brushed chart's steps are named says nothing of this part's figures.
  const remarksOn = (keys: GroupKey[]): string[] =>
    keys.flatMap((key) => binNotes(key, source.columns[key.column] as ColumnInfo));
  const foreign = remarksOn(by).filter((remark) => !remarksOn(own).includes(remark));
  const hasHours = own.some(({ unit }) => unit === 'hour');
  const isOwn = (note: string): boolean => !foreign.includes(note) && (hasHours || !tellsOfRepeatedHour(note));
  return { cube: cubeOf(figures, indexes.size, cells), groups, notes: notes.filter(isOwn) };
}

/** The places of the rows that a narrowing keeps, in a table that is held. */
export async function placesAmong(source: TableSource, narrowing: Fields, asking?: Asking): Promise<number[]> {
  const query = { ...readAmong(narrowing, source.columns), columns: [], offset: 0, limit: Infinity };
  return (await source.query(query, asking)).rows.map(({ id }) => id);
}
