// Writes what the model is told of a table: its size, its columns with their types and values, and its first rows.
import { type Json, pathTo } from '../../../base/json.ts';
import { meantJson } from '../../../base/noise.ts';
import { inQuotes, NAMES_SHARE, namesFirst, namesRecords, type Offer, sampleOffers } from '../../../base/samples.ts';
import { clip, count, heading, oneLine, rowLine } from '../../../base/text.ts';
import { distinct } from '../../../base/text-map.ts';
import type { PartAccess } from '../../../content/kind.ts';
import { AMPLE_LIMIT } from '../../../content/reading.ts';
import type { CellTable } from '../../../data/cells/cell-table.ts';
import { type Cells, firstNested } from '../../../data/cells/cells.ts';
import { type ColumnInfo, headersOf, keyIndex } from '../../../data/column-info.ts';
import { formatMeaning } from '../../../data/format.ts';
import { invalidText, profileOffers, typeText } from '../../../data/messages.ts';
import type { Grouping } from '../../../data/query.ts';
import type { AnswerRow, Profile, TableSource } from '../../../data/table-source.ts';
import { cellText, isBlank, lookalikesAmong } from '../../../data/values/text.ts';
import { declaredTotals, totalText } from '../totals.ts';
import type { TablePage, TablePayload } from '../types.ts';
import { columnLine, columnList, type ListedColumn } from './column-list.ts';

/** A range costs a pass over the rows, and any profile costs a database a query, so later columns may go without. */
const PROFILED_COLUMNS = 40;
const FEW_ROWS = 10_000;
const FIRST_ROWS = 5;
/** Among few rows, a column with so few values says how many rows each has. That often spares the model a question. */
const [MAX_COUNTED_VALUES, ROWS_PER_VALUE] = [12, 10];
/** Even a short row comes after the columns' ranges and first samples. */
const ROWS_PRICE = 20;
const [CELL_LENGTH, ROW_LENGTH] = [40, 400];
/** A read that does not say how much it wants may cut a cell of this length. */
const LONG_CELL = 200;
/** A column of a database that has no profile takes its samples from this many rows, which are at hand. */
const SAMPLED_ROWS = 100;

type Heading = Pick<TablePayload, 'title' | 'key' | 'facts'>;

/** What is known of a table without a wait. */
interface Glance extends Pick<TablePage, 'total' | 'uncounted' | 'totals' | 'notes'> {
  columns: readonly ColumnInfo[];
  /** The table's place in a dashboard. */
  path: string;
  isLive?: boolean;
  /** It may give fewer, and need give only so many columns of each. */
  firstRows(limit: number, width: number): Promise<AnswerRow[]>;
  profile(column: number): Promise<Profile | undefined>;
  /** For each of the column's values, how many rows have it. */
  counts?(column: number): Promise<Map<string, number>>;
}

export async function summarizeHeld(payload: TablePayload<CellTable>, room: number, part: PartAccess): Promise<string> {
  const source = await part.table();
  const glance: Glance = {
    path: part.path,
    ...(await declaredTotals(source, {})),
    columns: source.columns,
    total: await source.count(),
    firstRows: async (limit, width) =>
      (await source.query({ columns: [...Array(width).keys()], offset: 0, limit })).rows,
    profile: (column) => source.profile(column),
    counts: (column) => countsIn(source, column),
  };
  const hint = nestedHint(payload, room);
  return (await summarizeTable(payload, glance, room - hint.length)) + hint;
}

async function countsIn(source: TableSource, column: number): Promise<Map<string, number>> {
  const keys = [{ column, name: 'value' }];
  const grouping: Grouping = { keys, aggregates: [{ op: 'count', name: 'rows' }], having: [] };
  const { rows } = await source.query({ grouping, offset: 0, limit: Infinity });
  return new Map(rows.map(({ shown: [text, rowCount] }) => [cellText(text), Number(rowCount)]));
}

