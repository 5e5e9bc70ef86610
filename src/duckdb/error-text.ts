// Writes the error for SQL that has failed, so that the model's next try can succeed.
import { clip, literalPattern } from '../base/text.ts';
import { firstNested } from '../data/cells/cells.ts';
import { typeClause } from '../data/messages.ts';
import { nameKey, quoted, written } from './names.ts';
import type { StackedColumn } from './stacked-table.ts';

const MESSAGE_LENGTH = 1_200;
const LISTING_LENGTH = 6_000;
const LEAST_LINE_LENGTH = 40;
const HINTED_NAMES = 5;
const POSTGRES_DATES = /name (to_char|to_date) does not exist/;

export type ListedColumn = Pick<StackedColumn, 'name' | 'type'> & Partial<Pick<StackedColumn, 'stretches' | 'info'>>;

export interface ListedTable {
  name: string;
  /** Or why it has none. */
  columns: ListedColumn[] | string;
}

/** The tables that come first get the most room. */
export function errorText(sql: string, message: string, tables: ListedTable[], keywords: string[]): string {
  const columns = tables.flatMap((table) => (typeof table.columns === 'string' ? [] : table.columns));
  const names = [...tables, ...columns].map(({ name }) => name);
  const hints = [
    /^Parser Error|Referenced/.test(message) && quotingHint(sql, names, keywords),
    POSTGRES_DATES.test(message) && 'To write a date use strftime, and to read one use strptime.',
    jsonHint(sql, columns),
    ...typeHints(sql, columns),
  ].filter(Boolean);
  return [clip(message, MESSAGE_LENGTH), '', ...hints, ...listing(tables, keywords)].join('\n');
}

function listing(tables: ListedTable[], keywords: string[]): string[] {
  if (tables.length === 0) return ['There are no tables. Pass handle for the table t, or tables.'];
  let room = LISTING_LENGTH;
  const lines = tables.map(({ name, columns }, index) => {
    const all =
      typeof columns === 'string'
        ? columns
        : columns.map((column) => `${written(column.name, keywords)} ${column.type}`).join(', ');
    const share = Math.floor(room / Math.min(3, tables.length - index));
    const line = `${written(name, keywords)} (${clip(all, Math.max(LEAST_LINE_LENGTH, share))})`;
    room -= line.length;
    return line;
  });
  return ['The tables are:', ...lines];
}

/** For a name such as `order` or `user.login` that the SQL has without its quotes. DuckDB's message seldom points at it. */
function quotingHint(sql: string, names: string[], keywords: string[]): string | undefined {
  const bare = sql.replace(/"[^"]*"|'[^']*'|\b(order|group)\s+by\b/gi, ' ');
  const isBare = (name: string): boolean => mentions(bare, name) && !nameKey(sql).includes(nameKey(quoted(name)));
  const needy = [...new Set(names)].filter((name) => written(name, keywords) !== name && isBare(name));
  const listed = needy.slice(0, HINTED_NAMES).map((name) => clip(quoted(name), 100));
  return needy.length > 0 ? `As a name, each of these needs its double quotes: ${listed.join(', ')}.` : undefined;
}

/** A model may take a column of lists for a LIST. */
function jsonHint(sql: string, columns: ListedColumn[]): string | undefined {
  const nested = columns.find(({ name, stretches = [] }) => {
    const hasNested = stretches.some(({ column }) => column && firstNested(column));
    return hasNested && mentions(sql, name);
  });
  if (!nested) return undefined;
  const name = clip(quoted(nested.name), 100);
  return `${name} holds JSON as text. Use ${name} ->> '$.key' for a field, or unnest(${name} ->> '$[*]') for the items of a list.`;
}

/** Why a column that looks like numbers or dates is text. */
function typeHints(sql: string, columns: ListedColumn[]): string[] {
  const hints = columns.flatMap(({ name, info }) =>
    info?.type === 'text' && info.doubt && mentions(sql, name) ? `${typeClause(info)}.` : [],
  );
  return hints.slice(0, HINTED_NAMES);
}

function mentions(sql: string, name: string): boolean {
  const [text, word] = [nameKey(sql), nameKey(name)];
  return text.includes(word) && new RegExp(`(?<!\\w)${literalPattern(word)}(?!\\w)`).test(text);
}
