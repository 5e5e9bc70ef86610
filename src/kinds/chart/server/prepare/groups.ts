// Asks a table for the groups that Vega would make of its rows. Where a query has no key that is just Vega's, as for every
// other month, it asks for finer groups, and those that Vega's own functions put in one place are then merged.

import { utcFloor, type TimeUnit as VegaTimeUnit } from 'vega';
import { type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import { memo } from '../../../../base/kept.ts';
import { TextMap } from '../../../../base/text-map.ts';
import { runInSlices } from '../../../../base/work.ts';
import { type ColumnInfo, isTemporal } from '../../../../data/column-info.ts';
import { MAX_CUBE_CELLS } from '../../../../data/cube.ts';
import { MemorySource } from '../../../../data/memory/memory-source.ts';
import { binNotes, doubtNotes, tellsOfRepeatedHour } from '../../../../data/messages.ts';
import type { Aggregate, AggregateOperator, Grouping, GroupKey, GroupUnit } from '../../../../data/query.ts';
import { stepOf } from '../../../../data/read-linked.ts';
import type { AnswerRow } from '../../../../data/table-source.ts';
import { zoneNamed } from '../../../../data/values/calendar.ts';
import { clockOf } from '../../clock.ts';
import { binsOf } from '../../vega/bins.ts';
import { timeUnitOf } from '../../vega/units.ts';
import { inMemory } from '../dataset.ts';
import { canonicalPath, stepsOf, valueAtPath } from '../records.ts';
import {
  ask,
  counted,
  type Field,
  fetchLimit,
  finiteOrNull,
  labelsFor,
  listRecords,
  numbersOf,
  pagesOf,
  type Rows,
} from '../rows.ts';

const UNIT_PARTS = /dayofyear|year|quarter|month|week|day|date|hours|minutes|milliseconds|seconds/g;
const UNITS_OF_ANY_YEAR: Record<string, GroupUnit> = {
  quarter: 'quarterOfYear',
  month: 'monthOfYear',
  week: 'weekOfYear',
  dayofyear: 'dayOfYear',
  date: 'dayOfMonth',
  day: 'weekday',
};
/** Vega's allowance for a value that is just under a bin's edge. */
const EPSILON = 1e-14;
/** A value within this share of a step from an edge may fall on either side of it, by the rounding of doubles. */
const NEAR_EDGE = 1e-9;
const MAX_GROUPS = 500_000;

/** What a query groups one field by. `shift` is added to each value first. */
type Split = Pick<GroupKey, 'unit' | 'step'> & { shift?: number };

export interface Key {
  path: string;
  /** Together they part any two values that Vega keeps apart. */
  splits: Split[];
  /** The bin or the unit of time that Vega puts a value in. Absent where each value has a place of its own. */
  placeOf?(value: Json): number;
}

/** `of` is a field's path. Without it, the rows are counted. */
export interface Figure {
  op: AggregateOperator;
  of?: string;
}

export interface Group {
  /** For each key, a value that Vega puts in this group. */
  values: Json[];
  /** For each key, what all of the group's values have in common. */
  places: Json[];
  figures: (number | null)[];
  /** For each figure that is a mean, how many values it is of. */
  weights: number[];
  /** In a cube, the step of the brushed chart that the group's rows are in. */
  step?: Json[];
}

/**
 * The key for a channel or a transform with a `field`, or nothing if only Vega can work it out. Bins get their extent
 * written into `def`, since the pooled records no longer have it.
 */
export async function keyFor(rows: Rows, def: JsonObject, maxbins: number): Promise<Key | undefined> {
  const path = canonicalPath(String(def.field));
  const field = rows.fields.get(path);
  if (!field) return undefined;
  const unit = timeUnitOf(def);
  if (def.timeUnit && !unit?.startsWith('binned')) {
    const parts = unit?.match(UNIT_PARTS);
    if (!parts || !isTemporal(field.info)) return undefined;
    const step = Number(objectOf(def.timeUnit).step ?? 1);
    const floor = utcFloor(parts as VegaTimeUnit[], step);
    const splits = timeSplits(parts, step, field.info.type === 'date');
    return { path, splits, placeOf: (value) => Number(floor(new Date(clockOf(value)))) };
  }
  if (!def.bin || def.bin === 'binned' || objectOf(def.bin).binned) return { path, splits: [{}] };
  if (field.info.type !== 'number') return undefined;
  const given = objectOf(def.bin);
  const settings = { maxbins, extent: given.extent ?? (await extentOf(rows, field)), ...given };
  const hasExtent = Array.isArray(settings.extent) && settings.extent.every(Number.isFinite);
  if (!hasExtent || 'anchor' in settings) return undefined;
  def.bin = settings;
  return { path, ...binsFor(settings, given.extent !== undefined) };
}

/** The widest units of a query that each lie within one of Vega's. */
function timeSplits(parts: string[], step: number, hasOnlyDays: boolean): Split[] {
  const has = (pattern: RegExp): boolean => parts.some((part) => pattern.test(part));
  if (!hasOnlyDays && has(/minutes|seconds/)) return [{}];
  const units: GroupUnit[] = !hasOnlyDays && has(/hours/) ? ['hourOfDay'] : [];
  if (!parts.includes('year')) units.push(...parts.flatMap((part) => UNITS_OF_ANY_YEAR[part] ?? []));
  else if (has(/^(date|day|dayofyear)$/)) units.push('day');
  // Vega counts a step of several weeks anew in each year, which parts the week at New Year.
  else if (parts.includes('week')) units.push(step > 1 ? 'day' : 'sundayWeek');
  else units.push(...(['month', 'quarter', 'year'] as const).filter((unit) => parts.includes(unit)).slice(0, 1));
  return units.map((unit) => ({ unit }));
}

/** With `mayOverflow`, some values may lie outside the bins. */
function binsFor(settings: JsonObject, mayOverflow: boolean): Omit<Key, 'path'> {
  const { start, stop, step } = binsOf(settings);
  const placeOf = (given: Json): number => {
    const value = Number(given);
    if (value < start || value > stop) return Math.sign(value - start) * Number.MAX_VALUE;
    return Math.floor(EPSILON + (Math.min(value, stop - step) - start) / step);
  };
  if (Number.isInteger(step) && start % step === 0 && !mayOverflow) return { splits: [{ step }], placeOf };
  // Two sets of steps, a little apart, leave the values on each edge in a group of their own for Vega to place.
  return { splits: [-1, 1].map((side) => ({ step, shift: side * step * NEAR_EDGE - start })), placeOf };
}

/** Parts the numbers under zero from the others. */
export async function signKey(rows: Rows, path: string): Promise<Key | undefined> {
  const field = rows.fields.get(path);
  if (field?.info.type !== 'number') return undefined;
  const [least, most] = await extentOf(rows, field);
  const step = 10 ** Math.ceil(Math.log10(2 * Math.max(-(least ?? 0), most ?? 0, 1)));
  return { path, splits: [{ step }], placeOf: (value) => Number(Number(value) < 0) };
}

const ownExtents = memo((_: Rows) => new Map<string, Json[]>());

/** One query finds the least and the greatest of every field that is used as a number, since a heat map needs two. */
async function extentOf(rows: Rows, field: Field): Promise<[number | null, number | null]> {
  const fields = [...rows.fields.values()].filter(({ info, use }) => info.type === 'number' && use !== 'label');
  const known = rows.extents ?? ownExtents(rows);
  const name = JSON.stringify([rows.computed, rows.where, fields.map(({ info }) => info.name)]);
  if (!known.has(name)) {
    const aggregates = fields.flatMap(({ column }) =>
      (['min', 'max'] as const).map((op) => ({ op, name: `${op} ${column}`, column })),
    );
    const answer = await ask(
      { ...rows, among: undefined },
      { grouping: { keys: [], aggregates, having: [] }, limit: 1 },
    );
    known.set(name, answer.rows[0]?.values ?? []);
  }
  const [ends, at] = [known.get(name), 2 * fields.indexOf(field)];
  return [finiteOrNull(ends?.[at]), finiteOrNull(ends?.[at + 1])];
}

export interface Groups {
  groups: Group[];
  notes: string[];
}

/**
 * Nothing if the groups are too many. Vega makes its groups in the order of their first rows. That order is free in
 * memory, but takes a sort in a database, which therefore gives it only if the chart `needsOrder`.
 */
export async function groupsOf(
  rows: Rows,
  keys: Key[],
  figures: Figure[],
  needsOrder = false,
): Promise<Groups | undefined> {
  const fine = await askGroups(rows, keys, figures, needsOrder || !rows.table.live);
  const groups = fine && merged(fine.groups, figures);
  if (groups) return { groups, notes: fine.notes };
  if (rows.cubing?.by) return undefined;
  const regrouped = keys.some(({ placeOf }) => placeOf) ? await groupsByPlace(rows, keys, figures) : undefined;
  return regrouped && { groups: regrouped, notes: fine?.notes ?? [] };
}

/** A median cannot be merged from those of finer groups. So a table is made of each row's places, and that is grouped. */
async function groupsByPlace(given: Rows, keys: Key[], figures: Figure[]): Promise<Group[] | undefined> {
  const rows = await inMemory(
    await counted(given),
    'the database cannot work out this aggregate over these bins or units of time',
  );
  const paths = [...keys.map(({ path }) => path), ...figures.flatMap(({ of }) => of ?? [])];
  const fields = paths.map((path) => rows.fields.get(path) as Field);
  for (const { column, info, use } of fields.slice(0, keys.length)) {
    // A label such as TBD among numbers has no number that would tell it from an empty cell.
    if (use === 'label' && info.type !== 'text' && (await rows.table.profile(column)).texts.cells > 0) return undefined;
  }
  const { columns, ids } = await numbersOf(rows, fields);
  const placers = fields.map(({ info }, at) => {
    const zone = info.type === 'datetime' && info.zone ? zoneNamed(info.zone) : undefined;
    const placeOf = keys[at]?.placeOf;
    return placeOf && ((value: number): number => placeOf(zone ? zone.clockAt(value) : value));
  });
  function* placed(): Generator<Json[]> {
    for (let row = 0; row < rows.length; row++) {
      const cells = columns.map((values, at) => {
        const value = values[row] as number;
        return Number.isFinite(value) ? (placers[at]?.(value) ?? value) : null;
      });
      cells.push(ids?.[row] ?? row);
      yield cells;
    }
  }
  const headers = [...paths, 'row'].map((_, at) => String(at));
  const grid = { headers, rows: placed(), types: headers.map(() => 'number' as const) };
  const table = await runInSlices(MemorySource.of(grid, { zones: rows.zones }));
  const grouping: Grouping = {
    keys: keys.map((_, column) => ({ column, name: String(column) })),
    aggregates: [
      { op: 'min', name: 'first row', column: paths.length },
      ...figures.map(({ op, of }) => ({ op, name: op, ...(of !== undefined && { column: paths.lastIndexOf(of) }) })),
    ],
    having: [],
  };
  const sort = [{ column: keys.length, descending: false }];
  const answer = await table.query({ grouping, sort, offset: 0, limit: MAX_GROUPS });
  if (answer.total > MAX_GROUPS) return undefined;

  const firstRows = answer.rows.map(({ cells }) => cells[keys.length] as number);
  const firsts = await listRecords({ ...rows, where: [] }, { query: { ids: firstRows } });
  return answer.rows.map(({ cells }, at) => {
    const values = keys.map(({ path }) => valueAtPath(firsts[at], stepsOf(path)) ?? null);
    const places = keys.map((key, index) => placeIn(key, values[index]));
    return { values, places, figures: cells.slice(keys.length + 1).map(finiteOrNull), weights: [] };
  });
}

function placeIn({ placeOf }: Key, value: Json = null): Json {
  return placeOf && value !== null ? placeOf(value) : value;
}

async function askGroups(rows: Rows, keys: Key[], figures: Figure[], inRowOrder: boolean): Promise<Groups | undefined> {
  const fieldAt = (path: string): Field => rows.fields.get(path) as Field;
  const computed = [...rows.computed];
  const queryKeys: GroupKey[] = [];
  // The chart says in its own words what is in doubt or skipped, and its bins are not those of the query.
  const known = new Set([
    ...(rows.table.cautions ?? []),
    ...[...rows.fields.values()].flatMap(({ info }) => doubtNotes(info)),
  ]);
  const firstSplits = keys.map(({ path, splits }) => {
    const first = queryKeys.length;
    const { column, info } = fieldAt(path);
    for (const { shift, ...split } of splits) {
      const key = { ...split, column, name: info.name };
      if (shift !== undefined) {
        computed.push({ name: info.name, expression: { op: '+', left: { column }, right: { value: shift } } });
        key.column = rows.table.columns.length + computed.length - 1;
      }
      queryKeys.push(key);
      for (const remark of binNotes(key, info)) known.add(remark);
    }
    return first;
  });

  const { by } = rows.cubing ?? {};
  const firstStep = queryKeys.length;
  for (const key of by ?? []) {
    queryKeys.push(key);
    for (const remark of binNotes(key, rows.table.columns[key.column] as ColumnInfo)) known.add(remark);
  }

  const aggregates: Aggregate[] = [];
  /** Gives the figure's place in a row of the answer. */
  const add = (op: AggregateOperator, path?: string, takesAny = false): number => {
    const column = path === undefined ? {} : { column: fieldAt(path).column };
    return queryKeys.length + aggregates.push({ op, name: `figure ${aggregates.length}`, ...column, takesAny }) - 1;
  };
  const valuesAt = keys.map(({ path, placeOf }, at) =>
    placeOf ? add('min', path, by !== undefined) : (firstSplits[at] as number),
  );
  const figuresAt = figures.map(({ op, of }) => add(op, of));
  const weightsAt = figures.map(({ op, of }) => (op === 'mean' ? add('count', of) : -1));
  if (queryKeys.length + aggregates.length === 0) add('count');

  const limit = Math.min(by ? MAX_CUBE_CELLS : MAX_GROUPS, fetchLimit(rows));
  const answered: AnswerRow[][] = [];
  const notes = new Set<string>();
  const grouping = { keys: queryKeys, aggregates, having: [], inRowOrder };
  for await (const page of pagesOf({ ...rows, computed }, { grouping, limit })) {
    if (page.total > limit) return undefined;
    if (page.matched > 0) answered.push(page.rows);
    for (const note of page.notes)
      if (!known.has(note) && !note.startsWith('Skipped ') && !tellsOfRepeatedHour(note)) notes.add(note);
  }
  const all = answered.flat();

  const readers: ((row: AnswerRow) => Json)[] = [];
  for (const [at, key] of keys.entries()) {
    const stepAt = key.splits.length === 1 && key.splits[0]?.step ? firstSplits[at] : undefined;
    readers.push(await valueReader(rows, fieldAt(key.path), all, valuesAt[at] as number, stepAt));
  }
  const groups = all.map((row): Group => {
    const values = readers.map((read) => read(row));
    return {
      values,
      places: keys.map((key, at) => placeIn(key, values[at])),
      figures: figuresAt.map((at) => finiteOrNull(row.values?.[at])),
      weights: weightsAt.map((at) => Number(row.values?.[at] ?? 0)),
      ...(by && { step: stepOf(row, by, firstStep) }),
    };
  });
  return { groups, notes: [...notes] };
}

/** Reads a key's value from place `at` in a row of groups. `stepAt` is where the row has the start of the key's step. */
async function valueReader(
  rows: Rows,
  field: Field,
  groups: AnswerRow[],
  at: number,
  stepAt: number | undefined,
): Promise<(row: AnswerRow) => Json> {
  const { info, use } = field;
  const valueIn = (row: AnswerRow): Json => row.values?.[at] ?? null;
  if (info.type === 'text') return valueIn;
  if (info.type === 'number' && use !== 'label') {
    // A step also takes in what is a rounding error under its start, and the whole group must not follow that value.
    return (row) => {
      const value = finiteOrNull(valueIn(row));
      return value === null || stepAt === undefined ? value : Math.max(value, Number(row.values?.[stepAt]));
    };
  }
  if (isTemporal(info) && (use === 'time' || use === 'number')) return valueIn;
  const labelOf = await labelsFor(rows, field, groups.map(valueIn));
  // Text that does not fit the column, such as TBD, has no value and is its own label.
  return (row) => labelOf(valueIn(row)) ?? (use === 'label' ? (row.cells[at] ?? null) : null);
}

/** Nothing if two groups have one place, and a figure of theirs cannot be put together. */
function merged(groups: Group[], figures: Figure[]): Group[] | undefined {
  const canMerge = figures.every(({ op }) => /^(count|sum|mean|min|max)$/.test(op));
  const byPlace = new TextMap<Group>();
  for (const group of groups) {
    const place = JSON.stringify([group.places, group.step]);
    const first = byPlace.get(place);
    if (first && !canMerge) return undefined;
    if (first) mergeInto(first, group, figures);
    else byPlace.set(place, group);
  }
  return [...byPlace.values()];
}

function mergeInto(group: Group, other: Group, figures: Figure[]): void {
  for (const [at, { op }] of figures.entries()) {
    const [one = null, two = null] = [group.figures[at], other.figures[at]];
    const [weight = 0, otherWeight = 0] = [group.weights[at], other.weights[at]];
    group.weights[at] = weight + otherWeight;
    if (one === null || two === null) group.figures[at] = one ?? two;
    else if (op === 'mean') group.figures[at] = (one * weight + two * otherWeight) / (weight + otherWeight);
    else group.figures[at] = op === 'min' || op === 'max' ? Math[op](one, two) : one + two;
  }
}
