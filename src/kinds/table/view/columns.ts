// A table's columns as the view uses them: each with an id, a title and a way to write its cells.
import type { JsonObject } from '../../../base/json.ts';
import { clip } from '../../../base/text.ts';
import { askedNames, isTemporal, nameWithPlace } from '../../../data/column-info.ts';
import { totalFigures, withColumns } from '../../../data/figures.ts';
import type { Figure } from '../../../data/query.ts';
import { cellText } from '../../../data/values/text.ts';
import { type NumberWriter, signsOf, valueWriter } from '../../../data/values/write.ts';
import { indexesByName } from '../../../ui/counterparts.ts';
import { type ColumnLook, MAX_CELL_LENGTH, type PageRow, shownCell, type TableViewData } from '../types.ts';

export interface Column extends Omit<ColumnLook, 'total'> {
  /** The figure that stands under it. */
  totalled?: Figure<Column> | undefined;
  /** Its place among a row's cells. */
  index: number;
  name: string;
  /** What the person's choices know it by. It stays the same while other columns come, go and move. */
  id: string;
  /** Its name in a question, which tells it from others with the same header. */
  askedAs: string;
  header: string;
  locale: string;
  /** Its numbers are text, which is shown as the author wrote it whatever the locale. */
  isWritten: boolean;
  /** Writes a number that stands for the column's cells, such as a sum, with their unit. */
  writeFigure: NumberWriter;
  /** The cell as it is drawn. */
  textIn(row: PageRow): string;
}

export function columnsOf({ headers, looks, rows }: TableViewData, locale: string): Column[] {
  const [ids, names] = [idsOf(headers), askedNames(headers)];
  const columns = looks.map(({ total: _, ...look }, index) => {
    const isWritten =
      look.type === 'number' &&
      !look.format &&
      rows.some(({ cells: { [index]: cell } }) => typeof cell === 'string' && /\d/.test(cell));
    const named = { name: headers[index] ?? '', id: ids[index] as string, askedAs: names[index] as string };
    return columnOf({ ...look, ...named, index, locale, isWritten });
  });
  const totals = totalFigures(names.map((name, index) => ({ name, total: looks[index]?.total })));
  for (const column of columns) {
    const figure = totals[column.index];
    column.totalled = figure && withColumns(figure, (index) => columns[index] as Column);
  }
  return columns;
}

/**
 * Columns of one name are known by their order, but only while there are as many of them, since it cannot otherwise be
 * known which has come or gone.
 */
function idsOf(headers: readonly string[]): string[] {
  const ids: string[] = [];
  for (const [name, indexes] of indexesByName(headers)) {
    for (const [nth, index] of indexes.entries()) ids[index] = `${nth + 1}/${indexes.length} ${name}`;
  }
  return ids;
}

/** Nothing if the table has no such column now. */
export function columnWithId(columns: readonly Column[], id: string | undefined): Column | undefined {
  return columns.find((column) => column.id === id);
}

export function columnNamed(columns: readonly Column[], name: string | undefined): Column | undefined {
  return columns.find(({ askedAs }) => askedAs === name);
}

type DerivedKey = 'header' | 'writeFigure' | 'textIn';

/** With `ofFigures`, its cells are numbers that were worked out, and so lack the unit that the table's own have. */
export function columnOf(given: Omit<Column, DerivedKey>, ofFigures = false): Column {
  const { index, name, label, type, locale } = given;
  let writer: NumberWriter | undefined;
  // Making a formatter is slow, and most columns of a wide table are never drawn.
  const write: NumberWriter = (number) => {
    writer ??= valueWriter(given, locale);
    return writer(number);
  };
  const writeFigure = given.isWritten ? likeCells(given) : write;
  function textIn(row: PageRow): string {
    const cell = shownCell(row, index);
    const number = row.numbers?.[index] ?? (type === 'number' && typeof cell === 'number' ? cell : undefined);
    if (number === undefined) return clip(cellText(cell), MAX_CELL_LENGTH);
    return ofFigures ? writeFigure(number) : write(number);
  }
  return { ...given, header: label || name, writeFigure, textIn };
}

/** Under cells such as `1.200,50 €`, a figure has the same signs and unit. */
function likeCells({ type, decimals, unit = '', convention, locale }: Omit<Column, DerivedKey>): NumberWriter {
  const hasComma = convention === 'decimal comma';
  const signs = hasComma === (signsOf(locale).point === ',') ? locale : hasComma ? 'de' : 'en';
  const write = valueWriter({ type, decimals, grouped: unit !== '' }, signs);
  if (unit === '' || unit === '%') return (number) => write(number) + unit;
  if (hasComma || /\p{L}$/u.test(unit)) return (number) => `${write(number)} ${unit}`;
  return (number) => `${number < 0 ? '-' : ''}${unit}${write(Math.abs(number))}`;
}

/** The first column of a name keeps it, and the others are named as they are asked for. */
export function distinctNames(names: readonly string[]): string[] {
  const distinct = askedNames(names);
  for (const [name, [first]] of indexesByName(names)) distinct[first as number] = name;
  return distinct;
}

/** Gives a function that makes a row into an object by header, as actions get it. */
export function recordMaker(headers: readonly string[]): (row: PageRow) => JsonObject {
  const names = distinctNames(headers);
  return ({ cells }) => Object.fromEntries(names.map((name, column) => [name, cells[column] ?? null]));
}

/** A header that is blank still needs a name for those who listen to the table. */
export function headingOf({ header, index }: Column): string {
  return header.trim() ? header : `Column ${index + 1}`;
}

/** A column's name in a menu, where its place does not tell it from others with the same header. */
export function titleOf(column: Column): string {
  const { header, sharedName, index } = column;
  return header.trim() && header === sharedName ? nameWithPlace(header, index) : headingOf(column);
}

/** Words are best read by how common they are, and numbers and dates in their own order. */
export function isOrdered(column: Column): boolean {
  return column.type === 'number' || isTemporal(column);
}
