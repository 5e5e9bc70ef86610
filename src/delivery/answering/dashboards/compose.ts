// Makes the model's dashboard or pivot. All of its parts draw one table, which is the answer to the request's question.
import { type Fields, isRecord } from '../../../base/intake.ts';
import { oneLine } from '../../../base/text.ts';
import { runInSlices } from '../../../base/work.ts';
import { parsedContents } from '../../../content/parse.ts';
import { readObject } from '../../../data/arguments.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { MemorySource } from '../../../data/memory/memory-source.ts';
import { currenciesNote } from '../../../data/messages.ts';
import type { Query } from '../../../data/query.ts';
import type { TableSource } from '../../../data/table-source.ts';
import type { PackedTable } from '../../../kinds/table/server/parse.ts';
import { gridOf, type TablePayload } from '../../../kinds/table/types.ts';
import { RichContent } from '../../../rich-content/rich-content.ts';
import { besideRows } from '../asked-part.ts';
import { isPaged, partDoubts } from '../charts/chart-of-answer.ts';
import { type Shown, type ShownQuestion, sharedTable, tableOfAnswer } from '../shown-table.ts';
import { FIGURE_EXAMPLE, MAX_ITEMS, nameOf, readItems } from './asked-items.ts';
import { metricsOf } from './asked-metrics.ts';
import { readPivot } from './asked-pivot.ts';
import { choose } from './choose.ts';
import { LINKED_CHART_EXAMPLE, type LinkedChart, linkedChart } from './linked-chart.ts';
import { Survey } from './survey.ts';

const LISTS = ['metrics', 'charts', 'filters'] as const;
const EXAMPLE = `{"metrics":[${FIGURE_EXAMPLE}],"charts":[${LINKED_CHART_EXAMPLE}],"filters":["placed"]}`;
const COLUMNS = 2;

/** Whether a `dashboard` leaves every choice to us. */
export function namesNothing(dashboard: unknown): boolean {
  return !isRecord(dashboard) || LISTS.every((list) => isEmpty(dashboard[list]));
}

function isEmpty(list: unknown): boolean {
  return [list ?? []].flat().every((item) => item === '');
}

/** With both, the pivot is a part of the dashboard. */
export async function compose(
  { dashboard, pivot }: Fields,
  heading: string | undefined,
  question: ShownQuestion,
): Promise<Shown> {
  const rows = await Survey.of(question);
  const cautions = [
    ...(await partDoubts(dashboard == null ? 'pivot' : 'dashboard', question)),
    ...currencyDoubts(rows),
  ];
  const shared = await sharedTable(question, { cautions });
  const {
    content: data,
    notes,
    doubts,
  }: Shown = shared
    ? { content: shared, notes: [], doubts: [] }
    : await tableOfAnswer(question, undefined, { cautions });
  const survey = await surveyOf(data, rows, question);
  if (survey.columns.length === 0) throw new TypeError('This result has no columns to draw.');
  const changes: string[] = [];
  const remarks = {
    notes: [...narrowingNotes(question.query, question.source), ...notes],
    doubts,
    changes,
    hasFacts: shared !== undefined,
  };
  const title = heading ?? (shared && (question.part.content as Partial<TablePayload>).title);
  const spec = pivot == null ? undefined : await readPivot(pivot, survey, changes);
  if (spec && dashboard == null) {
    // The person sees the table's facts above a pivot, but its summary lacks them.
    if (shared) changes.push(...besideRows(question.part));
    return { content: RichContent.pivot({ ...spec, title }, { data }), ...remarks };
  }

  const asked = await withChoices(dashboard, survey);
  const metrics = await metricsOf(asked.metrics, survey);
  // The model needs no word on where a chart differs from one that it did not ask for.
  const charts = await readItems('dashboard.charts', asked.charts, MAX_ITEMS, LINKED_CHART_EXAMPLE, (item) =>
    linkedChart(item, survey, isRecord(dashboard) && !isEmpty(dashboard.charts) ? changes : []),
  );
  const filters = await readItems('dashboard.filters', asked.filters, MAX_ITEMS, '"region"', (name) => {
    if (isRecord(name))
      throw new TypeError('It names a column that gets a control. To keep some rows, put filters beside dashboard.');
    return survey.find(name).name;
  });
  const parts = [
    ...(metrics ? [metrics.withSpan(COLUMNS)] : []),
    ...inRows(charts),
    ...(spec ? [RichContent.pivot(spec).withSpan(COLUMNS)] : []),
    { kind: 'table' as const, span: COLUMNS },
  ];
  const options = { title, columns: COLUMNS, data, ...(filters.length > 0 && { filters }) };
  return { content: RichContent.dashboard(parts, options), ...remarks };
}

function currencyDoubts(rows: Survey): string[] {
  const { currency, columns } = rows;
  return currency && columns.some((column) => rows.isInRowCurrency(column)) ? [currenciesNote(currency)] : [];
}

/** The source itself can be asked about rows that are only filtered, but groups and pages exist only in their copy. */
async function surveyOf(data: RichContent, rows: Survey, question: ShownQuestion): Promise<Survey> {
  const { query, zones, signal } = question;
  const table = parsedContents.get(data)?.content as unknown as PackedTable;
  if (!query.grouping && !isPaged(query)) return rows;
  if (table.staysIn) {
    throw new RangeError(
      'So long a page of a database cannot be drawn like this. Use filters in place of limit and offset.',
    );
  }
  const copy = await runInSlices(MemorySource.of(gridOf(table), { zones }), signal);
  return rows.ofCopy(copy, question);
}

/** With `auto`, or with nothing named, each list that is empty is chosen from the columns. */
async function withChoices(dashboard: unknown, survey: Survey): Promise<Fields> {
  const given = readObject('dashboard', dashboard === true ? {} : dashboard, [...LISTS, 'auto'], EXAMPLE);
  if (given.auto !== true && !namesNothing(given)) return given;
  const chosen = await choose(survey);
  return Object.fromEntries(LISTS.map((list) => [list, isEmpty(given[list]) ? chosen[list] : given[list]]));
}

/** Says that the drawing is of some of the rows, which the person could not tell from its figures. */
function narrowingNotes({ search = [], filters = [], ids }: Query, { columns }: TableSource): string[] {
  const tests = [
    ...filters.map(({ column, unit, op, values }) =>
      [nameOf(columns[column] as ColumnInfo), unit && `(${unit})`, op, oneLine(values.join(', '), 80)]
        .filter(Boolean)
        .join(' '),
    ),
    ...[search].flat().map((text) => `a cell has "${oneLine(text, 80)}"`),
    ...(ids ? [`the row is one of ${ids.length} chosen`] : []),
  ];
  return tests.length > 0 ? [`This is of the rows where ${tests.join(', and ')}.`] : [];
}

/** A chart takes a whole row if it runs along time, or if it would otherwise leave half of one empty. */
function inRows(charts: LinkedChart[]): RichContent[] {
  let isSecond = false;
  return charts.map(({ spec, isWide }, index) => {
    const next = charts[index + 1];
    const isAlone = !isSecond && (isWide || next === undefined);
    isSecond = !isSecond && !isAlone;
    return RichContent.chart(spec).withSpan(isAlone ? COLUMNS : 1);
  });
}
