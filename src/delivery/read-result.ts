import type { Fields } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { count, rowLine, withSeparators } from '../base/text.ts';
import { ContentPart } from '../content/parts.ts';
import type { Grid } from '../data/grid.ts';
import { readColumn, readCount, readList, readQuery } from '../data/query.ts';
import { selectRows } from '../data/select.ts';
import { READ_BUDGET } from '../protocol/budgets.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { StoredResult } from '../store/store.ts';
import { textMatches, textPage } from './read-text.ts';

const DEFAULT_ROWS = 20;
const MAX_ROWS = 100;
const MAX_COLUMNS = 50;

/** A page of a held result as text for the model, within about 8,000 characters. The request is untrusted. */
export function readResult(result: StoredResult, request: Fields): string {
  const part = request.part ?? '';
  if (typeof part !== 'string' && typeof part !== 'number') throw new TypeError('part must be text, such as "1.0".');
  const offset = readCount('offset', request.offset, 0);
  if (part === 'context' || result.textOnly) return readDetails(result, request, offset);
  const asked = new ContentPart(builtInKinds, result.content).at(String(part));
  const asksRows = ['sort', 'search', 'filters', 'columns'].some((key) => request[key] != null);
  if (asked.content.kind === 'dashboard' && asksRows) return readRows(onlyTable(asked).grid(), request, offset);
  const hint =
    asked.content.kind === 'dashboard' ? `\nTo read one, pass part "${part === '' ? '' : `${part}.`}N".` : '';
  return readRows(asked.grid(), request, offset) + hint;
}

/** A query of a dashboard can only mean its table, if it has just one. */
function onlyTable(dashboard: ContentPart): ContentPart {
  const parts = dashboard.children();
  const [table, ...others] = parts.filter(({ content }) => content.kind === 'table');
  if (table && others.length === 0) return table;
  const listed = parts.slice(0, 30).map(({ content }, index) => `${index} (${content.kind})`);
  throw new RangeError(`This is a dashboard, so say which part to read: ${listed.join(', ')}.`);
}

function readRows({ headers, rows }: Grid, request: Fields, offset: number): string {
  const named = request.columns == null ? [] : readList('columns', request.columns, MAX_COLUMNS);
  const columns =
    named.length > 0 ? named.map((name) => readColumn(name, headers)) : [...headers.slice(0, MAX_COLUMNS).keys()];
  const { total, slice } = selectRows(rows, readQuery(request, headers));
  const picked = slice(offset, Math.min(MAX_ROWS, readCount('limit', request.limit, DEFAULT_ROWS)));
  const pick = (row: readonly Json[]): Json[] => columns.map((column) => row[column] ?? null);

  // Fewer rows leave more room for each cell, so that a long one can be read by asking for it alone.
  const cellRoom = Math.max(100, Math.floor((READ_BUDGET - 1_000) / (columns.length * picked.length || 1)));
  let body = rowLine(pick(headers), 50);
  let shown = 0;
  for (const index of picked) {
    const line = rowLine(pick(rows[index] as Json[]), cellRoom);
    if (shown > 0 && body.length + line.length > READ_BUDGET - 300) break;
    body += `\n${line}`;
    shown++;
  }
  const among =
    total === rows.length
      ? withSeparators(total)
      : `${withSeparators(total)} that match, among ${withSeparators(rows.length)}`;
  return [
    shown > 0
      ? `Rows ${withSeparators(offset + 1)} to ${withSeparators(offset + shown)} of ${among}.`
      : `No rows here, of ${among}.`,
    body,
    named.length === 0 &&
      headers.length > MAX_COLUMNS &&
      `${count(headers.length - MAX_COLUMNS, 'more column')}: name them in columns.`,
    offset + shown < total && `For more, pass offset ${offset + shown}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function readDetails({ details }: StoredResult, request: Fields, offset: number): string {
  if (details === undefined) return 'The whole context was in the result.';
  const { search } = readQuery({ search: request.search }, []);
  return search ? textMatches(details, search, offset) : textPage(details, offset);
}
