import { count, heading, listWithin, oneLine, rowLine } from '../../../base/text.ts';
import { formatMeaning } from '../../../data/format.ts';
import { profileFacts, straysText, typeText } from '../../../data/profile-text.ts';
import type { TableSource } from '../../../data/table-source.ts';
import { declaredTotals } from '../totals.ts';
import type { TablePayload } from '../types.ts';

const PROFILED_COLUMNS = 40;
const ALWAYS_PROFILED = 5;
const FIRST_ROWS = 5;

/** Each column's type, and the whole table if that fits. Else each column's range too, and the first rows. */
export async function summarizeTable(
  { title, key, facts }: Pick<TablePayload, 'title' | 'key' | 'facts'>,
  source: TableSource,
  room: number,
): Promise<string> {
  const { columns } = source;
  const typeLines = await typeLinesOf(source, key);
  const total = await source.count();
  const beside = facts ? `\nBeside the rows: ${JSON.stringify(facts)}` : '';
  const size = `${heading('Table', title)}: ${count(total, 'row')}, ${count(columns.length, 'column')}.${beside}`;
  const whole = await wholeWithin(size, typeLines, source, total, room);
  if (whole) return whole;

  const described: string[] = [];
  for (const [index, column] of columns.slice(0, PROFILED_COLUMNS).entries()) {
    const ranges = profileFacts(column, await source.profile(index)).join('; ');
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
  const shown = [...columns.slice(0, PROFILED_COLUMNS).keys()];
  const { rows } = await source.query({ columns: shown, offset: 0, limit: FIRST_ROWS });
  for (const [index, row] of rows.entries()) {
    const line = `${index === 0 ? '\nFirst rows:' : ''}\n${oneLine(rowLine(row.shown, 40), 300)}`;
    if (text.length + line.length > room) break;
    text += line;
  }
  return text;
}

/** Each column's name and type, and whatever makes the person see it otherwise than the model does. */
async function typeLinesOf(source: TableSource, key: string | undefined): Promise<string[]> {
  const { totals } = await declaredTotals(source, {});
  return source.columns.map((column, index) => {
    const { name, label, hidden, format, total } = column;
    const figure = totals?.cells[index];
    const remarks = [
      name === key && 'the key',
      hidden && 'hidden from the person',
      !hidden && label && `labelled "${oneLine(label, 40)}"`,
      !hidden && format && formatMeaning(format),
      figure != null && `${total} ${oneLine(figure, 40)}`,
    ].filter(Boolean);
    return `- ${oneLine(name, 40)}: ${typeText(column)}${remarks.length > 0 ? ` [${remarks.join('; ')}]` : ''}`;
  });
}

async function wholeWithin(
  size: string,
  typeLines: string[],
  source: TableSource,
  total: number,
  room: number,
): Promise<string | undefined> {
  const { columns } = source;
  if ((total + 1) * columns.length > room || total > room) return undefined;
  const { rows } = await source.query({ offset: 0, limit: total });
  let text = size;
  for (const [index, column] of (total > 0 ? columns : []).entries()) {
    const { words } = await source.profile(index);
    const strays = column.type !== 'text' && words.cells > 0 ? `, ${straysText(column.type, words)}` : '';
    text += `\n${typeLines[index]}${strays}`;
  }
  for (const row of [columns.map(({ name }) => name), ...rows.map(({ shown }) => shown)]) {
    text += `\n${rowLine(row, room)}`;
    if (text.length > room) return undefined;
  }
  return text;
}
