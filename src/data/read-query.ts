// Checks a question from the model, the view or an author against a table's columns, and turns it into a `Query`.
import { type Fields, isRecord } from '../base/intake.ts';
import { oneLine } from '../base/text.ts';
import {
  NO_CHOICE,
  readChoice,
  readColumn,
  readCount,
  readList,
  readObject,
  readRowNumbers,
  readText,
  unknownKey,
} from './arguments.ts';
import { type ColumnInfo, isTemporal } from './column-info.ts';
import { checkFigure, figureText, withColumns } from './figures.ts';
import { wrongType } from './messages.ts';
import {
  AGGREGATE_OPERATORS,
  type Aggregate,
  FILTER_OPERATORS,
  type Filter,
  FOR_ANY_TYPE,
  type GroupKey,
  MAX_SORT_KEYS,
  MAX_VALUES,
  type Operand,
  type Query,
  REPEATING_UNITS,
  type SortKey,
  type Term,
  TIME_UNITS,
  type TimeUnit,
} from './query.ts';
import { readJson } from './reader/json/json-scanner.ts';

const MAX_FILTERS = 32;
const MAX_GROUP_KEYS = 8;
const MAX_AGGREGATES = 32;
const MAX_COLUMNS = 16_384;

const FILTER = '{"column":"origin","op":"=","value":"SFO"}';
const SORT = '{"column":"delay","descending":true}';
const GROUP_KEY = '{"column":"date","unit":"month"}';
const AGGREGATE = '{"op":"mean","column":"delay","as":"late"}';
const RATIO = '{"op":"sum","column":"profit","per":{"op":"sum","column":"total"}}';

export const QUESTION_KEYS: readonly string[] =
  'rows search locale filters groupBy aggregate having sort columns offset limit'.split(' ');

type Columns = readonly (ColumnInfo | undefined)[];

/** Checks a question from outside. `alsoTaken` names the arguments that the caller has read itself. */
export function readQuery(
  given: Fields,
  columns: readonly ColumnInfo[],
  defaultLimit: number,
  alsoTaken: readonly string[] = [],
): Query {
  refuseUnknown(given, [...alsoTaken, ...QUESTION_KEYS]);
  const names = columns.map(({ name }) => name);
  const keys = readList('groupBy', given.groupBy, MAX_GROUP_KEYS, `[${GROUP_KEY}]`)
    .filter((key) => !namesNothing(key, names))
    .map((key) => readGroupKey(key, columns));
  const aggregates = readList('aggregate', given.aggregate, MAX_AGGREGATES, `[${AGGREGATE}]`).map((aggregate) =>
    readAggregate(aggregate, columns),
  );
  const grouped = keys.length + aggregates.length > 0;
  const answerNames = grouped ? distinctNames(keys, aggregates) : names;
  const inTable = (column: unknown): number => readColumn(column, names);
  const inAnswer = (column: unknown): number => readColumn(column, answerNames, grouped ? "The answer's" : 'The');
  const readFilters = (name: string, find: typeof inTable, among: Columns): Filter[] =>
    readList(name, given[name], MAX_FILTERS, `[${FILTER}]`).map((filter) => readFilter(filter, find, among));
  if (!grouped && readList('having', given.having, MAX_FILTERS, `[${FILTER}]`).length > 0) {
    throw new TypeError('having filters groups, so it needs groupBy or aggregate. To filter rows, use filters.');
  }
  const picked = readList('columns', given.columns, MAX_COLUMNS, '["origin","delay"]')
    .filter((column) => !namesNothing(column, answerNames))
    .map(inAnswer);
  const sort = readSort(given.sort, answerNames, inAnswer);
  return {
    ...(given.rows != null && given.rows !== '' && { ids: readRowNumbers(given.rows) }),
    ...(given.locale != null && given.locale !== '' && { locale: readLocale(given.locale) }),
    ...readSearch(given.search),
    filters: readFilters('filters', inTable, columns),
    ...(grouped && {
      grouping: {
        keys,
        aggregates,
        having: readFilters(
          'having',
          inAnswer,
          keys.map(({ column }) => columns[column]),
        ),
      },
    }),
    ...(sort.length > 0 && { sort }),
    ...(picked.length > 0 && { columns: picked }),
    offset: readCount('offset', given.offset, 0),
    limit: readCount('limit', given.limit, defaultLimit),
  };
}

