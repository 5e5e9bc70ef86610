// Works out a pivot's figures. Each level of subtotals is a query of its own on the table's rows, since the mean, the
// median or the distinct count of a group cannot be had from those of the groups in it.
import type { Json } from '../../base/json.ts';
import { clip, count, withSeparators } from '../../base/text.ts';
import { TextMap } from '../../base/text-map.ts';
import { type ColumnInfo, isTemporal } from '../../data/column-info.ts';
import type { Grouping, GroupKey, Query } from '../../data/query.ts';
import { readQuery } from '../../data/read-query.ts';
import type { Answer, AnswerRow, Asking, TableSource } from '../../data/table-source.ts';
import { readDate } from '../../data/values/dates.ts';
import { cellText } from '../../data/values/text.ts';
import { MAX_CELL_LENGTH } from '../table/types.ts';
import { fieldLook, valueLook } from './looks.ts';
import { withExactNames } from './names.ts';
import { type Group, type GroupName, type Layout, MAX_CELLS, MAX_WIDTH, type Pivot } from './types.ts';

const CHANGED = 'Rows came or went while this was worked out, so its totals may not fit its cells.';
const ADVICE = 'Take a field away, group dates or numbers more coarsely, or filter the rows.';

/** Throws, with the cause, if the layout does not suit the table's columns. */
function groupingOf({ rows, columns, values }: Layout, infos: readonly ColumnInfo[]): Grouping {
  const groupBy = [...rows, ...columns];
  const aggregate = values.map(({ op, column, per }, index) => ({ op, column, per, as: `values[${index}]` }));
  return readQuery({ groupBy, aggregate }, infos, 0).grouping as Grouping;
}

/** The pivot of the rows that `among` keeps. One that is too large is refused before its cells are asked for. */
export async function workOutPivot(
  source: TableSource,
  given: Layout,
  among: Partial<Query> = {},
  asking?: Asking,
): Promise<Pivot> {
  const layout = withExactNames(
    given,
    source.columns.map(({ name }) => name),
  );
  const { keys, aggregates } = groupingOf(layout, source.columns);
  const [rowKeys, columnKeys] = [keys.slice(0, layout.rows.length), keys.slice(layout.rows.length)];
  const [rows, columns] = [new Groups(rowKeys, source), new Groups(columnKeys, source)];
  const cells: Pivot['cells'] = [];
  const notes = new Set<string>();
  const matched = new Set<number>();

  /** Adds the cells that are so many fields deep on each axis, unless there are more than `room` of them. */
  async function addLevel(down: number, across: number, room: number, refusal: string): Promise<Answer> {
    const grouping = { keys: [...rowKeys.slice(0, down), ...columnKeys.slice(0, across)], aggregates, having: [] };
    const isOnAxis = down === 0 || across === 0;
    if (isOnAxis && (await plainlyExceeds(room, grouping.keys.at(-1), source, among, asking)))
      throw new RangeError(`${refusal} ${ADVICE}`);
    const limit = Math.max(1, Math.min(room, source.live?.maxRows ?? room));
    const answer = await source.query(
      { ...among, sort: undefined, grouping, withValues: true, offset: 0, limit },
      asking,
    );
    if (answer.total > room) throw new RangeError(`${refusal} ${ADVICE}`);
    if (answer.total > limit)
      throw new RangeError(`The pivot has more groups than its source's limit of ${count(limit, 'row')}. ${ADVICE}`);
    for (const row of answer.rows) {
      const index = rows.indexOf(row, 0, down);
      cells[index] ??= {};
      cells[index][columns.indexOf(row, down, across)] = row.cells.slice(down + across).map(shortened);
    }
    for (const note of answer.notes) notes.add(note);
    matched.add(answer.matched);
    return answer;
  }

  const tooWide = `The pivot would have more than the limit of ${withSeparators(MAX_WIDTH)} columns of figures.`;
  const tooLarge = `The pivot would have more than the limit of ${count(MAX_CELLS, 'cell')}.`;
  const total = await addLevel(0, 0, 1, tooLarge);
  for (let across = 1; across <= columnKeys.length; across++) {
    await addLevel(0, across, Math.floor(MAX_WIDTH / aggregates.length) - columns.list.length, tooWide);
  }
  const width = columns.list.length * aggregates.length;
  for (let down = 1; down <= rowKeys.length; down++) {
    await addLevel(down, 0, Math.floor(MAX_CELLS / width) - rows.list.length, tooLarge);
  }
  const known = rows.list.length + columns.list.length;
  for (let down = 1; down <= rowKeys.length; down++) {
    for (let across = 1; across <= columnKeys.length; across++) await addLevel(down, across, MAX_CELLS, tooLarge);
  }
  if (matched.size > 1 || rows.list.length + columns.list.length > known) notes.add(CHANGED);

  const filled = Array.from(rows.list, (_, row) => cells[row] ?? {});
  const figures = filled.flatMap((row) => Object.values(row));
  return {
    layout,
    looks: {
      rows: rowKeys.map((key) => fieldLook(key, source.columns)),
      columns: columnKeys.map((key) => fieldLook(key, source.columns)),
      values: aggregates.map((aggregate, index) =>
        valueLook(
          { ...aggregate, label: layout.values[index]?.label, format: layout.values[index]?.format },
          total.columns[index] as ColumnInfo,
          figures.map((cell) => cell[index] ?? null),
          source.columns,
        ),
      ),
    },
    rows: rows.list,
    columns: columns.list,
    cells: filled,
    matched: total.matched,
    notes: [...notes],
  };
}

