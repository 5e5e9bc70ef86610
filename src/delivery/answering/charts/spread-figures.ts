// Works out the bins of a histogram and the figures of a box plot by ordinary queries, so that the rows stay where they
// are, however many they are.
import type { Json, JsonObject } from '../../../base/json.ts';
import { count } from '../../../base/text.ts';
import { TextMap } from '../../../base/text-map.ts';
import { type ColumnInfo, isTemporal } from '../../../data/column-info.ts';
import { binNotes, quotedName } from '../../../data/messages.ts';
import type { Aggregate, Condition, GroupKey, Operand, Query } from '../../../data/query.ts';
import type { Answer, TableSource } from '../../../data/table-source.ts';
import { withoutNoise } from '../../../data/values/numbers.ts';
import { binningFor } from '../../../kinds/table/distribution.ts';
import type { Bin } from '../../../kinds/table/types.ts';
import { totalDoubts } from './totals.ts';

const MAX_BOXES = 120;
const MAX_BARS = 5_000;
/** A whisker reaches the last value within this many times the box's length, as Tukey's does. */
const REACH = 1.5;
/** With more outliers than this, those that lie close together are drawn as two. */
const MAX_DOTS = 1_000;

/** The rows of a table that pass a question's search and filters. */
export interface ChosenRows {
  source: TableSource;
  among: Query;
  signal: AbortSignal;
}

/** `cells` has the group's value in each of the columns that part the rows. */
interface Part {
  cells: JsonObject;
}

/** `notes` are those of the query, and `losses` say what the chart does not show. */
export interface Remarked {
  notes: string[];
  losses: string[];
}

export interface Bins extends Remarked {
  /** All of them, in order. */
  bins: Bin[];
  /** The width of bins that stand along an axis of numbers. Absent where they are named: for dates, single numbers and open ends. */
  step: number | undefined;
  /** Only those that have rows. */
  bars: (Part & { bin: Bin; rows: number })[];
}

export interface Box extends Part {
  rows: number;
  min: number;
  lower: number;
  q1: number;
  median: number;
  q3: number;
  upper: number;
  max: number;
  outliers: number;
  /** The values of the outliers that are drawn. */
  dots: number[];
}

/** Asks for figures of one column, for each group of the columns that part its rows. */
class Groups {
  readonly column: number;
  readonly #rows: ChosenRows;
  readonly #keys: GroupKey[];

  constructor(rows: ChosenRows, of: ColumnInfo, parts: ColumnInfo[]) {
    const indexOf = ({ name }: ColumnInfo): number => rows.source.columns.findIndex((each) => each.name === name);
    this.column = indexOf(of);
    this.#rows = rows;
    this.#keys = parts.map((part) => ({ column: indexOf(part), name: part.name }));
  }