/** How to ask about the records inside its cells. Nothing if there is no room for that. */
function nestedHint(table: TablePayload<CellTable>, room: number): string {
  const nested = (start: RegExp): string[] =>
    table.headers.filter((_, column) => firstNested(table.rows.columns[column] as Cells, start));
  const [[list], [object]] = [nested(/^\[\{"/), nested(/^\{"/)];
  const hint = [
    list === undefined
      ? ''
      : `\nFor a row for each record in a cell, pass a path such as ${list.split('.').reduce(pathTo, '[*]')}.`,
    object === undefined ? '' : `\nA field inside a cell is a column too, as ${object}.KEY.`,
  ].join('');
  return hint.length < room / 5 ? hint : '';
}

/** Each column's type, and the whole table if that fits. Else each column's values too, and the first rows. */
export async function summarizeTable({ title, key, facts }: Heading, glance: Glance, room: number): Promise<string> {
  const { columns, total, uncounted, isLive } = glance;
  const listed = listedColumns(glance, key);
  const length = uncounted ? `more than ${count(total - 1, 'row')} (not counted)` : count(total, 'row');
  const live = isLive ? ' Each question goes to the database, so the rows may change.' : '';
  const beside = facts ? `\nBeside the rows: ${meantJson(JSON.stringify(facts))}` : '';
  const size = `${heading('Table', title)}: ${length}, ${count(columns.length, 'column')}.${live}${beside}`;
  const whole = await wholeWithin(size, listed, glance, room);
  if (whole) return whole;
  const naming = await namingColumn(glance);
  const hint = await longCellsHint(glance, naming, room);
  const left = Math.max(0, room - size.length - hint.length);
  const names = naming === undefined ? [] : namesFirst(await valueOffers(glance, naming, room), left);
  const extras = {
    values: async (column: number) => (column === naming ? names : valueOffers(glance, column, room)),
    rows: () => rowOffers(glance),
    reserved: Math.min(names.at(-1)?.text.length ?? 0, NAMES_SHARE * left),
  };
  return size + (await columnList(listed, extras, left)) + hint;
}

/** The first column that gives each of a few rows its name. */
async function namingColumn({ columns, total, firstRows }: Glance): Promise<number | undefined> {
  const texts = [...columns.entries()].filter(
    ([, { name, type }]) => type === 'text' && namesRecords(name, total, total),
  );
  const rows = texts.length > 0 ? await firstRows(total, columns.length) : [];
  const namesIn = (index: number): number => distinct(rows.map(({ shown }) => cellText(shown[index]))).length;
  return texts.find(([index, { name }]) => namesRecords(name, namesIn(index), total))?.[0];
}

/** How to read cells of which a summary can show only the start. Nothing if there are none, or there is no room. */
async function longCellsHint(
  { columns, total, path, firstRows }: Glance,
  naming: number | undefined,
  room: number,
): Promise<string> {
  const rows = await firstRows(FIRST_ROWS, Math.min(columns.length, PROFILED_COLUMNS));
  const lengths = columns.map((_, at) => Math.max(0, ...rows.map(({ shown }) => cellText(shown[at]).length)));
  const longest = Math.max(0, ...lengths);
  if (longest < LONG_CELL) return '';
  const names = [...new Set([naming, lengths.indexOf(longest)])].flatMap((at) => columns[at ?? -1]?.name ?? []);
  const asked = `${path && `part "${path}" and `}limit ${Math.min(total, AMPLE_LIMIT)}`;
  const hint = `\nTo read long cells whole, pass ${asked}, with columns such as ${JSON.stringify(names)}.`;
  return hint.length < room / 5 ? hint : '';
}

async function valueOffers(glance: Glance, index: number, room: number): Promise<Offer[]> {
  const { columns, total, isLive } = glance;
  const column = columns[index] as ColumnInfo;
  const isCheap = !isLive && (column.type === 'text' || total <= FEW_ROWS);
  const profile = index < PROFILED_COLUMNS || isCheap ? await glance.profile(index) : undefined;
  if (profile) {
    const values = column.type === 'text' ? profile.texts.distinct : 0;
    const isCounted =
      values > 1 && values <= MAX_COUNTED_VALUES && total >= ROWS_PER_VALUE * values && total <= FEW_ROWS;
    return profileOffers(column, profile, room, isCounted ? await glance.counts?.(index) : undefined);
  }
  if (column.type !== 'text') return [];
  const rows = await glance.firstRows(SAMPLED_ROWS, columns.length);
  const texts = distinct(rows.map(({ shown }) => cellText(shown[index]))).filter((text) => !isBlank(text));
  return sampleOffers(column.name, { texts, lookalikes: lookalikesAmong(texts) }, room);
}

/** One row shows how cells are written and how they go together. Each further one adds less. */
async function rowOffers({ columns, firstRows }: Glance): Promise<Offer[]> {
  let text = '\nFirst rows:';
  return (await firstRows(FIRST_ROWS, Math.min(columns.length, PROFILED_COLUMNS))).map(({ shown }) => {
    text += `\n${clip(rowLine(shown.map(withSpacesShown), CELL_LENGTH), ROW_LENGTH)}`;
    return { text, price: ROWS_PRICE + text.length };
  });
}

/** Between the bars of a row, spaces around a text would not be seen. */
function withSpacesShown(cell: Json): Json {
  return typeof cell === 'string' && cell !== cell.trim() && !isBlank(cell) ? inQuotes(cell) : cell;
}

/** Each column's name and type, and whatever makes the person see it otherwise than the model does. */
function listedColumns({ columns, totals, notes = [] }: Glance, key: string | undefined): ListedColumn[] {
  const keyAt = keyIndex(headersOf(columns), key);
  return columns.map((column, index) => {
    const { name, label, hidden, format, total } = column;
    const figure = totals?.cells[index];
    const details = [
      index === keyAt && 'the key',
      hidden && 'hidden from the person',
      !hidden && label && `labelled "${oneLine(label, 40)}"`,
      !hidden && format && formatMeaning(format),
      total && figure != null && totalText(total, oneLine(figure, 40), notes),
    ].filter(Boolean);
    return { name, type: `${typeText(column)}${details.length > 0 ? ` [${details.join('; ')}]` : ''}` };
  });
}

async function wholeWithin(
  size: string,
  listed: ListedColumn[],
  glance: Glance,
  room: number,
): Promise<string | undefined> {
  const { columns, total, isLive } = glance;
  if ((total + 1) * columns.length > room || total > room) return undefined;
  const rows = await glance.firstRows(total, columns.length);
  if (rows.length < total) return undefined;
  let text = size;
  for (const [index, column] of (total > 0 || isLive ? columns : []).entries()) {
    const texts = column.type === 'text' || isLive ? undefined : (await glance.profile(index))?.texts;
    text += columnLine(listed[index] as ListedColumn) + (texts?.cells ? `, ${invalidText(column.type, texts)}` : '');
  }
  for (const row of [columns.map(({ name }) => name), ...rows.map(({ shown }) => shown)]) {
    text += `\n${rowLine(row.map(withSpacesShown), room)}`;
    if (text.length > room) return undefined;
  }
  return text;
}
