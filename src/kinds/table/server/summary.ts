import type { Json } from '../../../base/json.ts';
import { count, heading, listWithin, oneLine, rowLine } from '../../../base/text.ts';
import { Profile } from '../../../data/profile.ts';
import type { TablePayload } from '../types.ts';

const PROFILED_COLUMNS = 40;
const FIRST_ROWS = 5;

/** The whole table if it fits, else its size, each column's range and its first rows. */
export function summarizeTable({ headers, rows, title }: TablePayload, room: number): string {
  const size = `${heading('Table', title)}: ${count(rows.length, 'row')}, ${count(headers.length, 'column')}.`;
  const whole = wholeWithin(size, headers, rows, room);
  if (whole) return whole;

  const profiles = headers.slice(0, PROFILED_COLUMNS).map(() => new Profile());
  for (const row of rows) {
    for (let column = 0; column < profiles.length; column++) profiles[column]?.add(row[column]);
  }
  const describe = (header: string, column: number): string => {
    const profile = String(profiles[column] ?? '');
    return `- ${oneLine(header, 40)}${profile && `: ${profile}`}`;
  };
  let text = listWithin(size, headers, Math.max(Math.min(room, 300), Math.floor(room * 0.7)), describe);
  for (const [index, row] of rows.slice(0, FIRST_ROWS).entries()) {
    const line = `${index === 0 ? '\nFirst rows:' : ''}\n${oneLine(rowLine(row.slice(0, PROFILED_COLUMNS), 40), 300)}`;
    if (text.length + line.length > room) break;
    text += line;
  }
  return text;
}

function wholeWithin(first: string, headers: string[], rows: Json[][], room: number): string | undefined {
  if ((rows.length + 1) * headers.length > room || rows.length > room) return undefined;
  let text = first;
  for (const row of [headers, ...rows]) {
    text += `\n${rowLine(row, room)}`;
    if (text.length > room) return undefined;
  }
  return text;
}
