// Draws the answer to the model's question for the person, as a table or a chart of its own.

import type { Fields } from '../../base/intake.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import { readChoice, readColumn, readObject, readText, unknownKey } from '../../data/arguments.ts';
import { type ColumnInfo, headersOf, keyIndex } from '../../data/column-info.ts';
import { possibleTotals } from '../../data/figures.ts';
import { plainFormat } from '../../data/format.ts';
import { otherDoubt, quotedName, skippedNote, tellsOfLoss } from '../../data/messages.ts';
import { readQuery } from '../../data/read-query.ts';
import type { SqlAnswer } from '../../data/sql-engine.ts';
import { plainCell } from '../../data/values/operands.ts';
import { MAX_BANDS } from '../../kinds/chart/category-axis.ts';
import { DOUBTS } from '../../kinds/chart/types.ts';
import type { TablePayload } from '../../kinds/table/types.ts';
import { liveTable } from '../../rich-content/live-table.ts';
import { RichContent } from '../../rich-content/rich-content.ts';
import {
  asCaution,
  copiedTable,
  declarationOf,
  doubtsOf,
  type EachRow,
  givenCell,
  needsPlainCells,
  readAll,
  typedDoubts,
  visitEach,
} from './answer-table.ts';
import { type Asked, besideRows, PLACE_KEYS, partPath, partWithRows, rowsOf } from './asked-part.ts';
import { answerChart, type DrawnAnswer, SHOWN_MARKS, withAddsUp } from './charts/plain-marks.ts';

/** A longer answer from a database stays there too. */
const MAX_COPIED_ROWS = 1_000;
const CHART_KEYS = ['mark', 'x', 'y', 'color'];
const BANDED: unknown[] = ['bar', 'arc', 'rect'];
/** These show a figure by their size. */
const SIZED: unknown[] = ['bar', 'area', 'arc'];
const EXAMPLE = '{"mark":"bar","x":"origin","y":"late"}';

/** A skill result, whose message starts with the remarks. `sql` is given if the result is the answer to SQL. */
export async function showResult(
  { result: { record, root }, request, remarks }: Asked,
  sql: SqlAnswer | undefined,
  signal: AbortSignal,
): Promise<object> {
  if (record.type === 'text') throw new TypeError('This result is only text, so it has no rows to draw.');
  const part = partWithRows(root.at(partPath(request)), request);
  const source = await rowsOf(part, request, signal);
  const query = readQuery(request, source.columns, Infinity, [...PLACE_KEYS, 'chart', 'title']);
  const title = request.title == null ? undefined : readText('title', request.title);
  const chart = request.chart == null ? undefined : readObject('chart', request.chart, CHART_KEYS, EXAMPLE);
  const { live } = source;
  const mayStay = live && !chart && !query.grouping && query.limit > MAX_COPIED_ROWS;
  // A database is asked once, so that the rows are of one moment.
  const limit = mayStay ? Math.min(MAX_COPIED_ROWS, live.maxRows) : live ? query.limit : 0;
  const answer = await source.query({ ...query, limit }, { signal, pageOnly: mayStay });
  const { notes, rows, uncounted } = answer;
  const totals = possibleTotals(answer.columns);
  const columns = answer.columns.map((column, at) => ({
    ...withAddsUp(column, query, source.columns),
    total: totals[at],
    // A figure is a plain number, so its unit is drawn by a format.
    format: query.grouping && column.type === 'number' ? plainFormat(column) : column.format,
  }));
  const eachRow: EachRow = (visit) =>
    live ? visitEach(rows, visit, signal) : readAll(source, query, columns.length, visit, signal);
  const drawn = query.columns ? columns.map((column) => ({ ...column, hidden: undefined })) : columns;
  const key = source.columns[keyIndex(headersOf(source.columns), (part.content as Partial<TablePayload>).key)]?.name;
  const held = record.statements?.[part.path];
  let doubts = chart ? doubtsOf(source, query, notes, []) : asCaution(doubtsOf(source, query, notes, columns));
  let content: RichContent;
  let changes: string[] = [];
  if (chart) {
    const sqlKeys = sql?.keys.map((index) => source.columns[index]?.name as string) ?? [];
    const keys = query.grouping?.keys.map(({ name }) => name) ?? (key === undefined ? sqlKeys : [key]);
    const isGrouped = query.grouping !== undefined || sqlKeys.length > 0;
    const isSorted = query.sort !== undefined || sql?.isSorted === true;
    const hasBands = query.grouping && !live && answer.total <= MAX_BANDS && BANDED.includes(chart.mark);
    const named = hasBands ? await withNamesAsText(columns, keys, eachRow) : columns;
    ({ content, changes } = await chartOf(
      chart,
      { isGrouped, isSorted, columns: named, keys },
      eachRow,
      title,
      doubts,
    ));
  } else if (mayStay && uncounted && held) {
    const declared = [...new Map(drawn.map((column) => [column.name, declarationOf(column)])).values()];
    const options = { title, columns: declared, key: declared.find(({ name }) => name === key)?.name };
    const cautions = [...(source.cautions ?? [])];
    content = liveTable({ ...held, statement: live.narrowed(query) }, options, cautions);
    doubts = [...cautions, ...doubts.filter((doubt) => !tellsOfLoss(doubt))];
  } else {
    // The whole answer to SQL is a table of its own already.
    const isWhole = sql && !unknownKey(request, ['title']);
    const { headers, rows, columns } = isWhole ? sql : await copiedTable(drawn, eachRow);
    const facts = doubts.length > 0 ? { caution: doubts.join(' ') } : undefined;
    content = RichContent.fromDict({ kind: 'table', headers, rows, columns, title, facts });
  }
  // The summary of what is drawn gives its doubts.
  const said = notes.filter((note) => !doubts.includes(note));
  return {
    success: true,
    message: [...remarks, ...changes, ...besideRows(part), ...said].join(' '),
    __rich__: content,
  };
}

