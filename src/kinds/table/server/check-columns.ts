// Checks a table's options against its cells. Types are worked out later, so only a sure mistake is refused.
import type { Intake } from '../../../base/intake.ts';
import { oneLine } from '../../../base/text.ts';
import { type ColumnType, isTemporal } from '../../../data/column-info.ts';
import { formatKind } from '../../../data/format.ts';
import { type Cells, cellAt } from '../../../data/memory/cells.ts';
import { canAggregate } from '../../../data/query.ts';
import { readDate } from '../../../data/values/dates.ts';
import { readNumber } from '../../../data/values/numbers.ts';
import { readBoolean } from '../../../data/values/reading.ts';
import { isBlank, isPlaceholder } from '../../../data/values/text.ts';
import type { ColumnDeclaration } from '../types.ts';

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
