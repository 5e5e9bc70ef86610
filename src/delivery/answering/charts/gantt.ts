// Writes Gantt charts. A task takes in the day or the month on which it ends, and tasks that overlap get lanes.

import type { JsonObject } from '../../../base/json.ts';
import { TextMap } from '../../../base/text-map.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { quotedName } from '../../../data/messages.ts';
import { DAY, dayText, monthsLater } from '../../../data/values/calendar.ts';
import { cellText } from '../../../data/values/text.ts';
import { NO_NAME } from '../../../kinds/chart/labels.ts';
import { NAMED } from '../../../kinds/chart/types.ts';
import type { AskedChart } from './asked-chart.ts';
import { channelOf, fieldOf, inPanels, meantLayer, namesOf, titleFor } from './channels.ts';
import { type Drawing, type DrawnAnswer, freeName, holdsMonths, keyOf, positionIn } from './drawn-answer.ts';
import { counted, spanAxis, withBothEnds } from './spans.ts';

interface Task {
  record: JsonObject;
  from: number;
  until: number;
  lane: number;
}

export function gantt(asked: AskedChart, answer: DrawnAnswer): Drawing {
  const { color, facet } = asked;
  const [task, start, end] = [asked.y, asked.x, asked.x2] as [ColumnInfo, ColumnInfo, ColumnInfo];
  const whole = withBothEnds(answer.records, start, end);
  const isPeriod = end.type === 'date';
  const until: ColumnInfo = isPeriod ? { name: freeName(`day after ${end.name}`, answer.columns), type: 'date' } : end;
  const ended = isPeriod
    ? whole.records.map((record) => ({ ...record, [until.name]: dayAfter(record, end) }))
    : whole.records;
  const runsBack = (record: JsonObject): boolean =>
    positionIn(record, until) < positionIn(record, start) + Number(isPeriod);
  const doubts = [
    ...whole.doubts,
    ...counted(ended, runsBack, (rows) => `${quotedName(end)} is before ${quotedName(start)} in ${rows}.`),
  ];

  const tasks = inLanes(ended, task, [start, until], facet);
  const hasLanes = tasks.some(({ lane }) => lane > 0);
  const row: ColumnInfo = hasLanes ? { name: freeName('lane', answer.columns), type: 'text' } : task;
  const laneName = ({ record, lane }: Task): string =>
    (cellText(record[task.name]) || NO_NAME) + (lane > 0 ? ` (${lane + 1})` : '');
  const records = hasLanes ? tasks.map((each) => ({ ...each.record, [row.name]: laneName(each) })) : ended;

  const { from, along } = spanAxis(start, end);
  const series = color && (color.type === 'number' ? channelOf(color, 'rect', answer) : namesOf(color, answer));
  const y = { ...fieldOf(row), type: 'nominal', sort: null, scale: { paddingInner: 0.3 }, axis: { title: null } };
  // As a time, a month would read as its first day.
  const asGiven = (column: ColumnInfo): JsonObject =>
    holdsMonths(column, records)
      ? { ...along(column), timeUnit: 'yearmonth', [NAMED]: column.name, title: titleFor(column) }
      : along(column);
  const view = meantLayer(
    'gantt',
    // A task that ends as it starts is still seen.
    { type: 'bar', orient: 'horizontal', cornerRadius: 3, xOffset: -1.5, x2Offset: 1.5 },
    { y, x: from, x2: along(until), ...(series && { color: series }) },
    [
      ['y', { ...fieldOf(task), type: 'nominal' }],
      ['x', asGiven(start)],
      ['x2', asGiven(end)],
      ['color', color === task ? undefined : series],
    ],
  );
  return { view: inPanels(view, facet, answer), records, changes: [], doubts };
}

function dayAfter(record: JsonObject, end: ColumnInfo): string {
  const first = positionIn(record, end);
  return dayText(holdsMonths(end, [record]) ? monthsLater(first, 1) : first + DAY);
}

/** Each task gets the first lane of its row that is free at its start. They come row by row, and lane by lane. */
function inLanes(records: JsonObject[], row: ColumnInfo, ends: ColumnInfo[], facet: ColumnInfo | undefined): Task[] {
  const rows = new TextMap<Task[]>();
  for (const record of records) {
    const places = ends.map((column) => positionIn(record, column));
    const tasks = rows.get(keyOf(record, [row])) ?? [];
    tasks.push({ record, from: Math.min(...places), until: Math.max(...places), lane: 0 });
    rows.set(keyOf(record, [row]), tasks);
  }
  return [...rows.values()].flatMap((tasks) => {
    const lastByPanel = new TextMap<Task[]>();
    for (const task of tasks.toSorted((one, other) => one.from - other.from)) {
      const panel = keyOf(task.record, [facet]);
      const lasts = lastByPanel.get(panel) ?? [];
      const free = lasts.findIndex(({ from, until }) => until <= task.from && from < task.from);
      task.lane = free < 0 ? lasts.length : free;
      lasts[task.lane] = task;
      lastByPanel.set(panel, lasts);
    }
    return tasks.toSorted((one, other) => one.lane - other.lane);
  });
}