/** An empty name stands for no column, unless one has an empty header. */
function namesNothing(item: unknown, names: readonly string[]): boolean {
  return (isRecord(item) ? item.column : item) === '' && !names.includes('');
}

/** An unknown argument is refused, since ignoring it would give the answer to another question. */
function refuseUnknown(given: Fields, known: readonly string[]): void {
  const unknown = unknownKey(given, known);
  if (unknown === undefined) return;
  throw new TypeError(
    `There is no argument "${unknown}". The arguments are: ${known.join(', ')}. For example: ` +
      `{"filters":[${FILTER}],"groupBy":[${GROUP_KEY}],"aggregate":[${AGGREGATE}],` +
      '"sort":[{"column":"late","descending":true}]}',
  );
}

function readSearch(given: unknown): Pick<Query, 'search'> {
  const listed = readList('search', [given ?? []].flat(), MAX_FILTERS, '["late","SFO"]');
  const [first, ...others] = listed.map((text) => readText('search', text)).filter(Boolean);
  return first === undefined ? {} : { search: others.length > 0 ? [first, ...others] : first };
}

function readLocale(given: unknown): string {
  try {
    return Intl.getCanonicalLocales(readText('locale', given))[0] as string;
  } catch {
    throw new TypeError('locale must be a language tag, such as "de-DE".');
  }
}

/** Reads one key or a list of them. A column that comes again has no ties left to break, and is left out. */
function readSort(given: unknown, names: readonly string[], find: (column: unknown) => number): SortKey[] {
  const keys = readList('sort', isRecord(given) ? [given] : given, MAX_SORT_KEYS, `[${SORT}]`)
    .filter((key) => !namesNothing(key, names))
    .map((key) => {
      const { column, descending } = readObject('An item of sort', key, ['column', 'descending'], SORT);
      if (descending != null && typeof descending !== 'boolean')
        throw new TypeError('descending must be true or false.');
      return { column: find(column), descending: descending === true };
    });
  return keys.filter((key) => key === keys.find(({ column }) => column === key.column));
}

/** `find` gives a column's index in `among`, which has no entry for a figure. */
function readFilter(filter: unknown, find: (column: unknown) => number, among: Columns): Filter {
  const { column, unit, op: given, value } = readObject('A filter', filter, ['column', 'op', 'value', 'unit'], FILTER);
  const op = readChoice("A filter's op", given, FILTER_OPERATORS);
  const hasUnit = unit != null && unit !== '' && unit !== NO_CHOICE;
  const filled = (values: Operand[]): Filter => ({
    column: find(column),
    ...(hasUnit && { unit: readChoice("A filter's unit", unit, REPEATING_UNITS) }),
    op,
    values,
  });
  if (op.endsWith('empty')) {
    if (value !== false) return filled([]);
    throw new TypeError(`"${op}" takes no value. For the opposite, use "${op === 'empty' ? 'not ' : ''}empty".`);
  }
  if (value === undefined) throw new TypeError(`A filter with op "${op}" needs a value, as in ${FILTER}.`);
  // Some hosts send a list as JSON text.
  const parsed = typeof value === 'string' ? readJson(value) : undefined;
  const listed = Array.isArray(parsed) ? parsed : value;
  if (op === 'in' || op === 'not in' || (op === 'exactly' && Array.isArray(listed))) {
    const values = readList(`The value for "${op}"`, listed ?? '', MAX_VALUES, '["SFO","LAX"]').map(readOperand);
    // A cell that holds a list is such text too, and `exactly` must find its group.
    const mayBeCell = op === 'exactly' && listed !== value && among[find(column)]?.type === 'text';
    return filled(mayBeCell ? [...values, value as string] : values);
  }
  if (Array.isArray(value)) throw new TypeError(`"${op}" takes one value. For a list, use "in" or "not in".`);
  return filled([readOperand(value)]);
}

function readOperand(value: unknown): Operand {
  if (value === null) return '';
  if (value instanceof Date) return readText("A filter's value", value.toJSON());
  if (Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value as number) < 1e21) {
    throw new RangeError(`${value} is too long for a JSON number, and may have lost digits. Pass it as text.`);
  }
  return typeof value === 'boolean' || Number.isFinite(value)
    ? (value as Operand)
    : readText("A filter's value", value);
}

