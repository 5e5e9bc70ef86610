// Writes what the model is told of a table: its size, its columns with their types and ranges, and its first rows.
import { pathTo } from '../../../base/json.ts';
import { meantJson } from '../../../base/noise.ts';
import { count, heading, listWithin, oneLine, rowLine } from '../../../base/text.ts';
import type { CellTable } from '../../../data/cells/cell-table.ts';
import { type Cells, firstNested } from '../../../data/cells/cells.ts';
import { type ColumnInfo, shownName } from '../../../data/column-info.ts';
import { formatMeaning } from '../../../data/format.ts';
import { invalidText, profileFacts, typeText } from '../../../data/messages.ts';
import type { AnswerRow, Profile, TableSource } from '../../../data/table-source.ts';
import { declaredTotals, totalText } from '../totals.ts';
import type { TablePage, TablePayload } from '../types.ts';

const PROFILED_COLUMNS = 40;
const ALWAYS_PROFILED = 5;
const FIRST_ROWS = 5;

type Heading = Pick<TablePayload, 'title' | 'key' | 'facts'>;

/** What is known of a table without a wait. */
interface Glance extends Pick<TablePage, 'total' | 'uncounted' | 'totals' | 'notes'> {
  columns: readonly ColumnInfo[];
  isLive?: boolean;
  /** It may give fewer, and need give only so many columns of each. */
  firstRows(limit: number, width: number): Promise<AnswerRow[]>;
  profile(column: number): Promise<Profile | undefined>;
}

export async function summarizeHeld(
  payload: TablePayload<CellTable>,
  source: TableSource,
  room: number,
): Promise<string> {
  const glance: Glance = {
    ...(await declaredTotals(source, {})),
    columns: source.columns,
    total: await source.count(),
    firstRows: async (limit, width) =>
      (await source.query({ columns: [...Array(width).keys()], offset: 0, limit })).rows,
    profile: (column) => source.profile(column),
  };
  const hint = nestedHint(payload, room);
  return (await summarizeTable(payload, glance, room - hint.length)) + hint;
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

/** Each column's type, and the whole table if that fits. Else each column's range too, and the first rows. */
export async function summarizeTable({ title, key, facts }: Heading, glance: Glance, room: number): Promise<string> {
  const { columns, total, uncounted, isLive } = glance;
  const typeLines = typeLinesOf(glance, key);
  const length = uncounted ? `more than ${count(total - 1, 'row')} (not counted)` : count(total, 'row');
  const live = isLive ? ' Each question goes to the database, so the rows may change.' : '';
  const beside = facts ? `\nBeside the rows: ${meantJson(JSON.stringify(facts))}` : '';
  const size = `${heading('Table', title)}: ${length}, ${count(columns.length, 'column')}.${live}${beside}`;
  const whole = await wholeWithin(size, typeLines, glance, room);
  if (whole) return whole;

  const described: string[] = [];
  for (const [index, column] of columns.slice(0, PROFILED_COLUMNS).entries()) {
    const profile = await glance.profile(index);
    const ranges = profile ? profileFacts(column, profile).join('; ') : '';
    described.push(typeLines[index] + (ranges && `, ${ranges}`));
  }
  const listRoom = Math.max(Math.min(room, 300), Math.floor(room * 0.8));
  // A column's type matters more than the ranges of those before it.
  let left = typeLines.reduce((rest, line) => rest - line.length - 1, listRoom - size.length - 20);
  let text = listWithin(size, typeLines, listRoom, (plain, index) => {
    const full = described[index] ?? plain;
    if (index >= ALWAYS_PROFILED && full.length - plain.length > left) return plain;
    left -= full.length - plain.length;
    return full;
  });
  const rows = await glance.firstRows(FIRST_ROWS, Math.min(columns.length, PROFILED_COLUMNS));
  for (const [index, row] of rows.entries()) {
    const line = `${index === 0 ? '\nFirst rows:' : ''}\n${oneLine(rowLine(row.shown, 40), 300)}`;
    if (text.length + line.length > room) break;
    text += line;
  }
  return text;
}

/** Each column's name and type, and whatever makes the person see it otherwise than the model does. */
function typeLinesOf({ columns, totals, notes = [] }: Glance, key: string | undefined): string[] {
  const keyAt = columns.findIndex(({ name, sharedName }) => (sharedName ?? name) === key);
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
    return `- ${shownName(name, 40)}: ${typeText(column)}${details.length > 0 ? ` [${details.join('; ')}]` : ''}`;
  });
}

async function wholeWithin(
  size: string,
  typeLines: string[],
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
    text += `\n${typeLines[index]}${texts?.cells ? `, ${invalidText(column.type, texts)}` : ''}`;
  }
  for (const row of [columns.map(({ name }) => name), ...rows.map(({ shown }) => shown)]) {
    text += `\n${rowLine(row, room)}`;
    if (text.length > room) return undefined;
  }
  return text;
}
