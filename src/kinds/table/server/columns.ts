// Reads what an author declares about a table's columns, and checks it against the cells. Types are worked out later,
// so only a sure mistake is refused.
import { Intake } from '../../../base/intake.ts';
import { count, oneLine } from '../../../base/text.ts';
import { TextMap } from '../../../base/text-map.ts';
import { type Cells, cellAt } from '../../../data/cells/cells.ts';
import { MAX_COLUMNS } from '../../../data/cells/rows-reader.ts';
import { COLUMN_TYPES, type ColumnType, isTemporal, TONES, type Zones } from '../../../data/column-info.ts';
import type { Declared } from '../../../data/connector.ts';
import { formatKind, readFormat } from '../../../data/format.ts';
import { AGGREGATE_OPERATORS, canAggregate } from '../../../data/query.ts';
import { readDate } from '../../../data/values/dates.ts';
import { readLocale } from '../../../data/values/locale.ts';
import { readNumber } from '../../../data/values/numbers.ts';
import { readBoolean } from '../../../data/values/reading.ts';
import { isBlank, isPlaceholder } from '../../../data/values/text.ts';
import { type ColumnDeclaration, type ColumnOption, gridOf, type TablePayload } from '../types.ts';

const KEYS = ['name', 'type', 'locale', 'label', 'format', 'hidden', 'link', 'tones', 'total', 'addsUp'];
const MAX_TONES = 1_000;

export function readColumnOptions(value: unknown, intake: Intake): ColumnOption[] {
  return intake.boundedList(value, MAX_COLUMNS, 'column', (item) =>
    typeof item === 'object' ? readDeclaration(item, intake) : intake.label(item),
  );
}

function readDeclaration(item: unknown, intake: Intake): ColumnDeclaration {
  const oneOf =
    <Choice>(choices: readonly Choice[]) =>
    (value: unknown): Choice =>
      choices.find((each) => each === value) ?? intake.expected(`one of ${choices.join(', ')}`, value);
  const readTones = (value: unknown): ColumnDeclaration['tones'] =>
    intake.object(value, (tones) => {
      const keys = Object.keys(tones);
      if (keys.length > MAX_TONES) intake.fail(`it has more than the limit of ${count(MAX_TONES, 'tone')}`);
      return Object.fromEntries(keys.map((key) => [intake.string(key), intake.required(tones, key, oneOf(TONES))]));
    });
  return intake.objectWith(item, KEYS, (fields) => ({
    name: intake.required(fields, 'name', intake.label),
    ...intake.optional(fields, 'type', oneOf(COLUMN_TYPES)),
    ...intake.optional(fields, 'locale', (value) => readLocale(value, intake)),
    ...intake.optional(fields, 'label', intake.label),
    ...intake.optional(fields, 'format', (value) => readFormat(value, intake)),
    ...intake.optional(fields, 'hidden', intake.boolean),
    ...intake.optional(fields, 'link', intake.boolean),
    ...intake.optional(fields, 'tones', readTones),
    ...intake.optional(fields, 'total', oneOf(AGGREGATE_OPERATORS)),
    ...intake.optional(fields, 'addsUp', intake.boolean),
  }));
}

export function nameOf(option: ColumnOption): string {
  return typeof option === 'string' ? option : option.name;
}

/** The indexes of the listed columns, and then of the others. A name that is listed again means its next column. */
export function columnOrder(headers: readonly string[], listed: readonly ColumnOption[], intake: Intake): number[] {
  const unlisted = new TextMap<number[]>();
  for (const [index, header] of headers.entries()) {
    if (!unlisted.get(header)?.push(index)) unlisted.set(header, [index]);
  }
  const first = listed.map(nameOf).map((name, place) => {
    const found = unlisted.get(name)?.shift();
    if (found !== undefined) return found;
    const cause = unlisted.has(name) ? 'is listed twice' : `is not among ${oneLine([...headers], 300)}`;
    return intake.within(['columns', place], () => intake.fail(`the column "${oneLine(name, 60)}" ${cause}`));
  });
  return [...new Set([...first, ...headers.keys()])];
}