/** Groups that kept a spelling such as `3.10` are drawn as categories, since an axis of numbers would name it 3.1. */
async function withNamesAsText(columns: ColumnInfo[], keys: string[], eachRow: EachRow): Promise<ColumnInfo[]> {
  const spelled = new Set<number>();
  await eachRow(({ cells }) => {
    for (const [at, cell] of cells.entries()) {
      if (typeof cell === 'string' && Number.isFinite(Number(cell))) spelled.add(at);
    }
  });
  return columns.map((column, at) =>
    column.type === 'number' && keys.includes(column.name) && spelled.has(at) ? { ...column, type: 'text' } : column,
  );
}

/** A chart types its records anew, so only a unit is worth keeping as text. Nothing for a cell that was skipped. */
function chartCell(column: ColumnInfo, cell: Json): Json | undefined {
  const plain = plainCell(column, cell);
  return plain !== undefined && keepsUnit(column) ? cell : plain;
}

function keepsUnit(column: ColumnInfo): boolean {
  return Boolean(column.unit ?? column.mixedUnits) && !otherDoubt(column) && !needsPlainCells(column);
}

async function chartOf(
  chart: Fields,
  answer: Omit<DrawnAnswer, 'records'>,
  eachRow: EachRow,
  title: string | undefined,
  doubts: string[],
): Promise<{ content: RichContent; changes: string[] }> {
  const { isGrouped, columns, keys } = answer;
  const mark = readChoice('chart.mark', chart.mark, SHOWN_MARKS);
  const names = columns.map(({ name }) => name);
  const asked = (['x', 'y', 'color'] as const).filter((channel) => channel !== 'color' || chart.color != null);
  const [x, y, color] = asked.map((channel) => {
    if (chart[channel] == null) throw new TypeError(`chart.${channel} is missing, as in ${EXAMPLE}.`);
    return columns[readColumn(chart[channel], names, "The answer's")];
  }) as [ColumnInfo, ColumnInfo, ColumnInfo?];
  if (SIZED.includes(mark) && x.type === 'text' && y.type === 'text' && !x.blank && !y.blank) {
    throw new TypeError(
      `A ${mark} chart needs numbers in x or y, and ${quotedName(x)} and ${quotedName(y)} are text. Draw a count, or a duration as a number.`,
    );
  }
  const needed = [...columns.entries()].filter(
    ([, column]) => [x, y, color].includes(column) || (isGrouped && keys.includes(column.name)),
  );
  const records: JsonObject[] = [];
  const skipped = new Map<ColumnInfo, { cells: number; example: string }>();
  const cellOf = (column: ColumnInfo, given: Json): Json => {
    const cell = chartCell(column, given);
    if (cell !== undefined) return cell;
    const { cells, example } = skipped.get(column) ?? { cells: 0, example: String(given) };
    skipped.set(column, { cells: cells + 1, example });
    return null;
  };
  await eachRow((row) =>
    records.push(
      Object.fromEntries(needed.map(([at, column]) => [column.name, cellOf(column, givenCell(column, at, row))])),
    ),
  );
  const { spec, changes } = answerChart({ mark, x, y, color }, { ...answer, records });
  // The records of groups have the doubts of the question already, under the names of the table's own columns.
  const converted = isGrouped ? [] : [x, y, color].filter((column) => column && !keepsUnit(column));
  const leftOut = [...skipped].map(([column, { cells, example }]) => skippedNote(column, cells, example));
  const all = [...new Set([...doubts, ...typedDoubts(converted), ...leftOut])];
  return { content: RichContent.chart({ title, ...spec, ...(all.length > 0 && { [DOUBTS]: all }) }), changes };
}