function readGroupKey(key: unknown, columns: readonly ColumnInfo[]): GroupKey {
  const fields = typeof key === 'string' ? { column: key } : key;
  const given = readObject('An item of groupBy', fields, ['column', 'unit', 'step', 'as'], GROUP_KEY);
  const [column, info] = findColumn(given.column, columns);
  const named = { column, name: readName(given.as, info.name) };
  // A model that fills every argument gives both, so the column's type decides which of them counts.
  const hasBoth = given.unit != null && given.step != null;
  const unit = hasBoth && !isTemporal(info) ? undefined : given.unit;
  const step = hasBoth && info.type !== 'number' ? undefined : given.step;
  if (unit != null && unit !== '' && unit !== NO_CHOICE) return { ...named, unit: readUnit(unit, info) };
  if (step != null && step !== '' && step !== 0) return { ...named, step: readStep(step, info) };
  return named;
}

function readUnit(given: unknown, info: ColumnInfo): TimeUnit {
  const unit = readChoice('unit', given, TIME_UNITS);
  if (!isTemporal(info) && !info.blank) throw wrongType(info, `it cannot be grouped by ${unit}`);
  if (info.type === 'date' && unit.startsWith('hour')) throw wrongType(info, 'it has no hours');
  return unit;
}

function readStep(step: unknown, info: ColumnInfo): number {
  if (!Number.isFinite(step) || (step as number) < 0) throw new TypeError('step must be a number above 0.');
  if (info.type !== 'number' && !info.blank) throw wrongType(info, 'it has no steps. For a date, pass unit');
  return step as number;
}

function readAggregate(aggregate: unknown, columns: readonly ColumnInfo[]): Aggregate {
  const given = readObject('An item of aggregate', aggregate, ['op', 'column', 'per', 'as'], AGGREGATE);
  const readTerm = ({ op: chosen, column }: Fields, name: string, example: string): Term<unknown> => {
    const op = readChoice(name, chosen, AGGREGATE_OPERATORS);
    const everyRow = column == null || (column === '*' && !columns.some(({ name }) => name === '*'));
    if (everyRow && op !== 'count') throw new TypeError(`${op} needs a column, as in ${example}.`);
    return everyRow ? { op } : { op, column };
  };
  const divisor = divisorIn(given);
  const term = readTerm(given, "An aggregate's op", AGGREGATE);
  const per = divisor && readTerm(divisor, 'The op of per', RATIO);
  const figure = withColumns({ ...term, per }, (column) => findColumn(column, columns)[0]);
  checkFigure(figure, columns, `. It can take ${FOR_ANY_TYPE.join(', ')}`);
  const named = withColumns(figure, (column) => (columns[column] as ColumnInfo).name);
  return { ...figure, name: readName(given.as, figureText(named)) };
}

/**
 * Nothing for a `per` that a model has only filled in. One that names a column is meant, so it is refused for having no
 * op, and not dropped. It may have an `as`, so that one figure can be both in the answer and a divisor.
 */
function divisorIn({ per }: Fields): Fields | undefined {
  if (per == null || per === '') return undefined;
  const fields = readObject('per', per, ['op', 'column', 'as'], RATIO);
  const isFilledIn = (fields.op || NO_CHOICE) === NO_CHOICE && (fields.column ?? '') === '';
  return isFilledIn ? undefined : fields;
}

function findColumn(given: unknown, columns: readonly ColumnInfo[]): [number, ColumnInfo] {
  const index = readColumn(
    given,
    columns.map(({ name }) => name),
  );
  return [index, columns[index] as ColumnInfo];
}

function readName(given: unknown, fallback: string): string {
  return given == null || given === '' ? fallback : readText('as', given);
}

/** Renames each column that is grouped in two ways, and refuses any other name that comes twice. */
function distinctNames(keys: GroupKey[], aggregates: Aggregate[]): string[] {
  const shared = keys.filter((key) => keys.some((other) => other !== key && other.name === key.name));
  for (const key of shared) if (key.unit ?? key.step) key.name += ` (${key.unit ?? key.step})`;
  const names = [...keys, ...aggregates].map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice === undefined) return names;
  throw new TypeError(`The answer would have two columns named "${oneLine(twice, 60)}". Name one with "as".`);
}