  /** With `by`, each group is parted further by the column's own values. */
  ask(figures: Omit<Aggregate, 'name'>[], limit: number, where?: Condition, by?: Partial<GroupKey>): Promise<Answer> {
    const { source, among, signal } = this.#rows;
    const { search, locale, filters } = among;
    const keys = by ? [...this.#keys, { column: this.column, name: '$value', ...by }] : this.#keys;
    const aggregates = figures.map((figure, at) => ({ column: this.column, ...figure, name: `$${at}` }));
    const grouping = { keys, aggregates, having: [] };
    const most = Math.min(limit, source.live?.maxRows ?? Infinity);
    return source.query({ search, locale, filters, where, grouping, offset: 0, limit: most }, { signal });
  }

  /** Each row of an answer, as its group and the cells after that. */
  read({ rows }: Answer): (Part & { key: string; rest: Json[] })[] {
    const { length } = this.#keys;
    return rows.map(({ cells }) => ({
      cells: Object.fromEntries(this.#keys.map(({ name }, at) => [name, cells[at] ?? null])),
      key: JSON.stringify(cells.slice(0, length)),
      rest: cells.slice(length),
    }));
  }

  /** Holds for the rows of one group whose value passes the tests. */
  rowsOf({ cells }: Part, tests: Condition[]): Condition {
    const isIn = this.#keys.map(
      ({ column, name }): Condition => ({ column, op: 'exactly', values: [(cells[name] ?? '') as Operand] }),
    );
    return { and: [...isIn, ...tests] };
  }

  /** Throws if an answer has more groups than it gives. */
  requireWhole({ rows, total }: Answer, marks: string): void {
    if (total <= rows.length) return;
    const parts = this.#keys.map(quotedName).join(' and ') || 'The rows';
    throw new RangeError(
      `${parts} would make ${count(total, 'group')}, which is too many ${marks}. Filter them, or choose a column with fewer values.`,
    );
  }
}

function leftOutNotes(of: ColumnInfo, rows: number): string[] {
  return rows > 0
    ? [`The chart leaves out ${count(rows, 'row')} with no ${isTemporal(of) ? 'date' : 'number'} in ${quotedName(of)}.`]
    : [];
}

/** A total among the rows would be drawn as one more value. It is looked for by its name in the first column of text. */
export async function totalsAmong(rows: ChosenRows, of: ColumnInfo): Promise<string[]> {
  const names = rows.source.columns.find(({ type, blank }) => type === 'text' && !blank);
  if (!names || of.type !== 'number') return [];
  const groups = new Groups(rows, of, [names]);
  const sums = groups.read(await groups.ask([{ op: 'sum' }], MAX_BARS));
  const records = sums.map(({ cells, rest: [sum = null] }) => ({ ...cells, [of.name]: sum }));
  return totalDoubts(records, [names], [of]);
}

export async function countBins(rows: ChosenRows, of: ColumnInfo, parts: ColumnInfo[]): Promise<Bins> {
  const groups = new Groups(rows, of, parts);
  const binning = await binningFor(rows.source, rows.among, groups.column, { signal: rows.signal });
  const { bins = [], tails = [], by = {} } = binning ?? {};
  const bars = new TextMap<Bins['bars'][number]>();
  const countInto = async (
    binOf: (value: Json) => Bin | undefined,
    where?: Condition,
    key?: Partial<GroupKey>,
  ): Promise<Answer> => {
    const answer = await groups.ask([{ op: 'count' }], MAX_BARS, where, key);
    groups.requireWhole(answer, 'bars');
    for (const { cells, key: part, rest } of groups.read(answer)) {
      const length = rest.at(-1) as number;
      const bin = length > 0 && binOf(rest[0] ?? null);
      if (!bin) continue;
      // Several years may share a bin.
      const place = `${bins.indexOf(bin)} ${part}`;
      bars.set(place, { cells, bin, rows: (bars.get(place)?.rows ?? 0) + length });
    }
    return answer;
  };
  // Values that are all the same have no bins, so that value is the one bar.
  const onlyBin = (value: Json): Bin | undefined => {
    if (!bins.some(({ name }) => name === String(value))) bins.push({ name: String(value), count: 0 });
    return bins.find(({ name }) => name === String(value));
  };
  const beyond = tails.map(
    ({ from, until }): Condition => ({
      column: groups.column,
      op: from === undefined ? '<' : '>=',
      values: [(from ?? until) as Operand],
    }),
  );
  const inner = beyond.length > 0 ? { not: { or: beyond } } : undefined;
  const answer = await countInto(binning?.binOf ?? onlyBin, inner, by);
  let { matched } = answer;
  for (const [at, tail] of tails.entries()) matched += (await countInto(() => tail, beyond[at])).matched;

  const step = binning?.by.step;
  // The summary names both ends of each bin, so the note on how steps are named would mislead.
  const onSteps = binNotes({ column: groups.column, name: of.name, step }, of);
  const notes = answer.notes.filter((note) => !onSteps.includes(note));
  const counted = [...bars.values()].reduce((sum, bar) => sum + bar.rows, 0);
  const isEven = tails.length === 0 && !bins.some(holdsOneNumber);
  return {
    bins,
    step: isEven ? step : undefined,
    bars: [...bars.values()],
    notes,
    losses: leftOutNotes(of, matched - counted),
  };
}

export function holdsOneNumber({ from, last }: Bin): boolean {
  return last !== undefined && last === from;
}

export async function measureBoxes(
  rows: ChosenRows,
  of: ColumnInfo,
  parts: ColumnInfo[],
): Promise<Remarked & { boxes: Box[] }> {
  const groups = new Groups(rows, of, parts);
  const { column } = groups;
  const quartiles = [0.25, 0.5, 0.75].map((share) => ({ op: 'median' as const, share }));
  const ends = [{ op: 'min' }, { op: 'max' }] as const;
  const answer = await groups.ask([{ op: 'count' }, ...ends, ...quartiles], MAX_BOXES);
  groups.requireWhole(answer, 'boxes');
  const boxes = new Map<string, Box>();
  for (const { cells, key, rest } of groups.read(answer)) {
    const [length = 0, min, max, q1, median, q3] = rest.map(Number) as [number, number, number, number, number, number];
    if (length > 0)
      boxes.set(key, { cells, rows: length, min, lower: min, q1, median, q3, upper: max, max, outliers: 0, dots: [] });
  }
  const counted = [...boxes.values()].reduce((sum, box) => sum + box.rows, 0);
  const measured = {
    boxes: [...boxes.values()],
    notes: answer.notes,
    losses: leftOutNotes(of, answer.matched - counted),
  };

  const fencesOf = ({ q1, q3 }: Box): [number, number] =>
    [q1 - REACH * (q3 - q1), q3 + REACH * (q3 - q1)].map((fence) =>
      withoutNoise(fence, Math.abs(q1) + Math.abs(q3)),
    ) as [number, number];
  const test = (op: '<' | '<=' | '>' | '>=', value: number): Condition => ({ column, op, values: [value] });
  const fenced = [...boxes.values()]
    .map((box) => ({ box, fences: fencesOf(box) }))
    .filter(({ box, fences }) => box.min < fences[0] || box.max > fences[1]);
  if (fenced.length === 0) return measured;

  const inside = fenced.map(({ box, fences }) => groups.rowsOf(box, [test('>=', fences[0]), test('<=', fences[1])]));
  for (const { key, rest } of groups.read(await groups.ask([{ op: 'count' }, ...ends], MAX_BOXES, { or: inside }))) {
    const [box, [length = 0, lower, upper]] = [boxes.get(key), rest.map(Number)];
    if (box) Object.assign(box, { lower, upper, outliers: box.rows - length });
  }
  const outside = fenced.map(({ box, fences }) =>
    groups.rowsOf(box, [{ or: [test('<', fences[0]), test('>', fences[1])] }]),
  );
  const most = Math.min(MAX_DOTS, rows.source.live?.maxRows ?? Infinity);
  const areMany = fenced.reduce((sum, { box }) => sum + box.outliers, 0) > most;
  const span = fenced.reduce((sum, { box }) => sum + (box.max - box.upper) + (box.lower - box.min), 0);
  const step = Number(((2 * span) / most).toPrecision(2));
  const by = areMany && Number.isFinite(step) ? { step } : {};
  for (const { key, rest } of groups.read(await groups.ask([...ends], 2 * MAX_DOTS, { or: outside }, by))) {
    boxes.get(key)?.dots.push(...new Set(rest.slice(1).map(Number)));
  }
  if (areMany) measured.losses.push('Where outliers lie close together, only the lowest and the highest have a dot.');
  return measured;
}