const READERS = { number: readNumber, date: readDate, boolean: (text: string) => readBoolean(text) };

type Family = keyof typeof READERS;

export function checkDeclaration(
  declared: ColumnDeclaration,
  cells: Cells,
  tableLocale: string | undefined,
  intake: Intake,
): void {
  const { name, type, format, total, locale = tableLocale } = declared;
  const need = (option: string, wanted: Family[], what: string): void => {
    if (wanted.some((family) => (type ? familyOf(type) === family : mayHold(cells, family, locale)))) return;
    const example = oneLine(JSON.stringify(firstValue(cells)), 40);
    const cause = type ? `has the type ${type}` : `declares no type, and has only cells such as ${example}`;
    intake.at(option, () => intake.fail(`this ${option} is for ${what}, but "${oneLine(name, 60)}" ${cause}`));
  };
  if (format) {
    const kind = formatKind(format);
    need('format', kind ? [kind] : ['number', 'date'], kind ? `${kind}s` : 'numbers or dates');
  }
  if (total && !canAggregate(total, { type: 'text' })) need('total', ['number', 'boolean'], 'numbers');
}

function familyOf(type: ColumnType): string {
  return isTemporal({ type }) ? 'date' : type;
}

/** A column with no values may hold anything. */
function mayHold({ held, shape, dictionary }: Cells, family: Family, locale: string | undefined): boolean {
  if (held > 0 && family === (shape ? 'date' : 'number')) return true;
  let isEmpty = held === 0;
  for (let code = 1; dictionary && code < dictionary.texts.length; code++) {
    const text = dictionary.texts.at(code);
    if (READERS[family](text, locale)) return true;
    isEmpty &&= isBlank(text) || isPlaceholder(text);
  }
  return isEmpty;
}

function firstValue(cells: Cells): unknown {
  for (let row = 0; row < cells.length; row++) if (!isMissing(cells, row)) return cellAt(cells, row);
  return null;
}

function isMissing({ numbers, dictionary }: Cells, row: number): boolean {
  const code = dictionary?.codes[row];
  return code ? isBlank(dictionary.texts.at(code)) : Number.isNaN(numbers?.[row] ?? NaN);
}

export function refuseUnknownKey(name: string, headers: string[], intake: Intake): never {
  return intake.fail(`the key "${oneLine(name, 60)}" is not among ${oneLine(headers, 300)}`);
}

/** A key must tell every row from every other. */
export function checkKey(cells: Cells, name: string, intake: Intake): void {
  const refuse = (cause: string): never => intake.fail(`the key "${oneLine(name, 60)}" ${cause}`);
  const { length, numbers, dictionary } = cells;
  const seen = new Uint8Array(dictionary?.texts.length ?? 0);
  let repeated = -1;
  for (let row = 0; row < length && repeated < 0; row++) {
    if (isMissing(cells, row)) refuse(`is empty in row ${row + 1}`);
    const code = dictionary?.codes[row];
    if (code && (seen[code] as number)++ > 0) repeated = row;
  }
  if (repeated < 0 && numbers) {
    const twice = numbers.toSorted().find((number, index, sorted) => number === sorted[index + 1]);
    if (twice !== undefined) repeated = numbers.indexOf(twice, numbers.indexOf(twice) + 1);
  }
  if (repeated >= 0) refuse(`repeats ${oneLine(JSON.stringify(cellAt(cells, repeated)), 60)} in row ${repeated + 1}`);
}

/** The options of a table whose columns only its database knows. */
export function declaredBy({ columns = [], key }: TablePayload, zones: Zones): Declared {
  const { types, locales, displays } = gridOf({ headers: [], rows: [], columns });
  const arrange = (names: string[]): number[] => {
    const intake = new Intake('table');
    if (locales?.some(Boolean))
      intake.at('columns', () => intake.fail('a database reads its own cells, so a column takes no locale'));
    if (key !== undefined && !names.includes(key)) {
      intake.at('key', () => refuseUnknownKey(key, names, intake));
    }
    return columnOrder(names, columns, intake);
  };
  return { types, displays, key, zones, arrange };
}