/**
 * Whether a column of numbers or times has more than `room` values in just its first rows, as ids and timestamps do.
 * That takes a moment, where grouping millions of such values takes seconds.
 */
async function plainlyExceeds(
  room: number,
  key: GroupKey | undefined,
  source: TableSource,
  among: Partial<Query>,
  asking: Asking | undefined,
): Promise<boolean> {
  if (!key || key.unit || key.step || source.columns[key.column]?.type === 'text') return false;
  const query = { ...among, grouping: undefined, sort: undefined, columns: [key.column], offset: 0, limit: 0 };
  const first = (await source.numbers?.(query, asking))?.columns[0]?.subarray(0, 2 * MAX_CELLS);
  return new Set(first).size > room;
}

function shortened(cell: Json): GroupName {
  return cell === null || typeof cell === 'number' || typeof cell === 'boolean'
    ? cell
    : clip(cellText(cell), MAX_CELL_LENGTH);
}

/** The groups of one axis, which the answers of all levels share. */
class Groups {
  readonly list: Group[] = [[-1, null]];
  readonly #indexes = new TextMap<number>();
  readonly #keys: readonly GroupKey[];
  readonly #source: TableSource;

  constructor(keys: readonly GroupKey[], source: TableSource) {
    this.#keys = keys;
    this.#source = source;
  }

  /** The group that `depth` cells of an answer's row name, from the one at `start`. It is added if it is new. */
  indexOf(row: AnswerRow, start: number, depth: number): number {
    let index = 0;
    for (let level = 0; level < depth; level++) {
      const identity = `${index} ${JSON.stringify(this.#valueIn(row, start + level, this.#keys[level] as GroupKey))}`;
      const known = this.#indexes.get(identity);
      index = known ?? this.list.push([index, shortened(row.cells[start + level] ?? null)]) - 1;
      if (known === undefined) this.#indexes.set(identity, index);
    }
    return index;
  }

  /**
   * A group in memory is named as its own rows spell it, so one number or time may have two names in two answers, as
   * `3.10` and `3.1`. This is the same for both.
   */
  #valueIn({ cells, values }: AnswerRow, place: number, { column, unit }: GroupKey): Json {
    const value = values?.[place] ?? null;
    if (this.#source.live || unit || value === null) return cells[place] ?? null;
    const time = isTemporal(this.#source.columns[column] as ColumnInfo) && readDate(String(value));
    return time ? time.american - (time.offset ?? 0) : value;
  }
}
